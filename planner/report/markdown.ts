import type { Reason } from "../../features/forecast/plan/forecast";
import { counted } from "../../features/shared/plan/counted";
import type { Finding, Severity } from "../../findings/finding";
import { printable } from "../../findings/plain-text";
import { foldNotices } from "./fold-notices";
import type { Report } from "./report";
import { nodeCount, type RowGroup, rowGroups } from "./rows";
import { summaryOf } from "./summary";
import { approvalLines } from "./text";
import { paragraphs, valuesOf } from "./wording";

/**
 * Bytes for each part. Together they stay under the 65,536 characters of a GitHub comment. A seed's id grows with its
 * pools and is of no use in part, so the table gets what the approvals leave.
 */
const budgets = { tableAndApprovals: 40_000, approvals: 6_000, findings: 12_000, rest: 8_000, seedIds: 28_000 };

/** The lines that fit, and then one that counts the rest. */
function fit(lines: readonly string[], budget: number, rest: (count: number) => string): string[] {
  let size = 0;
  const cut = lines.findIndex((line) => {
    size += Buffer.byteLength(line) + 1;
    return size > budget;
  });
  return cut < 0 ? [...lines] : [...lines.slice(0, cut), rest(lines.length - cut)];
}

function fenceFor(text: string, shortest: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length), 0);
  return "`".repeat(Math.max(shortest, longest + 1));
}

function code(text: string): string {
  const fence = fenceFor(text, 1);
  const pad = /^[` ]|[` ]$/.test(text) ? " " : "";
  return `${fence}${pad}${printable(text)}${pad}${fence}`;
}

/** Words that GitHub would turn into a mention, a reference, an emoji or a link go into code spans. */
function prose(text: string): string {
  return printable(text.length > 1000 ? `${text.slice(0, 1000)}...` : text)
    .split(" ")
    .map((word) => (/[@#]|:\S|www\./i.test(word) ? codeWord(word) : word.replace(/[\\`*_[\]<>&~$!]/g, "\\$&")))
    .join(" ");
}

/** The punctuation after a word belongs to the sentence. */
function codeWord(word: string): string {
  return /[,.;]$/.test(word) ? code(word.slice(0, -1)) + word.slice(-1) : code(word);
}

function block(lines: readonly string[], budget: number): string[] {
  const shown = fit(lines.map(printable), budget, (count) => `... and ${counted(count, "more line")}`);
  const fence = fenceFor(shown.join("\n"), 3);
  return [`${fence}text`, ...shown, fence];
}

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
    return `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  });
}

function table(report: Report, all: boolean, budget: number): string[] {
  const rows = rowGroups(report, all).flatMap(tableRows);
  if (rows.length === 0) return [];
  const rest = (count: number): string => `| ... | ${counted(count, "more row")} | | | see \`--output json\` |`;
  return ["| Verdict | Shoot | Pool | Nodes | Why |", "|---|---|---|--:|---|", ...fit(rows, budget, rest)];
}

function findingItem({ severity, code: name, subject, message, fix, location }: Finding): string {
  const place = location ? ` at ${code([location.file, location.line].filter(Boolean).join(":"))}` : "";
  return `- **${severity}** ${code(subject)}${place}: ${prose(message)} (${code(name)})<br>Fix: ${prose(fix)}`;
}

const severities: readonly Severity[] = ["error", "warning", "info"];

/** A pull request comment. What does not fit is counted, and the summary always covers everything. */
export function reportMarkdown(report: Report, { all = false }: { readonly all?: boolean | undefined } = {}): string {
  const folded = foldNotices(report.findings);
  const findings = severities.flatMap((severity) => folded.filter((each) => each.severity === severity));
  const rest = (report.lines ?? []).flatMap((line) => line.split("\n"));
  const approvals = approvalLines(report, { all });
  const seedIds = report.gate.seedIds.map(({ id }) => id).join("").length;
  const forApprovals = budgets.approvals + Math.min(seedIds, budgets.seedIds);
  const blocks = [
    ["### Roll forecast"],
    [`**${summaryOf(report)}**`],
    table(report, all, budgets.tableAndApprovals - forApprovals),
    rest.length > 0 ? block(rest, budgets.rest) : [],
    fit(findings.map(findingItem), budgets.findings, (count) => `- ... and ${counted(count, "more finding")}`),
    approvals.length > 0 ? block(approvals, forApprovals) : [],
  ];
  return paragraphs(blocks);
}
