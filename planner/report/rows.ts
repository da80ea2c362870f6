import {
  type Cause,
  type PoolForecast,
  type Reason,
  VERDICTS,
  type Verdict,
} from "../../features/forecast/plan/forecast";
import { isOnOtherSeed } from "../../features/forecast/plan/other-seeds";
import { groupBy } from "../../input/group-by";
import type { Report } from "./report";

/** One pool, or the pools of one shoot that share a cause outside their manifest. */
export interface Row {
  readonly verdict: Verdict;
  readonly shoot: string;
  readonly pools: readonly PoolForecast[];
  /** Why it needs no approval any more. */
  readonly standing: "approved" | "under way" | undefined;
}

/** Rows with the same reasons, which are then said once. */
export interface RowGroup {
  readonly rows: readonly Row[];
  readonly reasons: readonly Reason[];
  /** The reasons come from the seed, and so may hold for hundreds of shoots. */
  readonly seedWide: boolean;
}

const seedWideCauses: ReadonlySet<Cause> = new Set(["upgrade", "feature-gate", "unknown-version"]);

function isSeedWide({ reasons }: PoolForecast): boolean {
  return reasons.length > 0 && reasons.every(({ cause }) => seedWideCauses.has(cause));
}

/** No node is touched, or only as every Gardener upgrade touches it. */
function isQuiet(pool: PoolForecast): boolean {
  if (pool.underway) return false;
  return pool.verdict === "none" || (pool.verdict === "live" && (pool.reasons.length === 0 || isSeedWide(pool)));
}

/** The gravest verdicts first. With `all`, quiet pools are kept and no pools are summed. */
export function rowGroups({ pools, gate }: Report, all: boolean): RowGroup[] {
  const unapproved = new Set(gate.unapproved.map(({ id }) => id));
  const approved = new Set(gate.pending.map(({ id }) => id).filter((id) => !unapproved.has(id)));
  const standingOf = ({ id, underway }: PoolForecast): Row["standing"] =>
    underway ? "under way" : approved.has(id) ? "approved" : undefined;
  const shown = VERDICTS.flatMap((verdict) =>
    pools.filter((pool) => pool.verdict === verdict && (all || !(isQuiet(pool) || isOnOtherSeed(pool)))),
  );
  const summed = (pool: PoolForecast): boolean => !all && pool.reasons.every(({ cause }) => cause !== "edit");
  const groups = groupBy(shown, (pool, index) =>
    summed(pool) ? JSON.stringify([pool.verdict, pool.reasons]) : `${index}`,
  );
  return [...groups.values()]
    .map((group) => ({
      reasons: group[0].reasons,
      seedWide: !all && isSeedWide(group[0]),
      rows: [...groupBy(group, (pool) => `${pool.shoot} ${standingOf(pool)}`).values()].map((ofShoot) => {
        const [{ verdict, shoot }] = ofShoot;
        return { verdict, shoot, pools: ofShoot, standing: standingOf(ofShoot[0]) };
      }),
    }))
    .sort((left, right) => Number(left.seedWide) - Number(right.seedWide));
}

/** The Machines that exist, or else the range that the pools are scaled within. Of a `shrink`, those that go. */
export function nodeCount(pools: readonly PoolForecast[]): string {
  let [least, most] = [0, 0];
  for (const { nodes, verdict, impact } of pools) {
    const current = verdict === "create" ? null : verdict === "shrink" ? impact?.nodes : nodes.current;
    least += current ?? nodes.minimum;
    most += current ?? nodes.maximum;
  }
  return least === most ? `${least}` : `${least}-${most}`;
}
