import { timeOfDay, windowLength } from "../../../gardener/daily-window";
import type { Shoot } from "../../../objects/shoot";

export const DAY_MS = 86_400_000;
/** The controller starts no maintenance in a window's last quarter of an hour. */
const UNUSED_MS = 15 * 60_000;

/** One occurrence of a Shoot's daily window, in milliseconds since 1970. */
export interface Window {
  readonly begin: number;
  readonly end: number;
}

/** The last instant at which the controller may still pick the Shoot up in this window. */
export function lastStart({ begin, end }: Window): number {
  return Math.max(begin, end - UNUSED_MS);
}

export function daysLater({ begin, end }: Window, days: number): Window {
  return { begin: begin + days * DAY_MS, end: end + days * DAY_MS };
}

/** The first window in which maintenance can start at `time` or later. Undefined if the Shoot names none. */
export function windowAt(shoot: Shoot, time: number): Window | undefined {
  const { begin: opens, end: closes } = shoot.spec.maintenance?.timeWindow ?? {};
  const [begin, end] = [timeOfDay(opens), timeOfDay(closes)];
  if (begin === undefined || end === undefined) return undefined;
  const first = { begin, end: begin + windowLength(begin, end) };
  return daysLater(first, Math.ceil((time - lastStart(first)) / DAY_MS));
}

/**
 * The garden gives every Shoot a window. Where an apply leaves none, the stored one either stays or gives way to a random
 * one, for which it is as good a guess as any.
 */
export function withKeptWindow<T extends { readonly stored: Shoot | undefined; readonly next: Shoot }>(sides: T): T {
  const timeWindow = sides.stored?.spec.maintenance?.timeWindow;
  return sides.next.spec.maintenance?.timeWindow || !timeWindow
    ? sides
    : { ...sides, next: withWindow(sides.next, timeWindow) };
}

export function withWindow(shoot: Shoot, timeWindow: NonNullable<Shoot["spec"]["maintenance"]>["timeWindow"]): Shoot {
  return { ...shoot, spec: { ...shoot.spec, maintenance: { ...shoot.spec.maintenance, timeWindow } } };
}

/** RFC 3339 in UTC, to the second. */
export function instantText(time: number): string {
  return new Date(time).toISOString().replace(/\.\d+Z$/, "Z");
}

export function dayText(time: number): string {
  return instantText(time).slice(0, 10);
}
