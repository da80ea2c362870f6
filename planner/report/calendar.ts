import type { Reason } from "../../features/forecast/plan/forecast";
import {
  type Day,
  daysOf,
  nodesOf,
  rollingWindows,
  shootCount,
  totalNodes,
} from "../../features/maintenance/plan/calendar";
import { instantText } from "../../features/maintenance/plan/time-window";
import {
  disruptedPools,
  type MaintenanceForecast,
  type MaintenanceWindow,
  type When,
} from "../../features/maintenance/plan/windows";
import { counted } from "../../features/shared/plan/counted";
import { someOf } from "../../features/shared/plan/some-of";
import { isError } from "../../findings/finding";
import { printable } from "../../findings/plain-text";
import { groupBy } from "../../input/group-by";
import { foldNotices } from "./fold-notices";
import { code, findingItems, fit, prose, tableRow } from "./markdown-text";
import { jsonText } from "./report";
import { findingLines, type TextOptions } from "./text";
import { paragraphs } from "./wording";

/** Everything that `shootwright maintenance` prints, in any format. */
export interface Calendar extends MaintenanceForecast {
  readonly when: When;
  /** How many were looked at. */
  readonly shoots: number;
  /** The further shoots that a filter has left out. */
  readonly hidden?: ReadonlySet<string> | undefined;
}

const BAR_WIDTH = 20;
/** The shoots that a day names under each cause, without `--all`. */
const NAMED = 3;

export function calendarJson({ windows, findings }: Calendar): string {
  return jsonText({ windows, findings });
}

/** A reason without its pool, so that equal ones of many pools read the same. */
export function causeText({ cause, field, before, after, note }: Reason): string {
  if (cause === "maintenance" && note) return note;
  if (cause === "rotation") return "A waiting credentials rotation starts.";
  if (cause === "operation") return `The waiting operation ${after} starts.`;
  const within = field.replace(/^spec\.provider\.workers\[[^\]]*\]\./, "");
  return `A held change is released: ${within} from ${before ?? "unset"} to ${after ?? "unset"}.`;
}

/** The day's causes, each with its shoots, the widest first. */
function causesOf({ windows }: Day, all: boolean): { cause: string; shoots: string }[] {
  const pairs = windows.flatMap((window) => {
    const pools = disruptedPools(window);
    const causes = groupBy(
      pools.flatMap(({ pool, reasons }) => reasons.map((reason) => ({ pool, cause: causeText(reason) }))),
      ({ cause }) => cause,
    );
    return [...causes].map(([cause, ofCause]) => ({
      cause,
      label: labelOf(window, all ? ofCause.map(({ pool }) => pool) : []),
    }));
  });
  return [...groupBy(pairs, ({ cause }) => cause)]
    .sort(([, left], [, right]) => right.length - left.length)
    .map(([cause, group]) => {
      const labels = group.map(({ label }) => label);
      return { cause, shoots: someOf(labels, all ? labels.length : NAMED) };
    });
}

function labelOf(window: MaintenanceWindow, pools: readonly string[]): string {
  const details =
    pools.length > 0 ? [`${window.begin.slice(11, 16)} UTC`, pools.join(" "), counted(nodesOf(window), "node")] : [];
  const notes = [...details, ...(window.hibernated ? ["hibernated"] : [])];
  return notes.length > 0 ? `${window.shoot} (${notes.join("; ")})` : window.shoot;
}

function dayCells(day: Day, days: readonly Day[]): [day: string, shoots: string, nodes: string, bar: string] {
  const most = Math.max(1, ...days.map(({ nodes }) => nodes));
  const weekday = new Date(day.day).toUTCString().slice(0, 3);
  return [
    `${day.day} ${weekday}`,
    `${shootCount(day.windows)}`,
    `${day.nodes}`,
    "█".repeat(Math.ceil((day.nodes / most) * BAR_WIDTH)),
  ];
}

function summaryOf({ when, windows, findings, shoots, hidden }: Calendar): string {
  const errors = findings.filter(isError).length;
  if (errors > 0 && shoots === 0) return `No forecast: ${counted(errors, "error")}.`;
  const filter = hidden?.size ? [`The filter hides ${counted(hidden.size, "shoot")}, which --check covers too.`] : [];
  if (shoots === 0)
    return filter[0] ?? "No live shoot is forecast. The nodes of one with owner: stack do not follow maintenance.";
  const time =
    "at" in when ? `At ${instantText(when.at)}` : `From ${instantText(when.from)} to ${instantText(when.until)}`;
  const rolling = rollingWindows(windows);
  const inState = (state: string): number => shootCount(windows.filter((window) => window.state === state));
  const unknown = inState("Unknown");
  const outcome =
    rolling.length > 0
      ? `maintenance takes ${counted(totalNodes(rolling), "node")} in ${shootCount(rolling)} of ${counted(shoots, "shoot")}`
      : `maintenance replaces and drains no node in ${counted(shoots - unknown, "shoot")}`;
  return [
    ...(unknown < shoots ? [`${time}, ${outcome}.`] : []),
    ...(inState("Failed") > 0 ? [`It fails for ${counted(inState("Failed"), "shoot")}.`] : []),
    ...(unknown > 0 ? [`Maintenance is not known for ${counted(unknown, "shoot")}.`] : []),
    ...(errors > 0 ? [`This may be incomplete: ${counted(errors, "error")}.`] : []),
    ...filter,
  ].join(" ");
}

export function calendarText(calendar: Calendar, options: TextOptions = {}): string {
  const days = daysOf(calendar.windows);
  const align = ([day = "", shoots = "", nodes = "", bar = ""]: readonly string[]): string =>
    `${day.padEnd(14)}  ${shoots.padStart(6)}  ${nodes.padStart(6)}  ${bar}`.trimEnd();
  const rows = days.flatMap((day) => [
    align(dayCells(day, days)),
    ...causesOf(day, options.all ?? false).flatMap(({ cause, shoots }) => [
      `  ${printable(cause)}`,
      `    ${printable(shoots)}`,
    ]),
  ]);
  const notices = calendar.findings.filter((finding) => !isError(finding));
  return paragraphs([
    rows.length > 0 ? [align(["DAY (UTC)", "SHOOTS", "NODES"]), ...rows] : [],
    [summaryOf(calendar)],
    findingLines(options.all ? notices : foldNotices(notices), options),
  ]);
}

export function calendarMarkdown(calendar: Calendar, { all = false }: TextOptions = {}): string {
  const days = daysOf(calendar.windows);
  const rows = days.map((day) =>
    tableRow([
      ...dayCells(day, days),
      causesOf(day, all)
        .map(({ cause, shoots }) => `${prose(cause)} ${code(shoots)}`)
        .join("<br>"),
    ]),
  );
  const rest = (count: number): string => `| ... | | | | ${counted(count, "more day")}; see \`--output json\` |`;
  return paragraphs([
    ["### Maintenance calendar"],
    [`**${summaryOf(calendar)}**`],
    rows.length > 0
      ? ["| Day (UTC) | Shoots | Nodes | | Cause |", "|---|--:|--:|---|---|", ...fit(rows, 48_000, rest)]
      : [],
    findingItems(calendar.findings),
  ]);
}
