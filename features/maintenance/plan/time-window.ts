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
  const first = { begin, end: end > begin ? end : end + DAY_MS };
  return daysLater(first, Math.ceil((time - lastStart(first)) / DAY_MS));
}

/** `HHMMSS+ZZZZ` as milliseconds after midnight in UTC. The offset is fixed, so there is no daylight saving. */
function timeOfDay(text: string | undefined): number | undefined {
  const iso = text?.replace(/^(\d\d)(\d\d)(\d\d)([+-]\d\d)(\d\d)$/, "1970-01-02T$1:$2:$3$4:$5");
  const time = iso === undefined || iso === text ? Number.NaN : Date.parse(iso);
  return Number.isNaN(time) ? undefined : time % DAY_MS;
}

/** RFC 3339 in UTC, to the second. */
export function instantText(time: number): string {
  return new Date(time).toISOString().replace(/\.\d+Z$/, "Z");
}

export function dayText(time: number): string {
  return instantText(time).slice(0, 10);
}
