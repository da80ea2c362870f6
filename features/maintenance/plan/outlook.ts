import type { AdmittedChange } from "../../forecast/plan/inputs";
import { counted } from "../../shared/plan/counted";
import { rollingWindows, shootCount, totalNodes } from "./calendar";
import { DAY_MS } from "./time-window";
import { disruptedPools, forecastMaintenance } from "./windows";

/** One line on the rolls of the next seven days, or none if maintenance is quiet. */
export function weekAhead(changes: readonly AdmittedChange[], now: Date): string[] {
  const from = now.getTime();
  // The findings are not shown, and to find each one's line would take longer than all the rest.
  const unlocated = changes.map((it) => ({ ...it, manifest: it.manifest && { ...it.manifest, locate: undefined } }));
  const windows = rollingWindows(forecastMaintenance(unlocated, { from, until: from + 7 * DAY_MS }).windows);
  const [first] = windows;
  if (!first) return [];
  const pools = new Set(
    windows.flatMap((window) => disruptedPools(window).map(({ pool }) => `${window.shoot}/${pool}`)),
  );
  const size = `${counted(pools.size, "pool")} in ${counted(shootCount(windows), "shoot")} (${counted(totalNodes(windows), "node")})`;
  return [
    `Maintenance rolls ${size} in the next seven days, from ${first.begin.slice(0, 10)}. See shootwright maintenance --until 7d.`,
  ];
}
