import type { Finding } from "../../../findings/finding";
import { poolsOf, type Shoot } from "../../../objects/shoot";
import {
  type Change,
  type Impact,
  isDisruptive,
  type PoolForecast,
  type Reason,
  type Verdict,
} from "../../forecast/plan/forecast";
import { forecastAdmitted } from "../../forecast/plan/forecast-shoot";
import type { AdmittedChange } from "../../forecast/plan/inputs";
import { shootName } from "../../forecast/plan/pool-view";
import { hasFailed, maintain, type Rules } from "./maintain";
import { comingPins } from "./pins";
import { type Played, play, type Span } from "./play";
import { type Doubt, isDoubt, NO_WINDOW, rulesFor } from "./rules";
import { doubtReason, forecastRun, versionsOf, withStepReasons } from "./run-forecast";
import { immediateTrigger, withReleased } from "./start-now";
import { daysLater, instantText, type Window, windowAt, withKeptWindow } from "./time-window";
import { troubleWarnings, unknownWarning } from "./troubles";

export interface WindowPool {
  readonly pool: string;
  readonly verdict: Verdict;
  readonly reasons: readonly Reason[];
  readonly imageVersion: Change<string>;
  /** The effective one. */
  readonly kubernetesVersion: Change<string>;
  readonly nodes: PoolForecast["nodes"];
  readonly impact?: Impact | undefined;
}

/** An entry of `windows` in the JSON output. */
export interface MaintenanceWindow {
  readonly shoot: string;
  readonly begin: string;
  readonly end: string;
  /** The first two are the controller's own. A Shoot that is being deleted is `Skipped`. */
  readonly state: "Succeeded" | "Failed" | "Unknown" | "Skipped";
  readonly kubernetesVersion: Change<string>;
  readonly pools: readonly WindowPool[];
  readonly hibernated: boolean;
}

export interface MaintenanceForecast {
  /** By time, and then by shoot. */
  readonly windows: readonly MaintenanceWindow[];
  readonly findings: readonly Finding[];
}

/** One run of each shoot at an instant, or every window of a span. */
export type When = { readonly at: number } | Span;

/** For an instant every shoot is listed, and for a span the windows that change something, fail or are not known. */
export function forecastMaintenance(changes: readonly AdmittedChange[], when: When): MaintenanceForecast {
  const all = changes.map((change) => ofShoot(withKeptWindow(change), when));
  const order = (left: MaintenanceWindow, right: MaintenanceWindow): number =>
    left.begin === right.begin ? 0 : left.begin < right.begin ? -1 : 1;
  return {
    windows: all.flatMap(({ windows }) => windows).sort(order),
    findings: all.flatMap(({ findings }) => findings),
  };
}

function ofShoot(change: AdmittedChange, when: When): MaintenanceForecast {
  const { next } = change;
  if (next.metadata.deletionTimestamp) {
    return { windows: "at" in when ? [untold(next, when, undefined)] : [], findings: [] };
  }
  const rules = "at" in when || windowAt(next, when.from) ? rulesFor(next, change, "after") : NO_WINDOW;
  if (isDoubt(rules))
    return { windows: [untold(next, when, rules)], findings: [unknownWarning(shootName(next), rules)] };
  const played = playedIn(change, rules, when);
  const windows = played.flatMap((each, index) => {
    const { before, run, window, days } = each;
    const held = index === 0 ? heldPools(change, each) : undefined;
    const failed = hasFailed(run);
    if (!("at" in when) && run.shoot === before && !failed && !held) return [];
    const entry = windowOf(each, held ?? forecastRun(before, run, change.live, rules));
    // A failure comes back each day; a held edit is released once.
    const again = held && failed ? windowOf(each, forecastRun(before, run, change.live, rules)) : entry;
    const repeats = Array.from({ length: failed ? days - 1 : 0 }, (_, day) => daysLater(window, day + 1));
    return [entry, ...repeats.map((later) => ({ ...again, ...timesOf(later) }))];
  });
  return { windows, findings: [...troubleWarnings(played), ...comingPins(change, played, rules)] };
}

