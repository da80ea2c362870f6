import { kinds } from "../../../cluster/kinds";
import type { KubeClient } from "../../../cluster/kube-client";
import { listAll } from "../../../cluster/object-source";
import { retryOnConflict } from "../../../cluster/retry-on-conflict";
import type { KubeObject } from "../../../objects/kube-object";
import { gardenNamespace } from "../../garden/plan/garden-plan";
import { gardenKind } from "../../garden/read/kinds";
import { type ClearanceAction, nextClearance } from "../plan/next-clearance";
import { druidEtcdKind } from "../read/kinds";
import { type ClearanceState, readClearance, remnantKinds } from "../read/read-clearance";
import { ignoreAnnotation, runtimeResources } from "../read/read-new-side";
import { readRecord } from "../read/record-store";
import { type Phase, type Run, save } from "./phase";

export const clearance: Phase<ClearanceState, ClearanceAction> = {
  subject: "the clearance for a second attempt",
  read: (run) => readClearance(run, new Date()),
  decide: ({ facts }, { landscape }) => nextClearance(facts, landscape.spec.rolls.approved),

  async perform(action, state, run) {
    const client = await run.clusters.client(run.cluster);
    if (action.type === "delete") return remove(client, action.object);
    await renewTokens(client);
    await save(run, state, action.record);
    run.log("info", "The first attempt is cleared away. Preview and run `pulumi up` again for the second.");
  },
};

/** With its preconditions, the Garden goes only while it has no finalizer, so no operator ever sees it being deleted. */
async function remove(client: KubeClient, object: KubeObject): Promise<void> {
  const kind =
    [gardenKind, ...remnantKinds.map(([each]) => each)].find((each) => each.kind === object.kind) ?? kinds.secret;
  let { metadata } = object;
  const change = async (patch: object): Promise<void> => {
    const { resourceVersion } = metadata;
    const changed = await client.mergePatch(kind, metadata, { metadata: { resourceVersion, ...patch } });
    metadata = changed?.metadata ?? metadata;
  };
  if (kind === gardenKind) await change({ finalizers: null });
  // gardener-resource-manager's webhook asks for this.
  if (kind === druidEtcdKind) await change({ annotations: { "confirmation.gardener.cloud/deletion": "true" } });
  await client.delete(kind, metadata, { uid: metadata.uid, resourceVersion: metadata.resourceVersion });
}

/** Their service accounts were made in the first attempt's garden, so the next one refuses them. */
async function renewTokens(client: KubeClient): Promise<void> {
  const labels = { "resources.gardener.cloud/purpose": "token-requestor" };
  const due = "serviceaccount.resources.gardener.cloud/token-renew-timestamp";
  for (const { metadata } of await listAll(client, kinds.secret, { namespace: gardenNamespace, labels })) {
    if (!metadata.annotations?.[due]) continue;
    await client.mergePatch(kinds.secret, metadata, { metadata: { annotations: { [due]: null } } });
  }
}

/**
 * Lifts a rollback's suspension. That must wait for the next Garden, since in the same cluster these ManagedResources
 * overwrite the legacy Deployments.
 */
export async function resumeManagedResources({ clusters, cluster }: Run): Promise<void> {
  const client = await clusters.client(cluster);
  await retryOnConflict(async () => {
    const all = await listAll(client, kinds.managedResource, { namespace: gardenNamespace, ifServed: true });
    for (const { metadata } of all) {
      if (!runtimeResources.includes(metadata.name) || !metadata.annotations?.[ignoreAnnotation]) continue;
      if ((await readRecord(client)).record?.rollback) return;
      const patch = { resourceVersion: metadata.resourceVersion, annotations: { [ignoreAnnotation]: null } };
      await client.mergePatch(kinds.managedResource, metadata, { metadata: patch });
    }
  });
}
