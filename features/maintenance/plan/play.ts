import type { CloudProfileSpec, OfferedVersion } from "../../../objects/cloud-profile";
import type { Shoot } from "../../../objects/shoot";
import { maintain, type Rules, type Run } from "./maintain";
import { DAY_MS, daysLater, lastStart, type Window, windowAt } from "./time-window";

/** In milliseconds since 1970. `until` may be infinite: versions only rise, and a profile has a last date. */
export interface Span {
  readonly from: number;
  readonly until: number;
}

export interface Played {
  readonly window: Window;
  readonly before: Shoot;
  readonly run: Run;
  /** How many windows in a row go exactly so. More than one only if the run changes nothing. */
  readonly days: number;
}

/** The first window of the span that the controller has not used yet. */
export function nextWindow(shoot: Shoot, from: number): Window | undefined {
  const window = windowAt(shoot, from);
  const last = Date.parse(shoot.status?.lastMaintenance?.triggeredTime ?? "");
  return window && last >= window.begin && last <= window.end ? daysLater(window, 1) : window;
}

/**
 * Each window of the span on the result of the last. A run is judged at its window's last start, so a version that
 * expires inside a window goes on the earlier of its two possible days.
 */
export function* play(start: Shoot, rules: Rules, { from, until }: Span): Iterable<Played> {
  let [before, window] = [start, nextWindow(start, from)];
  while (window && window.begin < until) {
    const at = lastStart(window);
    const run = maintain(before, rules, new Date(at));
    // Until some version enters another stage, an idle run is followed by its like.
    const alike = run.shoot === before ? Math.ceil((nextStageChange(rules.profile, at) - at) / DAY_MS) : 1;
    const days = Math.min(alike, Math.ceil((until - window.begin) / DAY_MS));
    yield { window, before, run, days };
    [before, window] = [run.shoot, daysLater(window, days)];
  }
}

const stageChanges = new WeakMap<CloudProfileSpec, readonly number[]>();

function nextStageChange(profile: CloudProfileSpec, after: number): number {
  let times = stageChanges.get(profile);
  if (!times) {
    const lists = [profile.kubernetes, ...(profile.machineImages ?? [])];
    times = lists.flatMap((list) => list?.versions?.flatMap(datesOf) ?? []).sort((left, right) => left - right);
    stageChanges.set(profile, times);
  }
  return times.find((time) => time > after) ?? Number.POSITIVE_INFINITY;
}

function datesOf({ expirationDate, lifecycle = [] }: OfferedVersion): number[] {
  return [expirationDate, ...lifecycle.map(({ startTime }) => startTime)].flatMap((text) =>
    text ? Date.parse(text) : [],
  );
}
