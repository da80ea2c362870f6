import type { KubeObject } from "../objects/kube-object";
import { podStatusSchema } from "../objects/status";

/** Why a pod is not ready, in its kubelet's or scheduler's words. Undefined if it is. */
export function whyStuck(pod: KubeObject): string | undefined {
  const { conditions, initContainerStatuses, containerStatuses } = podStatusSchema.parse(pod.status);
  if (conditions.some(({ type, status }) => type === "Ready" && status === "True")) return undefined;
  const waiting = [...initContainerStatuses, ...containerStatuses].find(({ state }) => state.waiting);
  const found = waiting?.state.waiting ?? conditions.find(({ status }) => status === "False");
  return [found?.reason ?? "not ready", found?.message].filter(Boolean).join(": ");
}
