import { z } from "zod";
import { optional } from "../../../objects/fields";

const list = <T extends z.ZodType>(item: T): z.ZodDefault<z.ZodType<z.output<T>[]>> =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? [])
    .default([]);

const containerSchema = z.object({
  name: z.string(),
  image: z.string().default(""),
  command: list(z.string()),
  args: list(z.string()),
  env: list(
    z.object({
      name: z.string(),
      value: optional(z.string()),
      valueFrom: optional(z.object({ secretKeyRef: optional(z.object({ name: z.string(), key: z.string() })) })),
    }),
  ),
  volumeMounts: list(z.object({ name: z.string(), mountPath: z.string(), subPath: optional(z.string()) })),
});

const volumeSchema = z.object({
  name: z.string(),
  secret: optional(z.object({ secretName: z.string(), items: list(z.object({ key: z.string(), path: z.string() })) })),
  hostPath: optional(z.object({ path: z.string() })),
});

/** What a migration reads of a Deployment or a StatefulSet. */
export const migrationWorkloadSchema = z.object({
  spec: z
    .object({
      replicas: z.number().default(1),
      selector: optional(z.object({ matchLabels: optional(z.record(z.string(), z.string())) })),
      serviceName: optional(z.string()),
      persistentVolumeClaimRetentionPolicy: optional(z.record(z.string(), z.string())),
      volumeClaimTemplates: list(z.object({ metadata: z.object({ name: z.string() }) })),
      template: z
        .object({
          metadata: optional(z.object({ labels: optional(z.record(z.string(), z.string())) })),
          spec: z
            .object({
              nodeSelector: optional(z.record(z.string(), z.string())),
              containers: list(containerSchema),
              volumes: list(volumeSchema),
            })
            .prefault({}),
        })
        .prefault({}),
    })
    .prefault({}),
  status: optional(
    z.object({
      observedGeneration: optional(z.number()),
      replicas: optional(z.number()),
      readyReplicas: optional(z.number()),
    }),
  ),
});

export type Container = z.infer<typeof containerSchema>;
export type Volume = z.infer<typeof volumeSchema>;
