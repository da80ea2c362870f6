import { z } from "zod";
import type { KubeObject } from "../../config/kube-object";
import type { Workload } from "../../plan/ip-family/workload";
import { kinds } from "../kinds";
import type { ObjectSource } from "../object-source";

const cause = z.object({ reason: z.string().optional(), message: z.string().optional() });
const containers = z.array(z.object({ state: z.object({ waiting: cause.optional() }).optional() })).default([]);
const podSchema = z.object({
  spec: z.object({ nodeName: z.string().optional() }),
  status: z.object({
    conditions: z.array(cause.extend({ type: z.string(), status: z.string() })).default([]),
    initContainerStatuses: containers,
    containerStatuses: containers,
  }),
});
const podsShown = 5;

/** The first few pods of a workload that are not ready, each with its kubelet's or scheduler's reason. */
export async function stuckPods(source: ObjectSource, { metadata, spec }: Workload): Promise<string[]> {
  const lines: string[] = [];
  const query = { namespace: metadata.namespace, labels: spec?.selector?.matchLabels ?? {} };
  for await (const pod of source.list(kinds.pod, query)) {
    if (lines.push(...trouble(pod)) >= podsShown) break;
  }
  return lines;
}

function trouble(pod: KubeObject): string[] {
  const { spec, status } = podSchema.parse(pod);
  const say = (what: string): string[] => [`pod ${pod.metadata.name} on ${spec.nodeName ?? "no node"}: ${what}`];
  if (pod.metadata.deletionTimestamp) return say("still terminating");
  if (status.conditions.some((each) => each.type === "Ready" && each.status === "True")) return [];
  const waiting = [...status.initContainerStatuses, ...status.containerStatuses].find(({ state }) => state?.waiting);
  const found = waiting?.state?.waiting ?? status.conditions.find((each) => each.status === "False");
  return say([found?.reason ?? "not ready", found?.message].filter(Boolean).join(": "));
}
