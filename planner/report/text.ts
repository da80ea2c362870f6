import type { PoolForecast, Reason, Verdict } from "../../features/forecast/plan/forecast";
import { approvalText, isUnmatched } from "../../features/forecast/plan/gate";
import { isOnOtherSeed } from "../../features/forecast/plan/other-seeds";
import { counted } from "../../features/shared/plan/counted";
import { someOf } from "../../features/shared/plan/some-of";
import { describeFinding, type Finding, isError, type Severity } from "../../findings/finding";
import { printable } from "../../findings/plain-text";
import { groupBy } from "../../input/group-by";
import { isShut } from "../gate";
import { shownFindings } from "./filter";
import { foldNotices, withFixOnce } from "./fold-notices";
import type { Report } from "./report";
import { nodeCount, poolNames, type Row, rowGroups, shootsByNamespace } from "./rows";
import { summaryNotes, summaryOf } from "./summary";
import { impactText, paragraphs, valuesOf } from "./wording";

export interface TextOptions {
  /** @default false */
  readonly colour?: boolean | undefined;
  /** Lists quiet pools too, and every id. @default false */
  readonly all?: boolean | undefined;
}

const [bold, dim, red, green, yellow, cyan] = [1, 2, 31, 32, 33, 36];
const colours: Readonly<Record<Verdict | Severity, number>> = {
  roll: red,
  drain: yellow,
  remove: red,
  shrink: red,
  unknown: yellow,
  create: green,
  live: cyan,
  none: dim,
  error: red,
  warning: yellow,
  info: dim,
};

function paint(text: string, code: number, { colour }: TextOptions): string {
  return colour ? `\u001b[${code}m${text}\u001b[0m` : text;
}

function reasonLines(reason: Reason): string[] {
  const values = valuesOf(reason);
  return [
    values ? `${reason.field}: ${values.join(" -> ")}` : reason.field,
    ...(reason.note ? [`  ${reason.note}`] : []),
    ...(reason.advice ? [`  To avoid it: ${reason.advice}`] : []),
  ];
}

function keyLines({ key, hashVersion, verdict, reasons }: PoolForecast): string[] {
  // The keys are those of the next reconcile, and say nothing of a roll in a later window.
  if (verdict !== "roll" || key.before === null || reasons[0]?.date) return [];
  if (key.before === key.after) return [`key: ${key.before} (stays)`];
  const { before, after } = hashVersion;
  const versions = before !== null && after !== null && before !== after ? ` (hash version ${before} -> ${after})` : "";
  return [`key: ${key.before} -> ${key.after ?? "(not known yet)"}${versions}`];
}

function cellsOf(row: Row): string[] {
  const { verdict, shoots, pools, marks } = row;
  const shoot = shoots.length > 1 ? counted(shoots.length, "shoot") : shoots.join();
  const names = someOf(poolNames(row), shoots.length > 1 ? 3 : pools.length);
  return [verdict, shoot, names, nodeCount(pools), marks.join(", ")].map(printable);
}

/** The shoots that share a row, in lines of at most 100 characters. */
function nameLines(row: Row): string[] {
  if (row.shoots.length === 1) return [];
  const { named, more } = shootsByNamespace(row);
  const parts = named.map(([namespace, names]) => `${namespace}: ${names.join(", ")}`);
  const text = [...parts, ...(more > 0 ? [`and ${more} more, which --all lists`] : [])].join("; ");
  return text.match(/\S.{0,99}(?= |$)|\S+/gs) ?? [];
}

/** The table of pools with their reasons, and the summary. */
export function forecastLines(report: Report, options: TextOptions = {}): string[] {
  const groups = rowGroups(report, options.all ?? false);
  const summary = [
    paint(summaryOf(report), bold, options),
    ...summaryNotes(report, options.all ?? false).map(printable),
  ];
  if (groups.length === 0) return summary;
  const heading = ["VERDICT", "SHOOT", "POOL", "NODES"];
  const cells = groups.flatMap(({ rows }) => rows.map(cellsOf));
  const widths = heading.map((title, column) =>
    cells.reduce((width, row) => Math.max(width, Math.min(row[column]?.length ?? 0, 60)), title.length),
  );
  const align = (row: readonly string[]): string =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd();
  const indent = " ".repeat("VERDICT  ".length);
  const body = groups.flatMap(({ rows, reasons, seedWide }) => {
    const pools = rows.flatMap((row) => row.pools);
    const details = [
      ...reasons.flatMap(reasonLines),
      ...(seedWide || pools.length > 1 ? [] : pools.flatMap(keyLines)),
      ...impactText(pools),
    ];
    if (rows.length > 1) details.unshift(`For all ${counted(pools.length, "pool")} above (${nodeCount(pools)} nodes):`);
    return [
      ...rows.flatMap((row) => [
        align(cellsOf(row)).replace(row.verdict, paint(row.verdict, colours[row.verdict], options)),
        ...nameLines(row).map((line) => `${indent}  ${printable(line)}`),
      ]),
      ...details.map((line) => indent + printable(line)),
    ];
  });
  return [paint(align(heading), bold, options), ...body, "", ...summary];
}

