import type { CloudProfileSpec, OfferedVersion } from "../../../objects/cloud-profile";
import { poolsOf, type Shoot } from "../../../objects/shoot";
import { imageVersions } from "../../forecast/plan/offered-versions";
import { autoUpdateOf, maintain, type Rules, type Run } from "./maintain";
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
    const change = run.shoot === before ? nextStageChange(heededVersions(run, rules.profile), at) : at + DAY_MS;
    const alike = Math.ceil((change - at) / DAY_MS);
    const days = Math.min(alike, Math.ceil((until - window.begin) / DAY_MS));
    yield { window, before, run, days };
    [before, window] = [run.shoot, daysLater(window, days)];
  }
}

function nextStageChange(versions: readonly OfferedVersion[], after: number): number {
  return Math.min(...versions.flatMap(datesOf).filter((time) => time > after));
}

/** The versions whose stage can change what a run does. Without auto-update, a quiet shoot heeds only its own. */
function heededVersions({ shoot, steps }: Run, profile: CloudProfileSpec): OfferedVersion[] {
  const autoUpdate = autoUpdateOf(shoot);
  const heeded = (offered: OfferedVersion[], auto: boolean, own: (string | undefined)[]): OfferedVersion[] =>
    auto || steps.length > 0 ? offered : offered.filter(({ version }) => own.includes(version));
  const pools = poolsOf(shoot);
  const releases = [shoot.spec, ...pools].map(({ kubernetes }) => kubernetes?.version);
  return [
    ...heeded(profile.kubernetes?.versions ?? [], autoUpdate.kubernetes, releases),
    ...pools.flatMap(({ machine: { image } }) =>
      heeded(imageVersions(profile, image?.name), autoUpdate.image, [image?.version]),
    ),
  ];
}

function datesOf({ expirationDate, lifecycle = [] }: OfferedVersion): number[] {
  return [expirationDate, ...lifecycle.map(({ startTime }) => startTime)].flatMap((text) =>
    text ? Date.parse(text) : [],
  );
}
