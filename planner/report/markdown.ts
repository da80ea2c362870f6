import type { Reason } from "../../features/forecast/plan/forecast";
import { counted } from "../../features/shared/plan/counted";
import { block, code, findingItems, fit, prose, tableRow } from "./markdown-text";
import type { Report } from "./report";
import { nodeCount, type RowGroup, rowGroups } from "./rows";
import { summaryOf } from "./summary";
import { approvalLines } from "./text";
import { paragraphs, valuesOf } from "./wording";

/**
 * Bytes for each part. With the findings they stay under the 65,536 characters of a GitHub comment. A seed's id grows with its
 * pools and is of no use in part, so the table gets what the approvals leave.
 */
const budgets = { tableAndApprovals: 40_000, approvals: 6_000, rest: 8_000, seedIds: 28_000 };

function describeReason(reason: Reason): string {
  const values = valuesOf(reason);
  const change = values ? `${code(reason.field)}: ${values.map(code).join(" → ")}` : code(reason.field);
  return [change, reason.note && prose(reason.note), reason.advice && `To avoid it: ${prose(reason.advice)}`]
    .filter(Boolean)
    .join("<br>");
}

function tableRows({ rows, reasons }: RowGroup): string[] {
  return rows.map(({ verdict, shoot, pools, standing }, index) => {
    const cells = [
      `**${verdict}**${standing ? ` (${standing})` : ""}`,
      code(shoot),
      pools.map(({ pool }) => code(pool)).join(", "),
      nodeCount(pools),
      index === 0 ? reasons.map(describeReason).join("<br>") : "as above",
    ];
    return tableRow(cells);
  });
}

function table(report: Report, all: boolean, budget: number): string[] {
  const rows = rowGroups(report, all).flatMap(tableRows);
  if (rows.length === 0) return [];
  const rest = (count: number): string => `| ... | ${counted(count, "more row")} | | | see \`--output json\` |`;
  return ["| Verdict | Shoot | Pool | Nodes | Why |", "|---|---|---|--:|---|", ...fit(rows, budget, rest)];
}

/** A pull request comment. What does not fit is counted, and the summary always covers everything. */
export function reportMarkdown(report: Report, { all = false }: { readonly all?: boolean | undefined } = {}): string {
  const rest = (report.lines ?? []).flatMap((line) => line.split("\n"));
  const approvals = approvalLines(report, { all });
  const seedIds = report.gate.seedIds.map(({ id }) => id).join("").length;
  const forApprovals = budgets.approvals + Math.min(seedIds, budgets.seedIds);
  const blocks = [
    ["### Roll forecast"],
    [`**${summaryOf(report)}**`],
    table(report, all, budgets.tableAndApprovals - forApprovals),
    rest.length > 0 ? block(rest, budgets.rest) : [],
    findingItems(report.findings),
    approvals.length > 0 ? block(approvals, forApprovals) : [],
  ];
  return paragraphs(blocks);
}
