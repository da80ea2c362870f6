import { z } from "zod";
import { objectMetaSchema } from "./kube-object";

const fileSchema = z.looseObject({
  path: z.string(),
  content: z.looseObject({ secretRef: z.object({ name: z.string(), dataKey: z.string() }).optional() }),
});

/** An object in the shoot's namespace that an extension's state refers to. */
export const resourceRefSchema = z.object({ apiVersion: z.string(), kind: z.string(), name: z.string() });

export const namedResourcesSchema = z.array(z.object({ name: z.string(), resourceRef: resourceRefSchema }));

const statusSchema = z.looseObject({
  observedGeneration: z.number().optional(),
  lastOperation: z
    .object({
      type: z.string().optional(),
      state: z.string().optional(),
      description: z.string().optional(),
      lastUpdateTime: z.string().nullish(),
    })
    .optional(),
  lastError: z.object({ description: z.string(), codes: z.array(z.string()).optional() }).nullish(),
  cloudConfig: z.object({ secretRef: z.object({ name: z.string(), namespace: z.string().optional() }) }).optional(),
  command: z.string().optional(),
  units: z.array(z.string()).optional(),
  extensionFiles: z.array(fileSchema).optional(),
  state: z.unknown().optional(),
  resources: namedResourcesSchema.optional(),
});

/** A live OperatingSystemConfig. What goes on to nodes keeps every field, also those that we do not know. */
export const liveConfigSchema = z.object({
  metadata: objectMetaSchema,
  spec: z
    .looseObject({ type: z.string().optional(), purpose: z.string().optional(), files: z.array(fileSchema).optional() })
    .default({}),
  status: statusSchema.optional(),
});

export type LiveConfig = z.infer<typeof liveConfigSchema>;
export type LiveFile = z.infer<typeof fileSchema>;
export type ResourceRef = z.infer<typeof resourceRefSchema>;
