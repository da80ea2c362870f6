import { ICalCalendar, ICalEventTransparency } from "ical-generator";
import { nodesOf } from "../../features/maintenance/plan/calendar";
import { disruptedPools, type MaintenanceWindow } from "../../features/maintenance/plan/windows";
import { counted } from "../../features/shared/plan/counted";
import { printable } from "../../findings/plain-text";
import { sha256 } from "../../gardener/hash";
import { type Calendar, causeText } from "./calendar";

/** An event for each window that takes nodes, and one for the first of each shoot's failures in a row. */
export function calendarIcs({ windows }: Calendar, now: Date): string {
  const calendar = new ICalCalendar({
    name: "Gardener maintenance",
    prodId: { company: "Shootwright", product: "maintenance" },
  });
  const states = new Map<string, string>();
  for (const window of windows) {
    const { shoot, begin, end, state } = window;
    const beginsToFail = state === "Failed" && states.get(shoot) !== state;
    states.set(shoot, state);
    const pools = disruptedPools(window);
    if (pools.length === 0 && !beginsToFail) continue;
    const lines = pools.map(({ pool, verdict, reasons }) => `${pool}: ${verdict}. ${reasons.map(causeText).join(" ")}`);
    calendar.createEvent({
      // The same for as long as the shoot has a window that day, so that a client updates the event and adds no second.
      id: `${sha256(`${shoot} ${begin.slice(0, 10)}`).slice(0, 32)}@shootwright`,
      stamp: now,
      start: new Date(begin),
      end: new Date(end),
      summary: printable(`${shoot}: ${titleOf(window)}`),
      description: lines.map(printable).join("\n") || "shootwright maintenance gives the cause.",
      transparency: ICalEventTransparency.TRANSPARENT,
    });
  }
  return `${calendar.toString()}\r\n`;
}

function titleOf(window: MaintenanceWindow): string {
  if (window.state === "Unknown") return "maintenance is not known";
  if (disruptedPools(window).length === 0) return "maintenance begins to fail";
  const outcome = window.hibernated ? "updates the hibernated shoot" : `takes ${counted(nodesOf(window), "node")}`;
  return `maintenance ${outcome}${window.state === "Failed" ? ", and fails in part" : ""}`;
}
