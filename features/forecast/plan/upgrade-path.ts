import { type Finding, warning } from "../../../findings/finding";
import type { PoolHashes } from "../../../gardener/pool-hashes";

import { type Behaviour, behaviourOf, type FeatureGates, turningPoints } from "../../../gardener/version-table";
import { isDisruptive, type PoolForecast } from "./forecast";
import { disrupts, type PoolState } from "./judge";
import { viewOf } from "./pool-view";
import { reconcile } from "./reconcile";

export interface UpgradePath {
  readonly secret: PoolHashes;
  readonly target: Behaviour;
  readonly gates: FeatureGates | undefined;
}

/** gardenlet 1.97 to 1.100 leaves a placeholder at start-up in each namespace that has no secret yet. */
export function secretAtStartUp(secret: PoolHashes, running: Behaviour, target: Behaviour): PoolHashes {
  return !running.has("hashVersions") && target.has("migratedPlaceholder") ? { ...secret, migrated: true } : secret;
}

/** A verdict is that of one reconcile at the target. Upgraded minor by minor, a pool may be hit on the way as well. */
export function intermediateWarning(state: PoolState, forecast: PoolForecast, path: UpgradePath): Finding | undefined {
  const minors = disruptingMinors(state, path);
  if (minors.length <= Number(isDisruptive(forecast.verdict))) return undefined;
  const [from, to] = [state.view.behaviour.version.text, path.target.version.text];
  const message = `upgraded one minor at a time from ${from} to ${to}, the pool's nodes are ${state.view.inputs.inPlace ? "drained" : "replaced"} at ${minors.map((minor) => `1.${minor}`).join(" and again at ")}`;
  const fix = `Forecast that step by itself, with Gardener version 1.${minors[0]}.0.`;
  return warning("roll-on-the-way", `${forecast.shoot}/${forecast.pool}`, message, fix);
}

function disruptingMinors(start: PoolState, path: UpgradePath): number[] {
  const { shoot, pool, behaviour } = start.view;
  const between = turningPoints(behaviour.version.minor, path.target.version.minor);
  if (between.length === 0) return [];
  const steps = between.flatMap((minor) => behaviourOf({ ...path.target.version, minor }, path.gates) ?? []);
  const minors: number[] = [];
  let [state, secret] = [start, path.secret];
  for (const step of [...steps, path.target]) {
    const stored = secretAtStartUp(secret, state.view.behaviour, step);
    const [next] = reconcile([viewOf(shoot, pool, step)], stored, { shoot: "", namespace: "" }).value ?? [];
    if (!next) break;
    if (disrupts(state, next)) minors.push(step.version.minor);
    state = next;
    secret = { entries: new Map(next.entry && [[pool.name, next.entry]]), migrated: false };
  }
  return minors;
}
