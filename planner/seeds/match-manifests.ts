import { type Forecast, joinForecasts } from "../../features/forecast/plan/forecast";
import type { FleetInput, LiveFleet, Manifest } from "../../features/forecast/plan/inputs";
import {
  isUnchanged,
  namesOtherSeed,
  ofOtherSeeds,
  otherSeedsForecast,
  type Whereabouts,
} from "../../features/forecast/plan/other-seeds";
import { shootName } from "../../features/forecast/plan/pool-view";
import { strayDeletions } from "../../features/forecast/plan/stray-deletions";

/** A seed, as far as it decides which manifests are its own. */
export interface SeedShoots {
  /** For the id that approves the whole seed. @default each Shoot's own `seedName` */
  readonly name?: string;
  /** Undefined if it could not be read. */
  readonly live: LiveFleet | undefined;
  /** What is left to forecast, where the caller has sorted the shoots itself. @default the manifests of its Shoots */
  readonly rest?: FleetInput;
}

export interface ManifestChange extends Omit<FleetInput, "live"> {
  /** Set if a manifest could not be read, to the Shoots that are known to be among them. */
  readonly faulty?: readonly string[] | undefined;
}

export interface Match {
  /** For each seed that could be read. */
  readonly inputs: ReadonlyMap<SeedShoots, FleetInput>;
  /** Of the manifests, present or deleted, that none of them takes. */
  readonly homeless: Forecast;
}

const nameOf = ({ shoot }: Pick<Manifest, "shoot">): string => shootName(shoot);

/** For each live Shoot, by `namespace/name`, what its seed is called. */
export function seedNames({ name, live }: SeedShoots): Map<string, string | undefined> {
  return new Map([
    ...(live?.unreadable ?? []).map((shoot) => [shoot, name] as const),
    ...(live?.shoots ?? []).map(
      ({ shoot }) => [shootName(shoot), name ?? shoot.status?.seedName ?? shoot.spec.seedName] as const,
    ),
  ]);
}

function whereabouts(seeds: readonly SeedShoots[], base: readonly Manifest[]): Whereabouts {
  // A landscape may call a seed by another name than Gardener does.
  const ownNames = seeds.flatMap(({ live }) => [...seedNames({ live }).values()].flatMap((name) => name ?? []));
  return {
    seedsRead: new Set(ownNames),
    homes: new Map(seeds.flatMap((seed) => [...seedNames(seed)])),
    base: new Map(base.map((manifest) => [nameOf(manifest), manifest])),
  };
}

/** Gives each manifest to every seed that has its Shoot. The first seed also gets those that may be new or misnamed. */
export function matchManifests(seeds: readonly SeedShoots[], change: ManifestChange): Match {
  const { manifests, newShoots, faulty } = change;
  const wanted = new Set(manifests.map(nameOf));
  // A manifest that could not be read is not a deleted one.
  const base = (change.base ?? []).filter((manifest) => !faulty || wanted.has(nameOf(manifest)));
  const known = whereabouts(seeds, change.base ?? []);
  // What no seed has may be on one that could not be read.
  const allRead = seeds.every(({ live }) => live);
  const [elsewhere, changed]: [Manifest[], Manifest[]] = [[], []];
  const inputs = new Map<SeedShoots, FleetInput>();
  for (const seed of seeds) {
    if (!seed.live) continue;
    const here = seedNames(seed);
    const takes = (name: string): boolean => here.has(name) || (allRead && seed === seeds[0] && !known.homes.has(name));
    const input = seed.rest ?? { live: seed.live, manifests: manifests.filter((it) => takes(nameOf(it))), newShoots };
    const absent = input.manifests.filter((manifest) => !here.has(nameOf(manifest)));
    const away = new Set(ofOtherSeeds(absent, input, known, seed.rest !== undefined));
    for (const manifest of away) {
      elsewhere.push(manifest);
      // The stack has no base, so a landscape's plan must not pass where its run would stop.
      if (seed.rest || !isUnchanged(manifest, known)) changed.push(manifest);
    }
    inputs.set(seed, withBase({ ...input, manifests: input.manifests.filter((it) => !away.has(it)) }, base, wanted));
  }
  const gone = allRead ? base.filter((it) => !wanted.has(nameOf(it)) && !known.homes.has(nameOf(it))) : [];
  const goneElsewhere = new Set(gone.filter((manifest) => namesOtherSeed(manifest, known)));
  const others = allRead ? base.filter((manifest) => !goneElsewhere.has(manifest)) : [];
  const homeless = joinForecasts([
    otherSeedsForecast([...elsewhere, ...goneElsewhere], [...changed, ...goneElsewhere], known),
    ...strayDeletions({ base: others, wanted, live: [...known.homes.keys()] }),
  ]);
  return { inputs, homeless };
}

/** With the part of the base that this seed judges. A manifest that another seed now has is not a deleted one. */
function withBase(input: FleetInput, base: readonly Manifest[], wanted: ReadonlySet<string>): FleetInput {
  const [live, own] = [seedNames(input), new Set(input.manifests.map(nameOf))];
  const judged = (name: string): boolean => live.has(name) && (own.has(name) || !wanted.has(name));
  return { ...input, base: base.filter((manifest) => judged(nameOf(manifest))) };
}
