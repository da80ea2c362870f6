import type { Workload } from "../../../objects/workload";

/** How far a workload's controller has come, in the same terms for both kinds. */
export interface Rollout {
  /** The controller has seen the latest spec. Until then the counters speak of an earlier one. */
  readonly observed: boolean;
  readonly desired: number;
  readonly updated: number;
  readonly available: number;
  /** Some pod has yet to be replaced. */
  readonly replacing: boolean;
  /** That, or some pod is not available. */
  readonly progressing: boolean;
}

export function rolloutOf({ kind, metadata, spec, status }: Workload): Rollout {
  const observed = (metadata.generation ?? 0) <= status.observedGeneration;
  if (kind === "Deployment") {
    const { updatedReplicas: updated, availableReplicas: available } = status;
    const desired = Math.max(spec?.replicas ?? 0, status.replicas);
    const replacing = !observed || updated < desired || status.terminatingReplicas > 0;
    return { observed, desired, updated, available, replacing, progressing: replacing || available < desired };
  }
  const { desiredNumberScheduled: desired, updatedNumberScheduled: updated, numberAvailable: available } = status;
  const replacing = !observed || updated < desired;
  const progressing = replacing || status.numberUnavailable > 0 || (desired > 0 && available === 0);
  return { observed, desired, updated, available, replacing, progressing };
}
