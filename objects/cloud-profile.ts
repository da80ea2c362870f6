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
  cri: optional(z.array(z.object({ name: text }))),
  inPlaceUpdates: optional(
    z.object({ supported: optional(z.boolean()), minVersionForUpdate: optional(unparsedVersion) }),
  ),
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
  kubernetes: optional(z.object({ versions: optional(z.array(offeredVersionSchema)) })),
  machineImages: optional(z.array(z.object({ name: text, versions: optional(z.array(imageVersionSchema)) }))),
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
export type ImageVersion = z.infer<typeof imageVersionSchema>;
export type MachineType = z.infer<typeof machineTypeSchema>;
