import type { FleetInput, LiveFleet, LiveShoot, Manifest } from "../../features/forecast/plan/inputs";
import { gardenLive, hasNamespaceOf, type LiveGarden } from "../../features/forecast/plan/live-garden";
import { shootName } from "../../features/forecast/plan/pool-view";
import { error, type Finding, info, warning } from "../../findings/finding";
import { newest, type Version } from "../../gardener/version";
import { hasTrait, NEWEST_KNOWN } from "../../gardener/version-table";
import { groupBy } from "../../input/group-by";
import type { Shoot } from "../../objects/shoot";
import { type LiveSeed, type Proposal, reconcilers } from "./forecast-seeds";
import { seedNames } from "./match-manifests";

/** What holds for a seed that is known from the garden alone. */
export type SeedDefaults = Pick<LiveSeed, "gardenerVersion" | "featureGates">;

export interface Joined {
  readonly seeds: readonly LiveSeed[];
  readonly proposal: Proposal;
  readonly findings: readonly Finding[];
}

const UNSCHEDULED = "unscheduled";
const NO_SHOOTS: LiveFleet = { shoots: [], unreadable: [], findings: [] };

const nameOf = ({ shoot }: Pick<Manifest, "shoot">): string => shootName(shoot);
const seedOf = ({ status, spec }: Shoot): string => status?.seedName ?? spec.seedName ?? UNSCHEDULED;

/**
 * Gives each shoot of the seeds the Shoot that the garden stores, and each manifest to the seed of its Shoot. Shoots
 * that none of the seeds has are forecast from the garden alone, with a seed for each name that they are scheduled to.
 */
export function joinGarden(
  read: readonly LiveSeed[],
  garden: LiveGarden,
  proposal: Proposal,
  defaults: SeedDefaults,
): Joined {
  const onSeeds = new Set(read.flatMap((seed) => [...seedNames(seed).keys()]));
  const isLive = (name: string): boolean =>
    onSeeds.has(name) || garden.shoots.has(name) || garden.unreadable.includes(name);
  const alone = [...garden.shoots].flatMap(([name, it]) => (onSeeds.has(name) ? [] : gardenLive(it, garden.profiles)));
  const absent = proposal.manifests.filter((manifest) => !isLive(nameOf(manifest)));
  const namesakes = new Map([...garden.shoots.values()].map(({ shoot }) => [shoot.metadata.name, shoot]));
  const [shootsBySeed, absentBySeed] = [
    groupBy(alone, ({ shoot }) => seedOf(shoot)),
    // One that is not known to be new goes to its namesake, which the finding then suggests.
    groupBy(absent, ({ shoot }) =>
      seedOf((!hasNamespaceOf(garden, shoot) && namesakes.get(shoot.metadata.name)) || shoot),
    ),
  ];
  // What the garden does not have, an apply creates.
  const created = absent
    .filter(({ shoot }) => proposal.newShoots === "all" || hasNamespaceOf(garden, shoot))
    .map(nameOf);
  const newShoots = [...created, ...(proposal.newShoots === "all" ? [] : (proposal.newShoots ?? []))];

  const names = [...new Set([...shootsBySeed.keys(), ...absentBySeed.keys()])].sort();
  const ownNames = read.map(({ name, live }) => new Set(live && [name, ...seedNames({ live }).values()]));
  const homes = groupBy(names, (name) => ownNames.findIndex((own) => own.has(name)));
  const unread = (homes.get(-1) ?? []).map(
    (name): LiveSeed => ({ label: name, ...(name !== UNSCHEDULED && { name }), live: NO_SHOOTS, ...defaults }),
  );
  const manifests = groupBy(proposal.manifests, nameOf);
  const versions = new GardenVersions(garden, read);

  const seeds = [...read, ...unread].map((seed, index): LiveSeed => {
    if (!seed.live) return seed;
    const own = index < read.length ? (homes.get(index) ?? []) : [seed.label];
    const added = own.flatMap((name) => shootsBySeed.get(name) ?? []);
    const rest = seed.rest ?? { live: seed.live, manifests: [] };
    const live = withGarden(rest.live, garden, added);
    const taken = [
      ...live.shoots.flatMap((it) => manifests.get(nameOf(it)) ?? []),
      ...own.flatMap((name) => absentBySeed.get(name) ?? []),
    ];
    const input: FleetInput = {
      live,
      manifests: [...rest.manifests.filter((it) => !manifests.has(nameOf(it))), ...taken],
      newShoots: rest.newShoots === "all" ? "all" : [...(rest.newShoots ?? []), ...newShoots],
    };
    return {
      ...seed,
      live: { ...seed.live, shoots: [...seed.live.shoots, ...added] },
      rest: input,
      gardenerVersion: seed.gardenerVersion ?? versions.of(live.shoots, own),
      cloudProfiles: seed.cloudProfiles && [...seed.cloudProfiles, ...(proposal.cloudProfiles ?? [])],
    };
  });
  // A Shoot that has left the garden already is no deletion.
  const base = proposal.base?.filter(
    (it) => isLive(nameOf(it)) || manifests.has(nameOf(it)) || !hasNamespaceOf(garden, it.shoot),
  );
  const storedProfiles = [...(proposal.storedProfiles ?? []), ...garden.profiles];
  return {
    seeds,
    proposal: { ...proposal, base, storedProfiles },
    findings: [...garden.findings, ...versions.findings(), ...hashNotice(garden, alone)],
  };
}

