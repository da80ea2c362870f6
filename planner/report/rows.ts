import {
  type Cause,
  isDisruptive,
  type PoolForecast,
  type Reason,
  VERDICTS,
  type Verdict,
} from "../../features/forecast/plan/forecast";
import { isOnOtherSeed } from "../../features/forecast/plan/other-seeds";
import { poolField } from "../../features/forecast/plan/pool-view";
import { groupBy } from "../../input/group-by";
import { shownOf } from "./filter";
import { isProduction, marksOf, startMark } from "./marks";
import type { Report } from "./report";

/** The pools of one shoot that change alike or, in a long table, those of several shoots. */
export interface Row {
  readonly verdict: Verdict;
  readonly shoots: readonly string[];
  readonly pools: readonly PoolForecast[];
  /** Why it needs no approval any more, what kind of shoot it is, and when it starts. */
  readonly marks: readonly string[];
}

/** Rows with the same reasons, which are then said once. */
export interface RowGroup {
  readonly rows: readonly Row[];
  readonly reasons: readonly Reason[];
  /** The reasons come from the seed, and so may hold for hundreds of shoots. */
  readonly seedWide: boolean;
}

/** In a longer table, shoots that change alike and have the same marks share a row. */
const maxRows = 15;

const seedWideCauses: ReadonlySet<Cause> = new Set(["upgrade", "feature-gate", "unknown-version"]);

function isSeedWide({ reasons }: PoolForecast): boolean {
  return reasons.length > 0 && reasons.every(({ cause }) => seedWideCauses.has(cause));
}

/** No node is touched, or only as every Gardener upgrade touches it. */
function isQuiet(pool: PoolForecast): boolean {
  if (pool.underway) return false;
  return pool.verdict === "none" || (pool.verdict === "live" && (pool.reasons.length === 0 || isSeedWide(pool)));
}

/** The reasons as they would read in any pool, at any hour of their day. */
function commonReasons({ pool, reasons }: PoolForecast): Reason[] {
  return reasons.map(({ date: _, ...reason }) => ({
    ...reason,
    field: reason.field.replace(poolField(pool), poolField("*")),
  }));
}

/** Disruptions first, of those production first, and then the gravest verdict. `all` keeps quiet pools, and groups none. */
export function rowGroups(report: Report, all: boolean): RowGroup[] {
  const marks = marksOf(report.gate);
  const rank = (pool: PoolForecast): number =>
    (Number(!isDisruptive(pool.verdict)) * 2 + Number(!isProduction(pool))) * VERDICTS.length +
    VERDICTS.indexOf(pool.verdict);
  const shown = shownOf(report.pools, report)
    .filter((pool) => all || !(isQuiet(pool) || isOnOtherSeed(pool)))
    .sort((left, right) => rank(left) - rank(right));
  const groups = [
    ...groupBy(shown, (pool, index) => (all ? index : JSON.stringify([pool.verdict, commonReasons(pool)]))).values(),
  ];
  const rowsOf = (group: readonly PoolForecast[], merge: boolean): Row[] =>
    [...groupBy(group, (pool) => JSON.stringify([merge || pool.shoot, marks(pool), !pool.start])).values()].map(
      (pools) => ({
        verdict: pools[0].verdict,
        shoots: [...new Set(pools.map(({ shoot }) => shoot))].sort(),
        pools,
        marks: [...marks(pools[0]), ...startMark(pools)],
      }),
    );
  const isLong = groups.flatMap((group) => rowsOf(group, false)).length > maxRows;
  return withAdviceOnce(
    groups
      .map((group) => ({
        reasons: group.every(({ pool }) => pool === group[0].pool) ? group[0].reasons : commonReasons(group[0]),
        seedWide: !all && isSeedWide(group[0]),
        rows: rowsOf(group, isLong),
      }))
      .sort((left, right) => Number(left.seedWide) - Number(right.seedWide)),
  );
}

function withAdviceOnce(groups: readonly RowGroup[]): RowGroup[] {
  const given = new Set<string | undefined>();
  const once = (reason: Reason): Reason => {
    if (given.has(reason.advice)) return { ...reason, advice: undefined };
    given.add(reason.advice);
    return reason;
  };
  return groups.map((group) => ({ ...group, reasons: group.reasons.map(once) }));
}

export function poolNames({ pools }: Row): string[] {
  return [...new Set(pools.map(({ pool }) => pool))];
}

/** A row names at most this many shoots. */
const maxNames = 60;

/** The shoots of a row by namespace, and how many more there are. */
export function shootsByNamespace({ shoots }: Row): { named: [namespace: string, names: string[]][]; more: number } {
  const parts = shoots.slice(0, maxNames).map((shoot) => shoot.split("/"));
  return {
    named: [...groupBy(parts, ([namespace = ""]) => namespace)].map(([namespace, all]) => [
      namespace,
      all.map(([, name = ""]) => name),
    ]),
    more: Math.max(0, shoots.length - maxNames),
  };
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
