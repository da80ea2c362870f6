import { ShootNodeConfig } from "../components/shoot-node-config";
import { StepResource } from "../components/step-resource";
import { isDisruptive, type PoolForecast } from "../features/forecast/plan/forecast";
import { handBackStep } from "../features/nodes/write/hand-back";
import type { SeedsWork } from "../planner/seeds/seeds";
import type { Declared, Placement } from "./declared";

export function declareSeeds(
  { shoots, handBacks }: SeedsWork,
  pools: readonly PoolForecast[],
  at: Placement,
): Declared {
  for (const handBack of handBacks) new StepResource(handBackStep, handBack.cluster, handBack, at);
  const owned = new Map(shoots.map((plan) => [plan.shoot, new ShootNodeConfig(plan.namespace, { plan }, at).pools]));
  // An owned shoot's disruptions are applied by this very run, and its configs are their diff.
  const pending = pools.filter(({ shoot, verdict }) => isDisruptive(verdict) && !owned.has(shoot));
  return {
    outputs: {
      pools: Object.fromEntries(owned),
      pendingDisruptions: Object.fromEntries(pending.map(({ id, verdict }) => [id, verdict])),
    },
  };
}