/** The wrong file or the wrong project must not read as "nothing rolls". */
export function checkGardenHasShoots({ label, shoots, unreadable }: LiveGarden, hasManifests: boolean): Finding[] {
  if (hasManifests || shoots.size + unreadable.length > 0) return [];
  return [error("no-live-shoots", label, "it holds no Shoot", "Check that this is the right garden, project or file.")];
}

function hashNotice({ label }: LiveGarden, alone: readonly LiveShoot[]): Finding[] {
  if (!reconcilers(alone).some((version) => hasTrait(version, "poolHashesSecret"))) return [];
  const message =
    "before Gardener 1.146 it does not tell the pools' hash versions, nor of a roll that a lost secret causes";
  const fix = "Read the seeds too, with --kubeconfig or under seeds in the landscape file.";
  return [info("hash-versions-not-read", label, message, fix)];
}

function withGarden(live: LiveFleet, garden: LiveGarden, added: readonly LiveShoot[]): LiveFleet {
  const shoots = live.shoots.map((onSeed) => {
    const stored = garden.shoots.get(nameOf(onSeed));
    return stored ? gardenLive(stored, garden.profiles, onSeed) : onSeed;
  });
  return { ...live, shoots: [...shoots, ...added], unreadable: [...live.unreadable, ...garden.unreadable] };
}

/** The version of a seed's gardenlet, where none is given. */
class GardenVersions {
  readonly #newest: Version | undefined;
  #assumed = false;

  constructor(
    private readonly garden: LiveGarden,
    read: readonly LiveSeed[],
  ) {
    const shoots = [...garden.shoots.values(), ...read.flatMap(({ live }) => live?.shoots ?? [])];
    this.#newest = newest([...garden.seeds.values(), ...reconcilers(shoots)]);
  }

  /** A gardenlet is at least as new as the newest reconcile that it has made. One that has made none is like the rest. */
  of(shoots: readonly LiveShoot[], names: readonly string[]): Version {
    const seeds = new Set([...names, ...shoots.map(({ shoot }) => seedOf(shoot))]);
    const known =
      newest([...[...seeds].flatMap((name) => this.garden.seeds.get(name) ?? []), ...reconcilers(shoots)]) ??
      this.#newest;
    this.#assumed ||= !known && shoots.length > 0;
    return known ?? NEWEST_KNOWN;
  }

  findings(): Finding[] {
    const message = `nothing tells which Gardener runs, so it is taken to be the newest known, ${NEWEST_KNOWN.text}`;
    const fix =
      "Give the version with --gardener-version, or as gardenerVersion in the landscape file. An older one may roll more.";
    return this.#assumed ? [warning("version-assumed", this.garden.label, message, fix)] : [];
  }
}
