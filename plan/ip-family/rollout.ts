import { type Workload, workloadName } from "./workload";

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

/** Whether a hung rollout has come far enough to count as done: all but a tenth of the pods, or all but one. */
export function withinAllowance({ observed, desired, updated, available }: Rollout): boolean {
  return observed && available > 0 && desired - updated <= Math.max(1, Math.floor(desired / 10));
}

export function describeRollout(workload: Workload): string {
  const { observed, desired, updated, available } = rolloutOf(workload);
  const { spec, status } = workload;
  const parts = [
    observed ? `${updated} of ${desired} pods updated, ${available} available` : "its controller has not seen it yet",
    ...(status.terminatingReplicas > 0 ? [`${status.terminatingReplicas} terminating`] : []),
    ...(spec?.paused ? ["paused"] : []),
    ...(status.conditions ?? []).flatMap((each) => (each.status === "False" && each.message ? [each.message] : [])),
  ];
  return `${workloadName(workload)}: ${parts.join(", ")}`;
}
