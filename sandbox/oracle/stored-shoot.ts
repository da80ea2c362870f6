// What the oracle's callers read of a Shoot. The product's own schema would hide its mistakes from them.
import { z } from "zod";
import { kubeObjectSchema } from "../../objects/kube-object";

const rotationSchema = z.looseObject({
  phase: z.string(),
  lastInitiationTime: z.string().nullish(),
  pendingWorkersRollouts: z.array(z.object({ name: z.string(), lastInitiationTime: z.string().nullish() })).nullish(),
});

const rotationsSchema = z.looseObject({
  certificateAuthorities: rotationSchema.optional(),
  serviceAccountKey: rotationSchema.optional(),
});

const poolSchema = z.looseObject({
  name: z.string(),
  zones: z.array(z.string()).optional(),
  updateStrategy: z.string().optional(),
});

export const storedShootSchema = kubeObjectSchema.extend({
  spec: z.looseObject({
    seedName: z.string().optional(),
    cloudProfile: z.object({ kind: z.string(), name: z.string() }),
    hibernation: z.looseObject({ enabled: z.boolean().optional() }).optional(),
    provider: z.looseObject({ type: z.string(), workers: z.array(poolSchema).optional() }),
  }),
  status: z.looseObject({
    technicalID: z.string().optional(),
    observedGeneration: z.number().optional(),
    gardener: z.looseObject({ version: z.string() }).optional(),
    lastOperation: z.looseObject({ type: z.string(), state: z.string() }).optional(),
    credentials: z.looseObject({ rotation: rotationsSchema.optional() }).optional(),
  }),
});

export type StoredShoot = z.infer<typeof storedShootSchema>;
export type Rotation = z.infer<typeof rotationSchema>;
export type Rotations = z.infer<typeof rotationsSchema>;
