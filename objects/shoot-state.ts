import { z } from "zod";
import { namedResourcesSchema, resourceRefSchema } from "./operating-system-config";

/** What gardenlet saves of a control plane for its move. It holds the shoot's keys: never print it. */
export const shootStateSchema = z.object({
  spec: z
    .object({
      gardener: z.array(z.object({ name: z.string(), type: z.string(), data: z.unknown() })).default([]),
      extensions: z
        .array(
          z.object({
            kind: z.string(),
            name: z.string().optional(),
            purpose: z.string().optional(),
            state: z.unknown().optional(),
            resources: namedResourcesSchema.optional(),
          }),
        )
        .default([]),
      resources: z.array(resourceRefSchema.extend({ data: z.record(z.string(), z.unknown()) })).default([]),
    })
    .prefault({}),
});

export type ShootState = z.infer<typeof shootStateSchema>;
