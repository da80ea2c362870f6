import type { KubeObject } from "../../../objects/kube-object";
import { workloadSchema } from "../../../objects/workload";
import { rolloutOf } from "../../shared/plan/rollout";

/** Undefined once every pod of a Deployment is of its current template and available, even if an old one is still ending. */
export function whyNotRolledOut(deployment: KubeObject): string | undefined {
  const { observed, desired, updated, available } = rolloutOf(workloadSchema.parse(deployment));
  if (!observed) return "its rollout has not begun";
  if (updated < desired) return `${updated} of ${desired} pods are updated`;
  return available < desired ? `${available} of ${desired} pods are available` : undefined;
}
