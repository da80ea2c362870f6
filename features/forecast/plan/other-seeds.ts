import { isDeepStrictEqual } from "node:util";
import { warning } from "../../../findings/finding";
import { counted } from "../../shared/plan/counted";
import { someOf } from "../../shared/plan/some-of";
import { type Forecast, failedForecast, joinForecasts, type PoolForecast, type Reason } from "./forecast";
import type { FleetInput, Manifest } from "./inputs";
import { shootName } from "./pool-view";
import { wholeShoot } from "./whole-shoot";

/** What tells a Shoot of another seed from one that is new or misnamed. Shoots go by `namespace/name`. */
export interface Whereabouts {
  /** The names of the seeds that were read, as far as they are known. */
  readonly seedsRead: ReadonlySet<string>;
  /** For each live Shoot, its seed. */
  readonly homes: ReadonlyMap<string, string | undefined>;
  /** The manifests before the change. Empty where they are not known. */
  readonly base: ReadonlyMap<string, Manifest>;
}

/** Up to this many manifests without a live Shoot are more likely new or misspelt than those of another seed. */
const maxSlips = 3;

const FIELD = "spec.seedName";

/** The report has one finding for all of these, and no row. */
export function isOnOtherSeed({ reasons }: PoolForecast): boolean {
  return reasons.some(({ cause, field }) => cause === "unmatched" && field === FIELD);
}

export function namesOtherSeed({ shoot }: Manifest, { seedsRead }: Whereabouts): boolean {
  return !!shoot.spec.seedName && seedsRead.size > 0 && !seedsRead.has(shoot.spec.seedName);
}

/**
 * Of manifests that match no Shoot of a seed, those that belong to another. `listed`: the user has assigned them to
 * this seed, so only proof counts.
 */
export function ofOtherSeeds(
  absent: readonly Manifest[],
  { newShoots = [] }: Pick<FleetInput, "newShoots">,
  known: Whereabouts,
  listed: boolean,
): Manifest[] {
  const undeclared = absent.filter(({ shoot }) => newShoots === "all" || !newShoots.includes(shootName(shoot)));
  const unplaced = ({ shoot }: Manifest): boolean => !listed && !shoot.spec.seedName && !!shoot.metadata.namespace;
  const many = newShoots !== "all" && undeclared.filter(unplaced).length > maxSlips;
  return undeclared.filter((manifest) => {
    const name = shootName(manifest.shoot);
    if (known.homes.has(name)) return true;
    const existed = known.base.has(name);
    if (known.base.size > 0 && !existed) return false;
    return namesOtherSeed(manifest, known) || (unplaced(manifest) && (existed || many));
  });
}

export function isUnchanged(manifest: Manifest, { base }: Pick<Whereabouts, "base">): boolean {
  const before = base.get(shootName(manifest.shoot));
  return isDeepStrictEqual(before?.document?.value ?? before?.shoot, manifest.document?.value ?? manifest.shoot);
}

/** One finding for all of `elsewhere`. The pools of `changed`, which may roll there, are `unknown`. */
export function otherSeedsForecast(
  elsewhere: readonly Manifest[],
  changed: readonly Manifest[],
  known: Whereabouts,
): Forecast {
  if (elsewhere.length === 0) return failedForecast([]);
  const seedOf = ({ shoot }: Manifest): string | undefined => known.homes.get(shootName(shoot)) ?? shoot.spec.seedName;
  const seeds = [...new Set(elsewhere.flatMap((manifest) => seedOf(manifest) ?? []))].sort();
  const where = known.seedsRead.size > 1 && !elsewhere.some(({ shoot }) => known.homes.has(shootName(shoot)));
  const message =
    `${counted(elsewhere.length, "shoot")} ${elsewhere.length === 1 ? "is" : "are"} not on ` +
    `${where ? "these seeds" : "this seed"}${seeds.length > 0 ? `, but on ${someOf(seeds)}` : ""}`;
  const fix =
    changed.length > 0
      ? "Read each one's own seed too, or leave its manifest to the check of that seed. Until then its pools are " +
        "unknown, which no id approves. With --base, only manifests that change count."
      : "None of their manifests changes, so they are left out. Read their seeds too to forecast them.";
  const subject = someOf((changed.length > 0 ? changed : elsewhere).map(({ shoot }) => shootName(shoot)).sort());
  const unknown = changed.map((manifest): Forecast => {
    const seed = seedOf(manifest) ?? null;
    const note = "The Shoot is not on the seed that was read for it.";
    const reason: Reason = { cause: "unmatched", field: FIELD, before: null, after: seed, note };
    const forecast = wholeShoot({ shoot: manifest.shoot, verdict: "unknown", reason });
    return { ...forecast, pools: forecast.pools.map((pool) => ({ ...pool, seed })) };
  });
  const finding = warning("no-live-shoot", subject, message, fix);
  return { ...joinForecasts(unknown), findings: [changed.length > 0 ? finding : { ...finding, severity: "info" }] };
}
