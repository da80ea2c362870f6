import { nodeLayoutOf } from "../../../../gardener/node-layout";
import type { ShootProblem } from "../../../forecast/plan/manifest-findings";
import { checkPool } from "./check-pool";
import type { PoolManifest } from "./inputs";
import { checkKubelet } from "./kubelet/check";

export function isSkipped({ pool, behaviour }: PoolManifest): boolean {
  return !pool.machine.image && behaviour.has("skipsPoolWithoutImage");
}

/** The faults of a pool that its manifest alone shows. */
export function checkPoolManifest(input: PoolManifest): ShootProblem[] {
  if (isSkipped(input)) return [];
  return [...checkPool(input, nodeLayoutOf(input.behaviour, input.featureGates)), ...checkKubelet(input)];
}
