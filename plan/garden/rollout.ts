import { valueAt } from "../../config/document";
import type { KubeObject } from "../../config/kube-object";

/** Undefined once every pod of a Deployment is of its current template and available. */
export function whyNotRolledOut(deployment: KubeObject): string | undefined {
  const count = (...path: string[]): number => Number(valueAt(deployment, path) ?? 0);
  if (count("status", "observedGeneration") < (deployment.metadata.generation ?? 0)) return "its rollout has not begun";
  const [wanted, updated] = [count("spec", "replicas"), count("status", "updatedReplicas")];
  if (updated < wanted) return `${updated} of ${wanted} pods are updated`;
  if (count("status", "replicas") > updated) return "old pods still run";
  const available = count("status", "availableReplicas");
  return available < wanted ? `${available} of ${wanted} pods are available` : undefined;
}
