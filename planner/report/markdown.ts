import type { Reason } from "../../features/forecast/plan/forecast";
import { counted } from "../../features/shared/plan/counted";
import { someOf } from "../../features/shared/plan/some-of";
import { shownFindings } from "./filter";
import { block, code, findingItems, fit, prose, tableRow } from "./markdown-text";
import type { Report } from "./report";
import { nodeCount, poolNames, type Row, type RowGroup, rowGroups, shootsByNamespace } from "./rows";
import { summaryNotes, summaryOf } from "./summary";
import { approvalLines } from "./text";
import { impactText, paragraphs, valuesOf } from "./wording";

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

function shootCell(row: Row): string {
  if (row.shoots.length === 1) return code(row.shoots.join());
  const { named, more } = shootsByNamespace(row);
  const parts = named.map(([namespace, names]) => `${code(namespace)}: ${names.map(code).join(", ")}`);
  return `**${counted(row.shoots.length, "shoot")}**<br>${[...parts, ...(more > 0 ? [`and ${more} more`] : [])].join("; ")}`;
}

function tableRows({ rows, reasons }: RowGroup): string[] {
  const why = [...reasons.map(describeReason), ...impactText(rows.flatMap(({ pools }) => pools))];
  return rows.map((row, index) => {
    const { verdict, pools, marks } = row;
    const cells = [
      `**${verdict}**${marks.length > 0 ? ` (${prose(marks.join(", "))})` : ""}`,
      shootCell(row),
      someOf(poolNames(row).map(code), row.shoots.length > 1 ? 8 : pools.length),
      nodeCount(pools),
      index === 0 ? why.join("<br>") : "as above",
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
    summaryNotes(report, all).map(prose),
    table(report, all, budgets.tableAndApprovals - forApprovals),
    rest.length > 0 ? block(rest, budgets.rest) : [],
    findingItems(shownFindings(report)),
    approvals.length > 0 ? block(approvals, forApprovals) : [],
  ];
  return paragraphs(blocks);
}
