import { type Finding, info } from "../../../findings/finding";
import { sortedJson } from "../../../gardener/json-text";
import type { Shoot } from "../../../objects/shoot";
import { type Forecast, isDisruptive, type PoolForecast, type ShootSummary } from "../../forecast/plan/forecast";
import { forecastAdmitted } from "../../forecast/plan/forecast-shoot";
import type { AdmittedChange } from "../../forecast/plan/inputs";
import { operationsOf } from "../../forecast/plan/operations";
import { shootName } from "../../forecast/plan/pool-view";
import { maintain, type Run, WAITING_OPERATION, withoutOperation } from "./maintain";
import { type Doubt, isDoubt, rulesFor } from "./rules";
import { doubtReason, stepsOf, withStepReasons } from "./run-forecast";
import { windowAt } from "./time-window";
import { troubleWarnings, unknownWarning } from "./troubles";

/** The field by which the manifest starts maintenance at once, if it does. */
export function immediateTrigger({ stored, next, manifest, target }: AdmittedChange): string | undefined {
  if (!manifest) return undefined;
  const asked = operationsOf(manifest.shoot).find(({ name }) => name === "maintain");
  if (asked && asked.annotation !== WAITING_OPERATION) return `metadata.annotations[${asked.annotation}]`;
  const [old, given] = [stored, next].map(({ spec }) => spec.maintenance?.timeWindow);
  const now = target.now.getTime();
  const isOpen = (windowAt(next, now)?.begin ?? Number.POSITIVE_INFINITY) <= now;
  // A stored Shoot always has a window, so without one it is not known whether this is an edit.
  return old && isOpen && sortedJson(old) !== sortedJson(given) ? "spec.maintenance.timeWindow" : undefined;
}

interface MaintainedNow extends Pick<Forecast, "pools" | "findings"> {
  /** These two only if the run changes the Shoot. */
  readonly next?: Shoot;
  readonly summary?: ShootSummary | undefined;
}

/** The shoot's pools once the maintenance that its manifest starts has run. `pools` is the forecast without it. */
export function maintainedNow(change: AdmittedChange, field: string, pools: readonly PoolForecast[]): MaintainedNow {
  const { live, target } = change;
  const next = withWaiting(change);
  const shoot = shootName(next);
  const rules = rulesFor(next, change, "after");
  if (isDoubt(rules)) {
    return { pools: pools.map((pool) => doubted(pool, field, rules)), findings: [unknownWarning(shoot, rules)] };
  }
  const run = maintain(next, rules, target.now);
  const window = { begin: target.now.getTime(), end: target.now.getTime() };
  const findings = [startNotice(shoot, field), ...troubleWarnings([{ window, before: next, run, days: 1 }])];
  if (run.shoot === next) return { pools, findings };
  // An operation that waited for a later window is this change's doing now, and not under way.
  const unasked = { ...live, shoot: withoutOperation(live.shoot, WAITING_OPERATION) };
  const result = forecastAdmitted(unasked, withReleased(run), target);
  const judged = result.pools.map((pool) => {
    const touched = run.released.length > 0 || stepsOf(pool.pool, next, run).length > 0;
    return touched ? withStepReasons(pool, next, run) : (pools.find((it) => it.pool === pool.pool) ?? pool);
  });
  return { pools: judged, next: run.shoot, summary: result.shoots[0], findings };
}

/** A waiting operation outlasts the apply, unless the previous manifest set it. */
function withWaiting({ stored, next, previous }: AdmittedChange): Shoot {
  const waiting = stored.metadata.annotations?.[WAITING_OPERATION];
  if (waiting === undefined || previous?.metadata.annotations?.[WAITING_OPERATION] !== undefined) return next;
  const annotations = { [WAITING_OPERATION]: waiting, ...next.metadata.annotations };
  return { ...next, metadata: { ...next.metadata, annotations } };
}

/** The Shoot as the run writes it: a waiting operation has become one for gardenlet. */
export function withReleased({ shoot, released }: Run): Shoot {
  if (released.length === 0) return shoot;
  const operations = released.map(({ name, pools }) => (pools.length > 0 ? `${name}=${pools.join()}` : name));
  const annotations = { ...shoot.metadata.annotations, "gardener.cloud/operation": operations.join(";") };
  return { ...shoot, metadata: { ...shoot.metadata, annotations } };
}

function startNotice(shoot: string, field: string): Finding {
  const message = `${field} starts its maintenance at once, and the verdicts include the result`;
  const fix = field.startsWith("metadata")
    ? "Remove the annotation from the manifest afterwards, or every apply starts maintenance again."
    : "To wait for the next day, apply this outside the new window.";
  return info("maintenance-starts", shoot, message, fix);
}

function doubted(pool: PoolForecast, field: string, { message }: Doubt): PoolForecast {
  const note = `This starts maintenance at once, and ${message}.`;
  const verdict = isDisruptive(pool.verdict) ? pool.verdict : "unknown";
  return { ...pool, verdict, underway: false, reasons: [...pool.reasons, doubtReason(note, field)] };
}
