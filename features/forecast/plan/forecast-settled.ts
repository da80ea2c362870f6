import { NO_POOL_HASHES } from "../../../gardener/pool-hashes";
import type { Behaviour } from "../../../gardener/version-table";
import type { Shoot } from "../../../objects/shoot";
import type { PoolForecast } from "./forecast";
import type { LiveShoot } from "./inputs";
import type { NextState } from "./judge";
import { machinesOf } from "./live-state";
import { knownNodes } from "./nodes-before";
import { amendForOperations, type Operation, withRotations } from "./operations";
import { poolForecasts } from "./pool-forecasts";
import { shootName, viewsOf } from "./pool-view";
import { reconcile } from "./reconcile";

/**
 * What new versions and operations do to a shoot at some later time, when its nodes match its Shoot. Every hash version
 * holds those alike, so the pools are taken to be on the latest.
 */
export function forecastSettled(
  live: LiveShoot,
  next: Shoot,
  operations: readonly Operation[],
  behaviour: Behaviour,
): PoolForecast[] {
  const shoot = shootName(live.shoot);
  const states = (of: Shoot): NextState[] =>
    reconcile(viewsOf(of, behaviour), NO_POOL_HASHES, { shoot, namespace: live.namespace }).value ?? [];
  return poolForecasts({
    shoot,
    before: states(withRotations(live.shoot, [])).map(knownNodes),
    after: states(withRotations(next, operations)),
    machines: machinesOf(live),
    withoutIds: true,
    amend: (judgement, { view }) => amendForOperations(judgement, operations, view.pool.name),
  });
}
