import { effectiveKubernetesVersion, poolsOf, type Shoot } from "../../../objects/shoot";
import { isDisruptive, type PoolForecast, type Reason } from "../../forecast/plan/forecast";
import { forecastSettled } from "../../forecast/plan/forecast-settled";
import type { LiveShoot } from "../../forecast/plan/inputs";
import { poolField } from "../../forecast/plan/pool-view";
import type { Rules, Run, Step } from "./maintain";

/** What one run does to the pools of a shoot whose nodes match the Shoot from before it. */
export function forecastRun(before: Shoot, run: Run, live: LiveShoot, { behaviour }: Rules): PoolForecast[] {
  const pools = forecastSettled({ ...live, shoot: before }, run.shoot, run.released, behaviour);
  return pools.map((pool) => withStepReasons(pool, before, run));
}

/** The forecast calls a raised version an edit. Here it is maintenance's, with the rule that raised it. */
export function withStepReasons(forecast: PoolForecast, before: Shoot, run: Run): PoolForecast {
  const own = stepsOf(forecast.pool, before, run).map(stepReason);
  const isOwn = ({ field }: Reason): boolean => own.some((reason) => sameSubject(reason.field, field));
  const others = forecast.reasons.filter((reason) => !isOwn(reason));
  const shown = own.filter(({ field }) => forecast.reasons.some((reason) => sameSubject(reason.field, field)));
  return { ...forecast, reasons: [...(isDisruptive(forecast.verdict) && shown.length > 0 ? shown : own), ...others] };
}

function sameSubject(left: string, right: string): boolean {
  return [".machine.image.version", ".kubernetes.version"].some((end) => left.endsWith(end) && right.endsWith(end));
}

/** The steps that took effect on a pool. One without a version of its own follows the control plane. */
export function stepsOf(pool: string, before: Shoot, { shoot, steps }: Run): Step[] {
  if (shoot === before) return [];
  const follows = poolsOf(before).some(({ name, kubernetes }) => name === pool && kubernetes?.version === undefined);
  return steps.filter(
    (step) =>
      step.target !== undefined && step.target !== step.current && (step.pool === pool || (!step.pool && follows)),
  );
}

export function stepField({ pool, image }: Pick<Step, "pool" | "image">): string {
  if (pool === undefined) return "spec.kubernetes.version";
  return poolField(pool, image === undefined ? "kubernetes.version" : "machine.image.version");
}

/** Why the version does not stay, as a clause. */
export function triggerText({ image = "Kubernetes", current, trigger }: Step): string {
  return {
    "auto-update": `${image} ${current} is on auto-update`,
    expired: `${image} ${current} has expired`,
    unlisted: `${image} ${current} is not on offer in the CloudProfile`,
  }[trigger];
}

/** The reason of a pool whose maintenance cannot be told. */
export function doubtReason(note: string, field = "spec.maintenance"): Reason {
  return { cause: "maintenance", field, before: null, after: null, note };
}

function stepReason(step: Step): Reason {
  const note = `${triggerText(step)}, so maintenance raises it to ${step.target}.`;
  return { cause: "maintenance", field: stepField(step), before: step.current, after: step.target ?? null, note };
}

export function versionsOf(shoot: Shoot, name: string): { image: string | null; kubernetes: string | null } {
  const pool = poolsOf(shoot).find((it) => it.name === name);
  return {
    image: pool?.machine.image?.version ?? null,
    kubernetes: (pool && effectiveKubernetesVersion(shoot, pool)) ?? null,
  };
}
