import { readFailure } from "../cluster/read-failure";
import { shootName } from "../features/forecast/plan/pool-view";
import { busyNights } from "../features/maintenance/plan/calendar";
import { TROUBLES } from "../features/maintenance/plan/troubles";
import { disruptedPools, forecastMaintenance, type When } from "../features/maintenance/plan/windows";
import { distinct, isError } from "../findings/finding";
import { type Calendar, calendarJson, calendarMarkdown, calendarText } from "../planner/report/calendar";
import { filtered, type ShootFilter, shownFindings, shownOf } from "../planner/report/filter";
import { exitStatus, failedReport, type Report } from "../planner/report/report";
import { printFindings } from "./print-report";
import type { Terminal } from "./terminal";

export interface CalendarOptions extends ShootFilter {
  readonly output: "table" | "json" | "markdown" | "ics";
  readonly all?: boolean;
  readonly check?: boolean;
}

/** Its library is loaded only for this format. */
function calendarIcs(calendar: Calendar): string {
  const ics: typeof import("../planner/report/calendar-ics") = require("../planner/report/calendar-ics");
  return ics.calendarIcs(calendar, new Date());
}

/** Plays the windows of the shoots that the forecast has admitted, prints them, and gives the exit status. */
export async function printMaintenance(
  work: Promise<Report>,
  when: When,
  { output, all, check, ...filter }: CalendarOptions,
  terminal: Terminal,
): Promise<number> {
  const report: Report = await work.catch((error) => failedReport(readFailure(error, "live state")));
  const { changes = [] } = report;
  const { windows, findings: own } = forecastMaintenance(changes, when);
  const nights = "at" in when ? [] : busyNights(windows, changes.length);
  // The gate's own look ahead has no end, and would speak of days beyond this span.
  const ofForecast = report.findings.filter(({ code }) => !TROUBLES.has(code));
  const view = filtered({ ...report, findings: distinct([...ofForecast, ...nights, ...own]) }, filter);
  const findings = shownFindings(view);
  const errors = findings.filter(isError);
  const render = { table: calendarText, json: calendarJson, markdown: calendarMarkdown, ics: calendarIcs }[output];
  const shown = shownOf(
    changes.map(({ stored }) => ({ shoot: shootName(stored) })),
    view,
  );
  const calendar = { when, windows: shownOf(windows, view), findings, shoots: shown.length, hidden: view.hidden };
  // A subscribed calendar that came out empty would delete its events.
  if (output !== "ics" || errors.length === 0) {
    terminal.stdout(render(calendar, { all, colour: terminal.colour.stdout }));
  }
  printFindings(output === "ics" ? findings : errors, terminal);
  if (errors.length > 0) return exitStatus.failure;
  return check && windows.some((window) => disruptedPools(window).length > 0)
    ? exitStatus.unapproved
    : exitStatus.success;
}
