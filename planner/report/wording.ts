import type { Reason } from "../../features/forecast/plan/forecast";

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
