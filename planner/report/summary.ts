import { VERDICTS, type Verdict } from "../../features/forecast/plan/forecast";
import { counted } from "../../features/shared/plan/counted";
import { someOf } from "../../features/shared/plan/some-of";
import { type Finding, isError } from "../../findings/finding";
import { peaksOf, peakText } from "./peak";
import type { Report } from "./report";
import { nodeCount } from "./rows";

const outcomes: Readonly<Record<Verdict, string>> = {
  roll: "to roll",
  drain: "to drain",
  remove: "to remove",
  shrink: "to shrink",
  unknown: "unknown",
  create: "to create",
  live: "updated live",
  none: "unchanged",
};

/** The warnings about nodes that go, or may, in a pool whose verdict is quiet. */
const caveats: readonly (readonly [Finding["code"], (count: number) => string])[] = [
  ["deletes-shoot", (count) => `Deletion removes all nodes of ${counted(count, "shoot")}.`],
  ["hibernates", (count) => `Hibernation removes all nodes of ${counted(count, "shoot")}.`],
  ["may-shrink", (count) => `A lower maximum may remove nodes of ${counted(count, "pool")}.`],
  ["stricter-node-health", (count) => `Stricter health checks may replace nodes of ${counted(count, "pool")}.`],
  ["taint-evicts-pods", (count) => `A new taint evicts pods from ${counted(count, "pool")}.`],
  ["extension-release-assumed", (count) => `An extension's upgrade would not be seen on ${counted(count, "seed")}.`],
  ["extension-release-unreadable", (count) => `An upgrade by ${counted(count, "manifest")} would not be seen.`],
  ["maintenance-unknown", (count) => `Maintenance is not known for ${counted(count, "shoot")}.`],
  ["roll-on-the-way", (count) => `A Gardener version on the way disrupts ${counted(count, "pool")}.`],
];

function caveatsOf({ pools, findings }: Pick<Report, "pools" | "findings">): string[] {
  const underway = pools.filter((pool) => pool.underway).length;
  return [
    ...(underway > 0 ? [`Under way, and not caused by this change: ${counted(underway, "pool")}.`] : []),
    ...caveats.flatMap(([code, sentence]) => {
      const subjects = new Set(findings.filter((finding) => finding.code === code).map(({ subject }) => subject));
      return subjects.size > 0 ? sentence(subjects.size) : [];
    }),
  ];
}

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
  const notes = [
    ...caveatsOf({ pools, findings }),
    ...(errors > 0 ? [`This may be incomplete: ${counted(errors, "error")}.`] : []),
  ];
  const quiet = gate.pending.length === 0 && notes.length === 0;
  return [counts, ...(quiet ? ["No node is replaced or drained."] : notes)].join(" ");
}

/** What follows the summary: the peak for quota, and what a filter has left out. */
export function summaryNotes({ pools, gate, hidden }: Report, all: boolean): string[] {
  const peaks = gate.pending.length > 0 ? peaksOf(pools).map(peakText) : [];
  const filter = `The filter hides ${counted(hidden?.size ?? 0, "shoot")}. The summary, the approvals and --check cover them too.`;
  return [
    ...(peaks.length > 0 ? [`Extra machines at the peak: ${someOf(peaks, all ? peaks.length : 6)}.`] : []),
    ...(hidden?.size ? [filter] : []),
  ];
}
