import type { Impact, PoolForecast, Reason } from "../../features/forecast/plan/forecast";
import { sum } from "../../features/forecast/plan/zone-nodes";
import { counted } from "../../features/shared/plan/counted";

/** The blocks that have any line, with an empty line between them. */
export function paragraphs(blocks: readonly (readonly string[])[]): string {
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.join("\n")}\n`)
    .join("\n");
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

/** How the pools roll or drain, if all start at once. Nothing for the other verdicts, whose nodes go at once or not at all. */
export function impactText(pools: readonly PoolForecast[]): string[] {
  const impacts = pools.flatMap(({ verdict, impact }) =>
    verdict === "roll" || verdict === "drain" ? (impact ?? []) : [],
  );
  const total = (field: keyof Impact): number => sum(impacts.map((impact) => impact[field]));
  if (total("nodes") === 0) return [];
  const rounds = impacts.reduce((most, impact) => Math.max(most, impact.rounds), 0);
  const assumed = pools.some(({ nodes }) => nodes.current === null && nodes.minimum < nodes.maximum);
  const costs = `${counted(total("surge"), "extra machine")}, ${counted(total("unavailable"), "node")} down at once`;
  return [`impact${assumed ? " at full size" : ""}: ${costs}, ${counted(rounds, "round")}`];
}
