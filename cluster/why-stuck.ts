import { z } from "zod";
import type { KubeObject } from "../objects/kube-object";

const cause = z.object({ reason: z.string().optional(), message: z.string().optional() });
const containers = z.array(z.object({ state: z.object({ waiting: cause.optional() }).optional() })).default([]);
const statusSchema = z
  .object({
    conditions: z.array(cause.extend({ type: z.string(), status: z.string() })).default([]),
    initContainerStatuses: containers,
    containerStatuses: containers,
  })
  .prefault({});

/** Why a pod is not ready, in its kubelet's or scheduler's words. Undefined if it is. */
export function whyStuck(pod: KubeObject): string | undefined {
  const { conditions, initContainerStatuses, containerStatuses } = statusSchema.parse(pod.status);
  if (conditions.some(({ type, status }) => type === "Ready" && status === "True")) return undefined;
  const waiting = [...initContainerStatuses, ...containerStatuses].find(({ state }) => state?.waiting);
  const found = waiting?.state?.waiting ?? conditions.find(({ status }) => status === "False");
  return [found?.reason ?? "not ready", found?.message].filter(Boolean).join(": ");
}
