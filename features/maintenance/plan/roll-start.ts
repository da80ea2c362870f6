import { isDisruptive, type PoolForecast, type Sides } from "../../forecast/plan/forecast";
import { operationsOf } from "../../forecast/plan/operations";
import { instantText, windowAt, withKeptWindow } from "./time-window";

/** The values of `gardener.cloud/operation` that start a reconcile, and so release what a Shoot confines. */
const RECONCILES = /^(reconcile|retry|maintain|rollout-workers|force-in-place-update|rotate-.*)$/;

/** The beginning of the maintenance window that a pool's disruption waits for. Null if it starts at once, or has. */
export function rollStart({ verdict, reasons, sides, underway }: PoolForecast, now: Date): string | null {
  if (!isDisruptive(verdict) || underway || reasons.some(({ cause }) => cause === "shoot-deleted")) return null;
  // Where a pool is also disrupted at once, the dated reasons come last.
  if (reasons[0]?.date) return reasons[0].date;
  if (!sides || !waitsForWindow(sides, reasons)) return null;
  const window = windowAt(withKeptWindow(sides).next, now.getTime());
  return window ? instantText(window.begin) : null;
}

function waitsForWindow({ stored, next }: Sides, reasons: PoolForecast["reasons"]): boolean {
  const operations = operationsOf(next);
  const atOnce = operations.filter(({ annotation }) => annotation === "gardener.cloud/operation");
  if (!stored || atOnce.some(({ name }) => RECONCILES.test(name))) return false;
  const onlyOperation = reasons.every(({ cause }) => cause === "rotation" || cause === "operation");
  if (onlyOperation && operations.length > atOnce.length) return true;
  const hibernates = [stored, next].map(({ spec }) => spec.hibernation?.enabled === true);
  return next.spec.maintenance?.confineSpecUpdateRollout === true && hibernates[0] === hibernates[1];
}
