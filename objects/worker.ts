import { z } from "zod";
import { optional, rawExtension, text, textMap } from "./fields";
import { paceFields } from "./pool";

/** The node label whose value is the pool's key. */
export const KEY_LABEL = "worker.gardener.cloud/gardener-node-agent-secret-name";
export const POOL_LABEL = "worker.gardener.cloud/pool";

const volumeFields = { type: optional(text), encrypted: optional(z.boolean()) };

const workerPoolSchema = z.object({
  name: text,
  labels: optional(textMap),
  /** Set only for hash version 2 and in-place pools. */
  nodeAgentSecretName: optional(text),
  userDataSecretRef: optional(z.object({ name: optional(text) })),
  kubernetesVersion: optional(text),
  machineType: optional(text),
  machineImage: optional(z.object({ name: optional(text), version: optional(text) })),
  volume: optional(z.object({ ...volumeFields, size: optional(text) })),
  dataVolumes: optional(z.array(z.object({ ...volumeFields, name: text, size: text }))),
  providerConfig: optional(rawExtension),
  /** Gardener's CRD requires it, so a pool without it is an excerpt, in which a missing field may have been set. */
  maximum: optional(z.number()),
  minimum: optional(z.number()),
  zones: optional(z.array(text)),
  ...paceFields,
});

const subnetSchema = z.object({ name: text, purpose: text, zone: optional(text), migrated: optional(z.boolean()) });

/** The names that Azure's machine class hash holds. */
const azureInfrastructureSchema = z.object({
  identity: optional(z.object({ id: text })),
  networks: optional(z.object({ layout: optional(text), subnets: optional(z.array(subnetSchema)) })),
});

/** Azure's scale sets and OpenStack's server groups, which are hashed too. */
const dependenciesSchema = z.object({
  vmoDependencies: optional(z.array(z.object({ poolName: text, name: text }))),
  serverGroupDependencies: optional(z.array(z.object({ poolName: text, id: text }))),
});

/** The extension resource from which a provider makes a shoot's machines. */
export const workerSchema = z.object({
  metadata: z.object({ name: text, namespace: text }),
  // Each provider has a status of its own shape, so one that does not fit counts as empty.
  spec: z.object({
    pools: optional(z.array(workerPoolSchema)),
    infrastructureProviderStatus: optional(azureInfrastructureSchema.catch({})),
  }),
  status: optional(z.object({ providerStatus: optional(dependenciesSchema.catch({})) })),
});

export const machineSchema = z.object({
  metadata: z.object({ name: text, namespace: text, deletionTimestamp: optional(z.unknown()) }),
  spec: optional(
    z.object({
      class: optional(z.object({ name: optional(text) })),
      nodeTemplate: optional(z.object({ metadata: optional(z.object({ labels: optional(textMap) })) })),
    }),
  ),
});

export type Worker = z.infer<typeof workerSchema>;
export type WorkerPool = z.infer<typeof workerPoolSchema>;
