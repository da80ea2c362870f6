import { z } from "zod";
import { optional, quantityText, text, timeText, unparsedVersion } from "./fields";

const capabilitiesSchema = z.record(z.string(), z.array(text));

const offeredVersionSchema = z.object({
  version: unparsedVersion,
  classification: optional(text),
  expirationDate: optional(timeText),
  lifecycle: optional(z.array(z.object({ classification: text, startTime: optional(timeText) }))),
});

const imageVersionSchema = offeredVersionSchema.extend({
  architectures: optional(z.array(text)),
  capabilityFlavors: optional(z.array(capabilitiesSchema)),
  cri: optional(z.array(z.object({ name: text, containerRuntimes: optional(z.array(z.object({ type: text }))) }))),
  kubeletVersionConstraint: optional(text),
  inPlaceUpdates: optional(
    z.object({ supported: optional(z.boolean()), minVersionForUpdate: optional(unparsedVersion) }),
  ),
});

const imageSchema = z.object({
  name: text,
  updateStrategy: optional(z.enum(["patch", "minor", "major"])),
  versions: optional(z.array(imageVersionSchema)),
});

const machineTypeSchema = z.object({
  name: text,
  cpu: optional(quantityText),
  memory: optional(quantityText),
  architecture: optional(text),
  capabilities: optional(capabilitiesSchema),
  usable: optional(z.boolean()),
});

const specSchema = z.object({
  type: optional(text),
  caBundle: optional(text),
  /** Of all that providers keep here, only Azure's count bears on a hash. Gardener takes any value at all. */
  providerConfig: optional(
    z.object({ countFaultDomains: optional(z.array(z.object({ region: text, count: z.number() }))) }),
  ).catch(undefined),
  kubernetes: optional(z.object({ versions: optional(z.array(offeredVersionSchema)) })),
  machineImages: optional(z.array(imageSchema)),
  machineTypes: optional(z.array(machineTypeSchema)),
  machineCapabilities: optional(z.array(z.object({ name: text, values: z.array(text) }))),
});

/** A CloudProfile or a NamespacedCloudProfile. The copy in a Cluster may have no name. */
export const cloudProfileSchema = z.object({
  kind: optional(text),
  metadata: optional(z.object({ name: optional(text), namespace: optional(text) })),
  spec: specSchema.extend({ parent: optional(z.object({ name: text })) }),
  /** A stored NamespacedCloudProfile holds its merge with the parent here. */
  status: optional(z.object({ cloudProfileSpec: optional(specSchema) })),
});

export type CloudProfile = z.infer<typeof cloudProfileSchema>;
export type CloudProfileSpec = z.infer<typeof specSchema>;
export type OfferedVersion = z.infer<typeof offeredVersionSchema>;
export type MachineImage = z.infer<typeof imageSchema>;
export type ImageVersion = z.infer<typeof imageVersionSchema>;
export type MachineType = z.infer<typeof machineTypeSchema>;
