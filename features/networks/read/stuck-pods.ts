import { kinds } from "../../../cluster/kinds";
import type { ObjectSource } from "../../../cluster/object-source";
import { whyStuck } from "../../../cluster/why-stuck";
import { valueAt } from "../../../input/document";
import type { KubeObject } from "../../../objects/kube-object";
import type { Workload } from "../../../objects/workload";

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
  const why = pod.metadata.deletionTimestamp ? "still terminating" : whyStuck(pod);
  return why ? [`pod ${pod.metadata.name} on ${valueAt(pod, ["spec", "nodeName"]) ?? "no node"}: ${why}`] : [];
}
