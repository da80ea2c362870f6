import { z } from "zod";

const cause = z.object({ reason: z.string().optional(), message: z.string().optional() });
const state = z.object({ waiting: cause.optional(), terminated: z.object({ exitCode: z.number() }).optional() });
const containers = z.array(z.object({ name: z.string().default(""), state: state.default({}) })).default([]);

export const conditionsSchema = z.array(cause.extend({ type: z.string(), status: z.string() })).default([]);

export const podStatusSchema = z
  .object({
    phase: z.string().optional(),
    conditions: conditionsSchema,
    initContainerStatuses: containers,
    containerStatuses: containers,
  })
  .prefault({});
