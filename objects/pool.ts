import { z } from "zod";
import { optional, rawExtension, text, textMap, unparsedVersion, versionText } from "./fields";
import { kubeletSchema } from "./kubelet";

const volumeSchema = z.object({
  name: optional(text),
  type: optional(text),
  /** Text to Gardener, not a quantity: it is hashed as written. */
  size: z.string({ error: "must be a size such as 50Gi" }),
  encrypted: optional(z.boolean()),
});

const imageSchema = z.object({
  name: optional(text),
  version: optional(unparsedVersion.transform((value) => value || undefined)),
  providerConfig: optional(rawExtension),
});

const criSchema = z.object({
  name: optional(text),
  containerRuntimes: optional(z.array(z.object({ type: text, providerConfig: optional(rawExtension) }))),
});

/** How fast a pool's nodes are replaced, and when one counts as failed. A Worker's pool has the same fields. */
export const paceFields = {
  maxSurge: optional(z.union([z.number(), z.string()])),
  maxUnavailable: optional(z.union([z.number(), z.string()])),
  machineControllerManager: optional(
    z.object({
      machineDrainTimeout: optional(text),
      machineHealthTimeout: optional(text),
      machineCreationTimeout: optional(text),
      inPlaceUpdateTimeout: optional(text),
      maxEvictRetries: optional(z.number()),
      nodeConditions: optional(z.array(text)),
      disableHealthTimeout: optional(z.boolean()),
    }),
  ),
};

/** An entry of a Shoot's `spec.provider.workers`. */
export const poolSchema = z.object({
  name: text.min(1),
  machine: z.object({ type: text, image: optional(imageSchema), architecture: optional(text) }),
  minimum: optional(z.number()),
  maximum: optional(z.number()),
  ...paceFields,
  zones: optional(z.array(text)),
  updateStrategy: optional(z.enum(["AutoRollingUpdate", "AutoInPlaceUpdate", "ManualInPlaceUpdate"])),
  cri: optional(criSchema),
  kubernetes: optional(z.object({ version: optional(versionText), kubelet: optional(kubeletSchema) })),
  volume: optional(volumeSchema),
  dataVolumes: optional(z.array(volumeSchema.extend({ name: text }))),
  kubeletDataVolumeName: optional(text),
  providerConfig: optional(rawExtension),
  labels: optional(textMap),
  annotations: optional(textMap),
  taints: optional(z.array(z.object({ key: text, value: optional(text), effect: text }))),
  sysctls: optional(textMap),
  caBundle: optional(text),
  systemComponents: optional(z.object({ allow: optional(z.boolean()) })),
  /** Set on the pool that runs a self-hosted shoot's control plane. */
  controlPlane: optional(z.object({})),
});

export type Pool = z.infer<typeof poolSchema>;
