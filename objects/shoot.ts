import { z } from "zod";
import { isTrue } from "../gardener/is-true";
import type { Behaviour } from "../gardener/version-table";
import { optional, rawExtension, text, textMap, timeText, versionText } from "./fields";
import { type Kubelet, kubeletSchema } from "./kubelet";
import { type Pool, poolSchema } from "./pool";

const switchSchema = z.object({ enabled: optional(z.boolean()) });
const texts = optional(z.array(text));

const specSchema = z.object({
  cloudProfileName: optional(text),
  cloudProfile: optional(z.object({ kind: optional(text), name: text })),
  region: optional(text),
  credentialsBindingName: optional(text),
  secretBindingName: optional(text),
  seedName: optional(text),
  schedulerName: optional(text),
  exposureClassName: optional(text),
  purpose: optional(text),
  dns: optional(z.object({ domain: optional(text) })),
  controlPlane: optional(
    z.object({
      highAvailability: optional(z.object({ failureTolerance: optional(z.object({ type: optional(text) })) })),
    }),
  ),
  hibernation: optional(switchSchema.extend({ schedules: optional(z.array(z.object({ start: optional(text) }))) })),
  kubernetes: optional(
    z.object({
      version: optional(versionText),
      kubelet: optional(kubeletSchema),
      kubeProxy: optional(switchSchema.extend({ mode: optional(text) })),
      kubeControllerManager: optional(
        z.object({
          nodeMonitorGracePeriod: optional(text),
          nodeCIDRMaskSize: optional(z.number()),
          nodeCIDRMaskSizeIPv6: optional(z.number()),
        }),
      ),
    }),
  ),
  networking: optional(
    z.object({
      type: optional(text),
      pods: optional(text),
      nodes: optional(text),
      services: optional(text),
      ipFamilies: optional(z.array(z.enum(["IPv4", "IPv6"]))),
    }),
  ),
  maintenance: optional(
    z.object({
      confineSpecUpdateRollout: optional(z.boolean()),
      autoUpdate: optional(
        z.object({ kubernetesVersion: optional(z.boolean()), machineImageVersion: optional(z.boolean()) }),
      ),
      timeWindow: optional(z.object({ begin: optional(text), end: optional(text) })),
    }),
  ),
  provider: z.object({
    type: text,
    infrastructureConfig: optional(rawExtension),
    workers: optional(z.array(poolSchema)),
    workersSettings: optional(z.object({ sshAccess: optional(switchSchema), sysctls: optional(textMap) })),
  }),
  systemComponents: optional(z.object({ nodeLocalDNS: optional(switchSchema) })),
});

const rotationSchema = z.object({
  phase: optional(text),
  lastInitiationTime: optional(timeText),
  pendingWorkersRollouts: optional(z.array(z.object({ name: text, lastInitiationTime: optional(timeText) }))),
});

const statusSchema = z.object({
  technicalID: optional(text),
  seedName: optional(text),
  hibernated: optional(z.boolean()),
  observedGeneration: optional(z.number()),
  constraints: optional(z.array(z.object({ type: text, status: optional(text) }))),
  conditions: optional(z.array(z.object({ type: text, status: optional(text), message: optional(text) }))),
  lastErrors: optional(z.array(z.object({ description: optional(text), codes: texts }))),
  gardener: optional(z.object({ name: optional(text), version: optional(text) })),
  lastOperation: optional(
    z.object({
      type: optional(text),
      state: optional(text),
      lastUpdateTime: optional(timeText),
      description: optional(text),
      progress: optional(z.number()),
    }),
  ),
  lastMaintenance: optional(z.object({ triggeredTime: optional(timeText) })),
  advertisedAddresses: optional(z.array(z.object({ name: text, url: text }))),
  networking: optional(z.object({ pods: texts, nodes: texts, services: texts })),
  credentials: optional(
    z.object({
      rotation: optional(
        z.object({ certificateAuthorities: optional(rotationSchema), serviceAccountKey: optional(rotationSchema) }),
      ),
    }),
  ),
  inPlaceUpdates: optional(
    z.object({ pendingWorkerUpdates: optional(z.object({ autoInPlaceUpdate: texts, manualInPlaceUpdate: texts })) }),
  ),
});

const managerSchema = z.object({
  manager: optional(text),
  operation: optional(text),
  subresource: optional(text),
  fieldsV1: optional(z.record(z.string(), z.unknown())),
});

/** The parts of a Shoot that keys, verdicts and node configuration depend on. The rest is dropped. */
export const shootSchema = z.object({
  metadata: z.object({
    name: text.min(1),
    namespace: optional(text),
    generation: optional(z.number()),
    deletionTimestamp: optional(timeText),
    labels: optional(textMap),
    annotations: optional(textMap),
    /** Only in the garden: gardenlet leaves them out of a Cluster. */
    managedFields: optional(z.array(managerSchema)),
  }),
  spec: specSchema,
  status: optional(statusSchema),
});

export type Shoot = z.infer<typeof shootSchema>;
export type Rotation = z.infer<typeof rotationSchema>;

export function poolsOf(shoot: Shoot): readonly Pool[] {
  return shoot.spec.provider.workers ?? [];
}

/** A pool's block replaces the Shoot's whole; the two are never merged. */
export function effectiveKubelet(shoot: Shoot, pool: Pool): Kubelet | undefined {
  return pool.kubernetes?.kubelet ?? shoot.spec.kubernetes?.kubelet;
}

export function effectiveKubernetesVersion(shoot: Shoot, pool: Pool): string | undefined {
  return pool.kubernetes?.version ?? shoot.spec.kubernetes?.version;
}

/** A pool's map replaces the Shoot's whole. An empty one is not stored, and so replaces nothing. */
export function effectiveSysctls(shoot: Shoot, pool: Pool, behaviour: Behaviour): Pool["sysctls"] {
  const isOwn = Object.keys(pool.sysctls ?? {}).length > 0 || !behaviour.has("sharedSysctls");
  return isOwn ? pool.sysctls : shoot.spec.provider.workersSettings?.sysctls;
}

export function hasCredentials({ spec }: Shoot): boolean {
  return Boolean(spec.credentialsBindingName || spec.secretBindingName);
}

/** A self-hosted shoot on machines that Gardener does not manage. */
export function isSelfManaged(shoot: Shoot): boolean {
  return !hasCredentials(shoot) && poolsOf(shoot).some(({ controlPlane }) => controlPlane);
}

export function isInPlace({ updateStrategy }: Pool): boolean {
  return updateStrategy === "AutoInPlaceUpdate" || updateStrategy === "ManualInPlaceUpdate";
}

/** The older API had an annotation in place of the field. */
export function nodeLocalDnsEnabled({ metadata, spec }: Shoot): boolean {
  const annotation = metadata.annotations?.["alpha.featuregates.shoot.gardener.cloud/node-local-dns"];
  return spec.systemComponents?.nodeLocalDNS?.enabled === true || isTrue(annotation);
}
