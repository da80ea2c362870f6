import { z } from "zod";
import { kinds } from "../../../cluster/kinds";
import type { KubeClient } from "../../../cluster/kube-client";
import { listAll, type ObjectSource } from "../../../cluster/object-source";
import { retryOnConflict } from "../../../cluster/retry-on-conflict";
import { type Observation, waitFor } from "../../../cluster/wait";
import { whyStuck } from "../../../cluster/why-stuck";
import { valueAt } from "../../../input/document";
import { type KubeObject, stringMap } from "../../../objects/kube-object";
import type { Step } from "../../shared/write/step";
import { fieldAt, fieldsAt } from "../plan/garden-facts";
import { gardenNamespace, operatorDeployment } from "../plan/garden-plan";
import { whyNotRolledOut } from "../plan/rollout";
import { imageTag, imageTagProblems } from "../plan/version-rules";

const inputs = z.object({ cluster: z.string(), version: z.string(), replicas: z.number(), timeoutSeconds: z.number() });

export type OperatorRolloutInputs = z.infer<typeof inputs>;

const refreshAdvice = "If it was changed by hand, `pulumi up --refresh` restores it.";

/** The operator's pods run, or with no replicas are gone. Unlike the Kubernetes provider's wait, it looks on each run. */
export const operatorRolloutStep: Step<OperatorRolloutInputs> = {
  type: "shootwright:garden:OperatorRollout",
  inputs,
  ignoredInDiff: ["timeoutSeconds"],

  async pendingWork(target, { clusters }) {
    const seen = await observe(await clusters.source(target.cluster), target);
    return "done" in seen ? undefined : `gardener-operator: ${"failed" in seen ? seen.failed : seen.waiting}`;
  },

  async apply(target, { clusters, progress }) {
    const client = await clusters.client(target.cluster);
    const options = { subject: "gardener-operator", timeoutSeconds: target.timeoutSeconds, progress };
    await retryOnConflict(() => startOrStop(client, target.replicas));
    await waitFor(options, () => observe(client, target));
    return {};
  },
};

function isStopped(deployment: KubeObject): boolean {
  return valueAt(deployment, ["spec", "replicas"]) === 0;
}

/** Someone may have scaled it without Pulumi's state knowing. */
async function startOrStop(client: KubeClient, replicas: number): Promise<void> {
  const deployment = await client.get(kinds.deployment, operatorDeployment);
  if (!deployment || isStopped(deployment) === (replicas === 0)) return;
  const { resourceVersion } = deployment.metadata;
  await client.mergePatch(kinds.deployment, operatorDeployment, { metadata: { resourceVersion }, spec: { replicas } });
}

async function observe(source: ObjectSource, { version, replicas }: OperatorRolloutInputs): Promise<Observation<true>> {
  const deployment = await source.get(kinds.deployment, operatorDeployment);
  if (!deployment) return { failed: `there is no Deployment garden/gardener-operator. ${refreshAdvice}` };
  const tag = imageTag(deployment);
  if (imageTagProblems(tag, version, []).length > 0) {
    return { failed: `its image has the tag ${tag}, and not v${version}. ${refreshAdvice}` };
  }
  if (isStopped(deployment) !== (replicas === 0)) return { waiting: replicas ? "it is scaled to 0" : "it still runs" };
  const labels = stringMap.parse(valueAt(deployment, ["spec", "selector", "matchLabels"]) ?? {});
  const pods = (): Promise<KubeObject[]> => listAll(source, kinds.pod, { namespace: gardenNamespace, labels });
  if (replicas === 0) return (await pods()).length === 0 ? { done: true } : { waiting: "its pods are stopping" };
  const reason = whyNotRolledOut(deployment);
  return reason ? { waiting: [reason, ...troubles(deployment, await pods())].join("; ") } : { done: true };
}

/** What Kubernetes has to say about pods that cannot be created, placed or started. */
function troubles(deployment: KubeObject, pods: readonly KubeObject[]): string[] {
  const refusals = fieldsAt(deployment, ["status", "conditions"], "reason")
    .filter(({ text }) => text === "FailedCreate")
    .map(({ text, path }) => [
      deployment.metadata.name,
      text,
      fieldAt(deployment, [...path.slice(0, -1), "message"])?.text,
    ]);
  const stuck = pods.map((pod) => [pod.metadata.name, whyStuck(pod)]);
  return [...refusals, ...stuck].filter(([, why]) => why).map((parts) => parts.filter(Boolean).join(": "));
}
