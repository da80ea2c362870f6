import { isError } from "../../config/finding";
import { groupBy } from "../../config/group-by";
import { type Cause, type PoolForecast, type Reason, VERDICTS, type Verdict } from "../../plan/rolls/forecast";
import type { Report } from "./report";

/** One pool, or the pools of one shoot that share a cause outside their manifest. */
export interface Row {
  readonly verdict: Verdict;
  readonly shoot: string;
  readonly pools: readonly PoolForecast[];
  readonly approved: boolean;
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
  return pool.verdict === "none" || (pool.verdict === "live" && (pool.reasons.length === 0 || isSeedWide(pool)));
}

/** The gravest verdicts first. With `all`, quiet pools are kept and no pools are summed. */
export function rowGroups({ pools, gate }: Report, all: boolean): RowGroup[] {
  const unapproved = new Set(gate.unapproved.map(({ id }) => id));
  const approved = new Set(gate.pending.map(({ id }) => id).filter((id) => !unapproved.has(id)));
  const shown = VERDICTS.flatMap((verdict) =>
    pools.filter((pool) => pool.verdict === verdict && (all || !isQuiet(pool))),
  );
  const summed = (pool: PoolForecast): boolean => !all && pool.reasons.every(({ cause }) => cause !== "edit");
  const groups = groupBy(shown, (pool, index) =>
    summed(pool) ? JSON.stringify([pool.verdict, pool.reasons]) : `${index}`,
  );
  return [...groups.values()]
    .map((group) => ({
      reasons: group[0].reasons,
      seedWide: !all && isSeedWide(group[0]),
      rows: [...groupBy(group, ({ shoot, id }) => `${shoot} ${approved.has(id)}`).values()].map((ofShoot) => {
        const [{ verdict, shoot, id }] = ofShoot;
        return { verdict, shoot, pools: ofShoot, approved: approved.has(id) };
      }),
    }))
    .sort((left, right) => Number(left.seedWide) - Number(right.seedWide));
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** The Machines that exist, or else the range that the pools are scaled within. */
export function nodeCount(pools: readonly PoolForecast[]): string {
  let [least, most] = [0, 0];
  for (const { nodes, verdict } of pools) {
    const current = verdict === "create" ? null : nodes.current;
    least += current ?? nodes.minimum;
    most += current ?? nodes.maximum;
  }
  return least === most ? `${least}` : `${least}-${most}`;
}

const outcomes: Readonly<Record<Verdict, string>> = {
  roll: "to roll",
  drain: "to drain",
  remove: "to remove",
  unknown: "unknown",
  create: "to create",
  live: "updated live",
  none: "unchanged",
};

/** One sentence that counts every pool, the quiet ones too. */
export function summaryOf({ pools, shoots, findings, gate, lines = [] }: Report): string {
  const errors = findings.filter(isError).length;
  if (errors > 0 && pools.length === 0) return `No forecast: ${counted(errors, "error")}.`;
  if (pools.length === 0 && lines.length > 0) return "No worker pool is part of this plan.";
  const parts = VERDICTS.flatMap((verdict) => {
    const these = pools.filter((pool) => pool.verdict === verdict);
    if (these.length === 0) return [];
    const nodes = nodeCount(these);
    const affected = gate.pending.some((pool) => pool.verdict === verdict);
    return [`${these.length} ${outcomes[verdict]}${affected ? ` (${nodes} node${nodes === "1" ? "" : "s"})` : ""}`];
  });
  const total = `${counted(pools.length, "pool")} in ${counted(shoots.length, "shoot")}`;
  const counts = parts.length > 0 ? `${total}: ${parts.join(", ")}.` : `${total}.`;
  if (errors > 0) return `${counts} The forecast is incomplete: ${counted(errors, "error")}.`;
  return gate.pending.length === 0 ? `${counts} No node is replaced or drained.` : counts;
}

/** Control and direction characters as escapes, so that text from a file cannot redraw a terminal or hide a line. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, (character) =>
    character === "\n" ? "\\n" : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** The two values of a reason, cut to the part in which they differ if they are long. */
export function valuesOf({ before, after }: Reason): readonly [string, string] | undefined {
  if (before === null && after === null) return undefined;
  const width = 80;
  let common = 0;
  while (before !== null && common < before.length && before[common] === after?.[common]) common++;
  const start = common > width / 2 && Math.max(before?.length ?? 0, after?.length ?? 0) > width ? common - 20 : 0;
  const cut = (value: string | null): string => {
    if (value === null) return "(unset)";
    const shown = value.slice(start, start + width) || '""';
    return `${start > 0 ? "..." : ""}${shown}${value.length > start + width ? "..." : ""}`;
  };
  return [cut(before), cut(after)];
}
