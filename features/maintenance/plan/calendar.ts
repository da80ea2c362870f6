import { type Finding, warning } from "../../../findings/finding";
import { groupBy } from "../../../input/group-by";
import { nodesHit } from "../../forecast/plan/impact";
import { counted } from "../../shared/plan/counted";
import { DAY_MS } from "./time-window";
import { disruptedPools, type MaintenanceWindow } from "./windows";

/** The windows that begin on one day, in UTC, and take nodes. */
export interface Day {
  readonly day: string;
  readonly windows: readonly MaintenanceWindow[];
  readonly nodes: number;
}

export function nodesOf(window: MaintenanceWindow): number {
  return nodesHit(disruptedPools(window));
}

export function totalNodes(windows: readonly MaintenanceWindow[]): number {
  return windows.reduce((sum, window) => sum + nodesOf(window), 0);
}

export function shootCount(windows: readonly MaintenanceWindow[]): number {
  return new Set(windows.map(({ shoot }) => shoot)).size;
}

export function rollingWindows(windows: readonly MaintenanceWindow[]): MaintenanceWindow[] {
  return windows.filter((window) => window.state !== "Unknown" && disruptedPools(window).length > 0);
}

export function daysOf(windows: readonly MaintenanceWindow[]): Day[] {
  const days = groupBy(rollingWindows(windows), ({ begin }) => begin.slice(0, 10));
  return [...days].map(([day, ofDay]) => ({ day, windows: ofDay, nodes: totalNodes(ofDay) }));
}

/** A night is busy from this share of the fleet's shoots, and this many of them. */
const BUSY = { share: 1 / 4, shoots: 5, lengthMs: DAY_MS / 2 };

/** Warns of each twelve hours in which much of the fleet rolls. A night need not keep to one day in UTC. */
export function busyNights(windows: readonly MaintenanceWindow[], fleet: number): Finding[] {
  const awake = rollingWindows(windows).filter(({ hibernated }) => !hibernated);
  const starts = awake.map(({ begin }) => Date.parse(begin));
  const findings: Finding[] = [];
  for (let [first, end] = [0, 0]; first < awake.length; first++) {
    while ((starts[end] ?? Number.POSITIVE_INFINITY) < (starts[first] ?? 0) + BUSY.lengthMs) end++;
    if (end - first < Math.max(BUSY.shoots, fleet * BUSY.share)) continue;
    const night = awake.slice(first, end);
    const begin = night[0]?.begin ?? "";
    const message = `${shootCount(night)} of ${fleet} shoots roll within twelve hours of ${begin.slice(11, 16)} UTC, with ${counted(totalNodes(night), "node")}`;
    const fix =
      "Check the cloud quota, or spread the load: upgrade some shoots by hand before, or give them later dates in a NamespacedCloudProfile.";
    findings.push(warning("busy-night", begin.slice(0, 10), message, fix));
    first = end - 1;
  }
  return findings;
}
