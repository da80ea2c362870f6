import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { ClusterError } from "../../../cluster/api-error";
import { kinds } from "../../../cluster/kinds";
import { patchOrCreate } from "../../../cluster/patch-or-create";
import { retryOnConflict } from "../../../cluster/retry-on-conflict";
import { waitFor } from "../../../cluster/wait";
import { valueAt } from "../../../input/document";
import { type KubeObject, kubeObjectSchema, stringMap } from "../../../objects/kube-object";
import type { Step, StepContext } from "../../shared/write/step";
import {
  type DeliverySecret,
  deliveredConfigs,
  deliverySecretLabels,
  deliverySecrets,
  MANAGED_RESOURCE,
  managedResourceFields,
  type SecretLookup,
} from "../plan/delivery";
import { hasOwnerLabel, ownerLabels } from "../plan/marks";
import { firstUnready } from "../plan/readiness";
import { agentRightsSchema } from "../plan/shoot-roles";
import type { NamespaceReader } from "../read/namespace-reader";
import { gardenletAt, lookAt, type OpenPlace, open, openForWriting, waitingPlaceSchema } from "./shoot-place";

const inputs = waitingPlaceSchema.extend({
  /** The wanted reconcile configs, each with the time of its last write. */
  configs: stringMap,
  shootObjects: z.array(kubeObjectSchema),
  agentRights: agentRightsSchema.optional(),
});

/**
 * The ManagedResource that takes the configs to the shoot. It is built from the live objects, after webhooks and
 * extension, whose additions may hold cloud credentials: none of it enters Pulumi's state.
 */
export const deliveryStep: Step<z.infer<typeof inputs>> = {
  type: "shootwright:nodes:Delivery",
  inputs,
  locator: ({ cluster, namespace, timeoutSeconds }) => ({ cluster, namespace, timeoutSeconds }),

  async pendingWork(target, context) {
    const reader = lookAt(target, context);
    const [wanted, resource, secrets] = await Promise.all([
      wantedSecrets(reader, target),
      reader.named(kinds.managedResource, MANAGED_RESOURCE),
      reader.list(kinds.secret, { labels: deliverySecretLabels }),
    ]);
    if (!resource) return `ManagedResource ${MANAGED_RESOURCE} is missing`;
    const complete = wanted.every((secret) => secrets.some((live) => holds(live, secret)));
    const tidy = secrets.filter(hasOwnerLabel).length === wanted.length;
    return complete && tidy && refersTo(resource, wanted)
      ? undefined
      : "what is delivered differs from the live configs";
  },

  async apply(target, context) {
    const place = await openForWriting(target, context);
    const { client, reader } = place;
    const wanted = await wantedSecrets(reader, target, true);
    for (const secret of wanted) await retryOnConflict(() => writeSecret(place, secret));
    const { labels, spec } = managedResourceFields(wanted);
    const resource = { metadata: { name: MANAGED_RESOURCE, namespace: target.namespace, labels }, spec };
    await patchOrCreate(client, kinds.managedResource, resource);
    await removeSecrets(place, wanted);
    return {};
  },

  /** Deleting the ManagedResource takes every node's configuration out of the shoot, so it stays while there are nodes. */
  async delete(outputs, context) {
    const target = waitingPlaceSchema.parse(outputs);
    const place = await open(target, context);
    const resource = await place.reader.named(kinds.managedResource, MANAGED_RESOURCE);
    if ((resource && !hasOwnerLabel(resource)) || (await gardenletAt(place))) return;
    const [user] = await place.reader.keyUsers();
    if (user) context.log("info", `ManagedResource ${MANAGED_RESOURCE} stays while there is ${user.name}`);
    else await removeDelivery(place, target.timeoutSeconds, context);
  },
};

export async function removeDelivery(
  place: OpenPlace,
  timeoutSeconds: number,
  { progress }: StepContext,
): Promise<void> {
  const ref = { name: MANAGED_RESOURCE, namespace: place.reader.namespace };
  await place.client.delete(kinds.managedResource, ref);
  await waitFor(
    { subject: `the deletion of ManagedResource ${MANAGED_RESOURCE}`, timeoutSeconds, progress },
    async () => {
      const live = await place.client.get(kinds.managedResource, ref);
      return live ? { waiting: `held by ${live.metadata.finalizers?.join(", ")}` } : { done: true };
    },
  );
  await removeSecrets(place, []);
}

async function wantedSecrets(
  reader: NamespaceReader,
  target: z.infer<typeof inputs>,
  mustBeReady = false,
): Promise<DeliverySecret[]> {
  const names = Object.keys(target.configs);
  const [all, users] = await Promise.all([reader.configs(), reader.keyUsers()]);
  const unready = firstUnready(names, all);
  if (mustBeReady && unready)
    throw new ClusterError(`${unready} changed after it was ready, so nothing was delivered. Run again.`);
  const configs = deliveredConfigs(all, names, users);
  const referenced = new Map<string, KubeObject | undefined>();
  for (const { content } of configs.flatMap(({ spec }) => spec.files ?? [])) {
    const name = content.secretRef?.name;
    if (name && !referenced.has(name)) referenced.set(name, await reader.named(kinds.secret, name));
  }
  const lookup: SecretLookup = (name, dataKey) => {
    const value = valueAt(referenced.get(name), ["data", dataKey]);
    if (typeof value === "string") return value;
    throw new ClusterError(
      `a node's file refers to key ${dataKey} of secret ${reader.namespace}/${name}, which is missing`,
    );
  };
  return deliverySecrets(configs, target.shootObjects, lookup, target.agentRights);
}

function holds(live: KubeObject, { name, data }: DeliverySecret): boolean {
  return live.metadata.name === name && isDeepStrictEqual(live.data, data);
}

function refersTo(resource: KubeObject, secrets: readonly DeliverySecret[]): boolean {
  const fields = Object.entries(managedResourceFields(secrets).spec);
  return (
    hasOwnerLabel(resource) && fields.every(([key, value]) => isDeepStrictEqual(valueAt(resource.spec, [key]), value))
  );
}

async function writeSecret({ client, reader }: OpenPlace, { name, data }: DeliverySecret): Promise<void> {
  const metadata = { name, namespace: reader.namespace, labels: { ...deliverySecretLabels, ...ownerLabels } };
  const live = await client.mergePatch(kinds.secret, metadata, { metadata });
  if (live && holds(live, { name, data })) return;
  if (live) await client.delete(kinds.secret, metadata);
  await client.create(kinds.secret, { metadata, type: "Opaque", immutable: true, data });
}

async function removeSecrets({ client, reader }: OpenPlace, keep: readonly DeliverySecret[]): Promise<void> {
  for (const { metadata } of await reader.list(kinds.secret, { labels: { ...deliverySecretLabels, ...ownerLabels } })) {
    if (!keep.some(({ name }) => name === metadata.name)) await client.delete(kinds.secret, metadata);
  }
}