function playedIn(change: AdmittedChange, rules: Rules, when: When): Played[] {
  const { next } = change;
  const once = (at: number): Played => ({
    window: { begin: at, end: at },
    before: next,
    run: maintain(next, rules, new Date(at)),
    days: 1,
  });
  if ("at" in when) return [once(when.at)];
  if (immediateTrigger(change) === undefined) return [...play(next, rules, when)];
  const first = once(when.from);
  return [first, ...play(first.run.shoot, rules, when)];
}

/** Under confinement the first run also releases all that the nodes have not received. Undefined if there is nothing. */
function heldPools({ live, next, target }: AdmittedChange, { before, run }: Played): PoolForecast[] | undefined {
  if (!next.spec.maintenance?.confineSpecUpdateRollout || run.refused.length > 0) return undefined;
  const { pools } = forecastAdmitted(live, withReleased(run), target);
  // A reconcile that is running has been released already.
  const isRunning = ["Processing", "Error"].includes(live.shoot.status?.lastOperation?.state ?? "");
  if (!pools.some(({ verdict, underway }) => verdict !== "none" && !(underway && isRunning))) return undefined;
  return pools.map((pool) => withStepReasons(pool, before, run));
}

function timesOf({ begin, end }: Window): Pick<MaintenanceWindow, "begin" | "end"> {
  return { begin: instantText(begin), end: instantText(end) };
}

function windowOf({ window, before, run }: Played, pools: readonly PoolForecast[]): MaintenanceWindow {
  return {
    shoot: shootName(before),
    ...timesOf(window),
    state: hasFailed(run) ? "Failed" : "Succeeded",
    kubernetesVersion: {
      before: before.spec.kubernetes?.version ?? null,
      after: run.shoot.spec.kubernetes?.version ?? null,
    },
    pools: pools.map(({ pool, verdict, reasons, nodes, impact }) => {
      const [old, next] = [versionsOf(before, pool), versionsOf(run.shoot, pool)];
      return {
        pool,
        verdict,
        reasons,
        imageVersion: { before: old.image, after: next.image },
        kubernetesVersion: { before: old.kubernetes, after: next.kubernetes },
        nodes,
        impact,
      };
    }),
    hibernated: before.status?.hibernated === true,
  };
}

/** The entry of a shoot that is not maintained, or whose maintenance is in doubt. */
function untold(shoot: Shoot, when: When, doubt: Doubt | undefined): MaintenanceWindow {
  const whole = "at" in when ? { begin: when.at, end: when.at } : { begin: when.from, end: when.until };
  const window = ("at" in when ? undefined : windowAt(shoot, when.from)) ?? whole;
  const kept = (before: string | null | undefined): Change<string> => ({
    before: before ?? null,
    after: doubt ? null : (before ?? null),
  });
  const reasons = doubt ? [doubtReason(`Not forecast: ${doubt.message}.`)] : [];
  return {
    shoot: shootName(shoot),
    ...timesOf(window),
    state: doubt ? "Unknown" : "Skipped",
    kubernetesVersion: kept(shoot.spec.kubernetes?.version),
    pools: poolsOf(shoot).map(({ name, minimum = 0, maximum = 0 }) => ({
      pool: name,
      verdict: doubt ? "unknown" : "none",
      reasons,
      imageVersion: kept(versionsOf(shoot, name).image),
      kubernetesVersion: kept(versionsOf(shoot, name).kubernetes),
      nodes: { current: null, minimum, maximum },
    })),
    hibernated: shoot.status?.hibernated === true,
  };
}

export function disruptedPools({ pools }: MaintenanceWindow): WindowPool[] {
  return pools.filter(({ verdict }) => isDisruptive(verdict));
}