/** Nobody reviews more ids than this; the seed's one id is offered in their place. */
const maxIds = 20;

function unmatchedLines({ gate, newByFlag }: Report, all: boolean): string[] {
  const shoots = [
    ...new Set(gate.unapproved.filter((pool) => isUnmatched(pool) && !isOnOtherSeed(pool)).map(({ shoot }) => shoot)),
  ];
  if (shoots.length === 0) return [];
  const shown = all ? shoots : shoots.slice(0, maxIds);
  const declaration = (shoot: string): string => {
    if (shoot.startsWith("/"))
      return `# ${shoot.slice(1)} needs a namespace first: set metadata.namespace, or pass --namespace to forecast`;
    return newByFlag ? `--new ${shoot}` : `- ${approvalText(shoot)}`;
  };
  const how = newByFlag ? "pass" : "add to the list `new` beside its `manifests` in the landscape file";
  return [
    `No id approves a manifest without a live Shoot. Correct its namespace or the seed; if it is new, ${how}:`,
    ...shown.map((shoot) => `  ${printable(declaration(shoot))}`),
    ...(shown.length < shoots.length ? [`  # and ${shoots.length - shown.length} more, which --all lists`] : []),
  ];
}

/** What to add to approve the pending disruptions, and which approvals can go. Empty if there is neither. */
export function approvalLines(report: Report, { all = false }: TextOptions = {}): string[] {
  const { pending, linesToAdd, seedIds, usedUp, revived = [], openConsents = [] } = report.gate;
  const unapproved = report.gate.unapproved.filter((pool) => !isUnmatched(pool));
  const place = report.approvalsPlace ?? "rolls.approved in the landscape file";
  const list = (items: readonly string[]): string[] => items.map((item) => `  ${printable(item)}`);
  const seeds = list(seedIds.map(({ id, pools }) => `- ${approvalText(id)} # ${counted(pools, "pool")}`));
  const rules = [...groupBy(report.gate.allowed ?? [], ({ rule }) => rule)];
  const lines = [
    ...rules.map(
      ([rule, pools]) => `The standing approval ${printable(rule)} allows ${counted(pools.length, "pool")}.`,
    ),
    ...unmatchedLines(report, all),
  ];
  if (unapproved.length > 0) {
    const need = `${counted(unapproved.length, "pool")} need${unapproved.length === 1 ? "s" : ""} approval.`;
    const ids = new Set(unapproved.map(({ id }) => id)).size;
    if (ids > maxIds && !all) {
      lines.push(`${need} To approve exactly this set, add to ${place}:`, ...seeds);
      lines.push("For each pool's own id, run shootwright with --all.");
    } else {
      lines.push(`${need} Add to ${place}:`, ...list(linesToAdd.slice(0, ids)));
      if (ids > 3) lines.push("Or approve a seed's exact set at once:", ...seeds);
    }
  } else if (pending.length > 0 && !isShut(report.gate)) {
    lines.push(
      `Every disruption is approved${pending.some(({ underway }) => underway) ? ", or not caused by this change" : ""}.`,
    );
  }
  if (revived.length > 0) {
    const why = "This change undoes what these approvals were for, so they would serve a second time.";
    lines.push(`${why} Remove them first:`, ...list(revived));
  }
  if (openConsents.length > 0) {
    const items = openConsents.map(({ id, subject }) => `- ${approvalText(id)} # ${subject}`);
    lines.push(`To consent to the steps above, add to ${place}:`, ...list(items));
  }
  if (usedUp.length > 0 && !report.findings.some(isError)) {
    lines.push("These approvals match nothing any more, and can be removed:", ...list(usedUp));
  }
  return lines;
}

export function findingLines(findings: readonly Finding[], options: TextOptions = {}): string[] {
  return withFixOnce(findings).flatMap((finding) =>
    `${paint(`${finding.severity}:`, colours[finding.severity], options)} ${describeFinding(finding)}`.split("\n"),
  );
}

/** The table, the other sections and the notices. */
export function reportBlocks(report: Report, options: TextOptions): string[][] {
  const rest = (report.lines ?? []).flatMap((line) => line.split("\n")).map(printable);
  const others = shownFindings(report).filter((finding) => !isError(finding));
  const notices = findingLines(options.all ? others : foldNotices(others), options);
  return [forecastLines(report, options), rest, notices];
}

/** The whole report for a terminal, but for its errors, which belong on standard error. */
export function reportText(report: Report, options: TextOptions = {}): string {
  return paragraphs([...reportBlocks(report, options), approvalLines(report, options)]);
}
