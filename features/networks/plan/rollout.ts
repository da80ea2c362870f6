import type { Workload } from "../../../objects/workload";
import { type Rollout, rolloutOf } from "../../shared/plan/rollout";
import { workloadName } from "./workload";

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
