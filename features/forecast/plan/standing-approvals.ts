import type { AllowRule } from "../../../config/rolls";
import { groupBy } from "../../../input/group-by";
import { matchesShoot } from "../../shared/plan/match-shoot";
import type { PoolForecast, Verdict } from "./forecast";
import { nodesHit } from "./impact";
import { shootsOf } from "./sides";

/** A pool that needs no id, because of an entry of `rolls.allow`. */
export interface Allowance {
  readonly pool: PoolForecast;
  /** The entry's name, or else `rolls.allow[INDEX]`. */
  readonly rule: string;
}

const allowable: ReadonlySet<Verdict> = new Set(["roll", "drain", "shrink"]);

/**
 * Which of the disruptions that a change causes the rules allow, each by the first that does. A rule must match the
 * Shoot both before and after the change, or an edit could relabel a shoot and roll it in one go.
 */
export function allowances(asked: readonly PoolForecast[], rules: readonly AllowRule[]): Allowance[] {
  return [...groupBy(asked, ({ shoot }) => shoot).values()].flatMap((pools) => {
    const shoots = shootsOf(pools[0]);
    const nodes = nodesHit(pools);
    const index = rules.findIndex(
      ({ match, maxNodes = nodes }) =>
        nodes <= maxNodes && shoots.length > 0 && shoots.every((shoot) => matchesShoot(match, shoot, pools[0].seed)),
    );
    if (index < 0) return [];
    const rule = rules[index]?.name ?? `rolls.allow[${index}]`;
    return pools.filter(({ verdict }) => allowable.has(verdict)).map((pool) => ({ pool, rule }));
  });
}
