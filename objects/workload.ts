import { z } from "zod";
import { optional } from "./fields";
import { objectMetaSchema, stringMap } from "./kube-object";

const count = z
  .number()
  .nullish()
  .transform((value) => value ?? 0);
const containers = optional(z.array(z.looseObject({ name: z.string(), image: z.string().optional() })));
const strategy = optional(z.object({ type: z.string().optional() }));

const statusSchema = z.object({
  observedGeneration: count,
  desiredNumberScheduled: count,
  updatedNumberScheduled: count,
  numberAvailable: count,
  numberUnavailable: count,
  replicas: count,
  updatedReplicas: count,
  availableReplicas: count,
  terminatingReplicas: count,
  conditions: optional(z.array(z.object({ status: z.string(), message: z.string().optional() }))),
});

const specSchema = z.object({
  replicas: z.number().optional(),
  paused: z.boolean().optional(),
  updateStrategy: strategy,
  selector: optional(z.object({ matchLabels: optional(stringMap) })),
  template: optional(
    z.object({
      metadata: optional(z.object({ annotations: optional(stringMap) })),
      spec: optional(z.object({ containers, initContainers: containers })),
    }),
  ),
});

/** A DaemonSet or a Deployment. Containers are kept whole, since a merge patch replaces a list. */
export const workloadSchema = z.object({
  kind: z.enum(["DaemonSet", "Deployment"]),
  metadata: objectMetaSchema,
  spec: optional(specSchema),
  status: z.preprocess((status) => status ?? {}, statusSchema),
});

export type Workload = z.infer<typeof workloadSchema>;
