import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { ClusterError } from "../../../cluster/api-error";
import { kinds } from "../../../cluster/kinds";
import { retryOnConflict } from "../../../cluster/retry-on-conflict";
import { waitFor } from "../../../cluster/wait";
import { writeOver } from "../../../cluster/write-over";
import { valueAt } from "../../../input/document";
import { type KubeObject, kubeObjectSchema, stringMap } from "../../../objects/kube-object";
import type { LiveConfig } from "../../../objects/operating-system-config";
import type { Step, StepContext } from "../../shared/write/step";
import { otherStack } from "../plan/basis";
import {
  type DeliverySecret,
  deliveredConfigs,
  deliverySecretLabels,
  deliverySecrets,
  MANAGED_RESOURCE,
  managedResourceFields,
  type SecretLookup,
} from "../plan/delivery";
import { annotation, CLAIM_ANNOTATION, hasMarks, hasOwnerLabel, ownerLabels } from "../plan/marks";
import { firstUnready } from "../plan/readiness";
import { agentRightsSchema } from "../plan/shoot-roles";
import type { NamespaceReader } from "../read/namespace-reader";
import {
  afterWritesOf,
  gardenletAt,
  lookAt,
  type OpenPlace,
  open,
  openForWriting,
  placeHints,
  requireBasis,
  waitingPlaceSchema,
} from "./shoot-place";

const inputs = waitingPlaceSchema.extend({
  /** The wanted reconcile configs, each with the time of its last write. */
  configs: stringMap,
  /** These and the provision configs. */
  wanted: z.array(z.string()).optional(),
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
  ignoredInDiff: [...placeHints, "wanted"],
  locator: ({ cluster, namespace, timeoutSeconds }) => ({ cluster, namespace, timeoutSeconds }),

  async pendingWork(target, context) {
    const reader = lookAt(target, context);
    const [wanted, resource, secrets] = await Promise.all([
      reader.configs().then((configs) => wantedSecrets(reader, target, configs)),
      reader.named(kinds.managedResource, MANAGED_RESOURCE),
      reader.list(kinds.secret, { labels: deliverySecretLabels }),
    ]);
    if (!resource) return `ManagedResource ${MANAGED_RESOURCE} is missing`;
    if (annotation(resource, CLAIM_ANNOTATION) !== context.claim) return "another resource has written it";
    const complete = wanted.every((secret) => secrets.some((live) => holds(live, secret)));
    const tidy = secrets.filter(hasOwnerLabel).length === wanted.length;
    return complete && tidy && refersTo(resource, wanted)
      ? undefined
      : "what is delivered differs from the live configs";
  },

  async apply(target, context) {
    const place = await openForWriting(target, context);
    await retryOnConflict(() => deliver(place, target, context));
    return {};
  },

  /** Deleting the ManagedResource takes every node's configuration out of the shoot, so it stays while there are nodes. */
  async delete(outputs, context) {
    const target = waitingPlaceSchema.parse(outputs);
    const place = await open(target, context);
    const { client, reader } = place;
    const deleted = await retryOnConflict(async () => {
      const resource = await reader.named(kinds.managedResource, MANAGED_RESOURCE);
      if (resource && !(hasOwnerLabel(resource) && annotation(resource, CLAIM_ANNOTATION) === context.claim))
        return false;
      if (otherStack(await reader.configs(), context.stack) || (await gardenletAt(place))) return false;
      const [user] = await reader.keyUsers();
      if (user) context.log("info", `ManagedResource ${MANAGED_RESOURCE} stays while there is ${user.name}`);
      else if (resource) await client.delete(kinds.managedResource, resource.metadata, resource.metadata);
      return !user;
    });
    if (deleted) await finishDeletion(place, target.timeoutSeconds, context);
  },
};

/** What is written over is read before the configs, so that a delivery of later configs is a conflict. */
async function deliver(place: OpenPlace, target: z.infer<typeof inputs>, context: StepContext): Promise<void> {
  const { client, reader } = place;
  const [resource, secrets] = await Promise.all([
    reader.named(kinds.managedResource, MANAGED_RESOURCE),
    reader.list(kinds.secret, { labels: deliverySecretLabels }),
  ]);
  const configs = await reader.configs();
  requireBasis(target, configs, context, afterWritesOf(target.wanted ?? [], context));
  const unready = firstUnready(Object.keys(target.configs), configs);
  if (unready) throw new ClusterError(`${unready} changed after it was ready, so nothing was delivered. Run again.`);
  const wanted = await wantedSecrets(reader, target, configs);
  for (const secret of wanted) await writeSecret(place, secret);
  const { labels, spec } = managedResourceFields(wanted);
  // A merge patch removes a field by null.
  const annotations = { [CLAIM_ANNOTATION]: context.claim ?? (resource && null) };
  const fields = { metadata: { name: MANAGED_RESOURCE, namespace: target.namespace, labels, annotations }, spec };
  await writeOver(client, kinds.managedResource, resource, fields);
  await removeSecrets(
    place,
    secrets.filter(({ metadata }) => !wanted.some(({ name }) => name === metadata.name)),
  );
}

/** Waits for the ManagedResource to go, and then removes its secrets. */
export async function finishDeletion(
  place: OpenPlace,
  timeoutSeconds: number,
  { progress }: StepContext,
): Promise<void> {
  const ref = { name: MANAGED_RESOURCE, namespace: place.reader.namespace };
  await waitFor(
    { subject: `the deletion of ManagedResource ${MANAGED_RESOURCE}`, timeoutSeconds, progress },
    async () => {
      const live = await place.client.get(kinds.managedResource, ref);
      return live ? { waiting: `held by ${live.metadata.finalizers?.join(", ")}` } : { done: true };
    },
  );
  await retryOnConflict(async () =>
    removeSecrets(place, await place.reader.list(kinds.secret, { labels: deliverySecretLabels })),
  );
}

async function wantedSecrets(
  reader: NamespaceReader,
  target: z.infer<typeof inputs>,
  all: readonly LiveConfig[],
): Promise<DeliverySecret[]> {
  const configs = deliveredConfigs(all, Object.keys(target.configs), await reader.keyUsers());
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
  const live = await client.get(kinds.secret, metadata);
  if (live && holds(live, { name, data })) {
    if (!hasMarks(live, metadata)) await writeOver(client, kinds.secret, live, { metadata });
    return;
  }
  if (live) await client.delete(kinds.secret, metadata, live.metadata);
  await client.create(kinds.secret, { metadata, type: "Opaque", immutable: true, data });
}

async function removeSecrets({ client }: OpenPlace, secrets: readonly KubeObject[]): Promise<void> {
  for (const { metadata } of secrets.filter(hasOwnerLabel)) await client.delete(kinds.secret, metadata, metadata);
}
