import type { Rolls } from "../../../config/rolls";
import { describeFinding, isError } from "../../../findings/finding";
import { parseVersion } from "../../../gardener/version";
import { NEWEST_KNOWN } from "../../../gardener/version-table";
import type { CloudProfile } from "../../../objects/cloud-profile";
import { type Forecast, isDisruptive, type PoolForecast } from "../../forecast/plan/forecast";
import { forecastShoot } from "../../forecast/plan/forecast-shoot";
import { unapprovedOf } from "../../forecast/plan/gate";
import { nodesHit } from "../../forecast/plan/impact";
import type { Manifest } from "../../forecast/plan/inputs";
import { type GardenShoot, gardenLive } from "../../forecast/plan/live-garden";
import { withMaintenance } from "../../maintenance/plan/with-maintenance";
import type { PlannedWrite } from "./planned-write";

export interface ShootWrite {
  readonly stored: GardenShoot;
  /** With the garden's answer to it. */
  readonly manifest: Manifest;
  /** As they are when the Shoot is written. */
  readonly profiles: readonly CloudProfile[];
  /** @default the one that reconciled it last */
  readonly gardener: string | undefined;
  readonly now: Date;
}

/**
 * What one write does, from the garden alone. The plan and the step both ask this, so their ids can be compared even
 * where the gate knew more, from a seed.
 */
export function forecastWrite({ stored, manifest, profiles, gardener, now }: ShootWrite): Forecast {
  const gardenerVersion = parseVersion(gardener ?? stored.shoot.status?.gardener?.version ?? "") ?? NEWEST_KNOWN;
  const target = { gardenerVersion, storedProfiles: profiles, now };
  return withMaintenance(forecastShoot(gardenLive(stored, profiles), manifest, target));
}

export function caused(pools: readonly PoolForecast[]): PoolForecast[] {
  return pools.filter(({ verdict, underway }) => isDisruptive(verdict) && !underway);
}

/** Without those that only a later maintenance brings, which no wave can pace. */
export function causedByWrite(pools: readonly PoolForecast[]): PoolForecast[] {
  return caused(pools).filter(({ reasons }) => reasons[0]?.date === undefined);
}

export const nodesOf = (pool: PoolForecast): number => nodesHit([pool]);

export function nodesById(pools: readonly PoolForecast[]): Record<string, number> {
  return Object.fromEntries(pools.map((pool) => [pool.id, nodesOf(pool)]));
}

export type WriteVerdict =
  | { readonly verdict: "as-planned" }
  /** Another outcome, which an id or a standing approval covers as well. */
  | { readonly verdict: "approved"; readonly cleared: Record<string, number> }
  | { readonly verdict: "unapproved"; readonly why: string };

export function judgeWrite(forecast: Forecast, planned: PlannedWrite, seed: string, rolls: Rolls): WriteVerdict {
  const fault = forecast.findings.find(isError);
  if (fault) return { verdict: "unapproved", why: `its outcome cannot be forecast: ${describeFinding(fault)}` };
  // More nodes under the same id may be more than a standing approval or a wave's bound allows.
  const isCleared = (pool: PoolForecast): boolean => nodesOf(pool) <= (planned.cleared?.[pool.id] ?? -1);
  const pools = caused(forecast.pools);
  if (pools.every(isCleared)) return { verdict: "as-planned" };
  const open = unapprovedOf(forecast, seed, rolls).filter((pool) => !isCleared(pool));
  if (open.length === 0) return { verdict: "approved", cleared: nodesById(pools) };
  const needs = open.map(({ id, verdict, reasons: [reason] }) => {
    const cause = reason ? `, ${reason.field}: ${reason.before ?? "unset"} => ${reason.after ?? "unset"}` : "";
    return `${id} (${verdict}${cause})`;
  });
  return { verdict: "unapproved", why: `its outcome now needs another approval: ${needs.join("; ")}` };
}
