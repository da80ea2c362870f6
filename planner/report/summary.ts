import { VERDICTS, type Verdict } from "../../features/forecast/plan/forecast";
import { counted } from "../../features/shared/plan/counted";
import { isError } from "../../findings/finding";
import type { Report } from "./report";
import { nodeCount } from "./rows";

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
  if (errors > 0 && pools.length === 0) {
    return `${lines.length > 0 ? "The plan is incomplete" : "No forecast"}: ${counted(errors, "error")}.`;
  }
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
  if (errors > 0) return `${counts} This may be incomplete: ${counted(errors, "error")}.`;
  return gate.pending.length === 0 ? `${counts} No node is replaced or drained.` : counts;
}
