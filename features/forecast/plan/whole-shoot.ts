import type { Version } from "../../../gardener/version";
import { FIRST_MINOR, LAST_MINOR } from "../../../gardener/version-table";
import type { Pool } from "../../../objects/pool";
import { poolsOf, type Shoot } from "../../../objects/shoot";
import { digestedSpec } from "./digested-spec";
import { type Forecast, failedForecast, type Reason, type Verdict } from "./forecast";
import type { LiveMachine, LiveShoot } from "./inputs";
import { paceChanges } from "./pace";
import { keylessForecast } from "./pool-forecasts";
import { shootName } from "./pool-view";
import { isBeingDeleted } from "./underway";
import { RAISE_VERSION } from "./version-behind";

/** Stands in for the pools of a workerless Shoot, so that the gate has an id to ask for. */
const NO_POOL: Pick<Pool, "name"> = { name: "(workerless)" };

export interface WholeShoot {
  readonly shoot: Shoot;
  readonly verdict: Verdict;
  readonly reason: Reason;
  readonly machines?: readonly LiveMachine[] | undefined;
  /** @default the Shoot's */
  readonly pools?: readonly Pool[];
  /** What the ids must change with, besides the Shoot's spec and the reason. */
  readonly covered?: unknown;
  /** @default whether the Shoot is being deleted */
  readonly underway?: boolean;
}

/** One verdict for every pool of a shoot, without keys. */
export function wholeShoot({
  shoot,
  verdict,
  reason,
  machines,
  pools = poolsOf(shoot),
  covered,
  underway = isBeingDeleted(shoot),
}: WholeShoot): Forecast {
  const name = shootName(shoot);
  const about = { shoot: name, machines, provider: shoot.spec.provider.type };
  const change = [digestedSpec(shoot), reason.before, reason.after, covered];
  return {
    pools: (pools.length > 0 ? pools : [NO_POOL]).map((pool) => ({
      ...keylessForecast(about, pool, { verdict, reasons: [reason] }, change),
      underway,
    })),
    shoots: [{ shoot: name, poolHashes: null, operatingSystemConfigs: verdict === "remove" ? [] : null }],
    findings: [],
  };
}

export function deletionUnderway({ shoot, machines }: LiveShoot): Forecast {
  return wholeShoot({ shoot, verdict: "remove", reason: deletion(shoot, "The Shoot is being deleted."), machines });
}

export const OUTSIDE_TABLE = {
  note: `Only the hashes of Gardener 1.${FIRST_MINOR} to 1.${LAST_MINOR} are known.`,
  advice: "Look for a newer release of Shootwright.",
};

export const TARGET_BEHIND = {
  note: "A newer Gardener has already reconciled the shoot, and may roll where the older one would not.",
  advice: RAISE_VERSION,
};

/** Every pool is `unknown`, since nothing can be told of a reconcile from the one version to the other. */
export function unknownVersions(
  live: LiveShoot,
  manifest: Shoot | undefined,
  [runningVersion, targetVersion]: readonly [running: Version, target: Version],
  why: Pick<Reason, "note" | "advice">,
): Forecast {
  const pools = [
    ...new Map([live.shoot, manifest ?? live.shoot].flatMap(poolsOf).map((pool) => [pool.name, pool])).values(),
  ];
  if (pools.length === 0)
    return {
      ...failedForecast([]),
      shoots: [{ shoot: shootName(live.shoot), poolHashes: null, operatingSystemConfigs: [] }],
    };
  const reason: Reason = {
    cause: "unknown-version",
    field: "gardenerVersion",
    before: runningVersion.text,
    after: targetVersion.text,
    ...why,
  };
  const pace = pools.flatMap((pool) =>
    paceChanges(poolsOf(live.shoot).find(({ name }) => name === pool.name) ?? pool, pool),
  );
  const covered = [manifest && digestedSpec(manifest), manifest?.metadata.annotations, ...pace];
  const underway = !manifest && runningVersion.text === targetVersion.text;
  return wholeShoot({
    shoot: live.shoot,
    verdict: "unknown",
    reason,
    machines: live.machines,
    pools,
    covered,
    underway,
  });
}

export function deletion(shoot: Shoot, note: string): Reason {
  return { cause: "shoot-deleted", field: "metadata.name", before: shootName(shoot), after: null, note };
}
