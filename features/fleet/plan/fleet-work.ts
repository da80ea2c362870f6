import { z } from "zod";
import { fleetSectionSchema } from "../../../config/fleet";
import { plannedWriteSchema } from "./planned-write";

/** What a plan hands to the `Fleet` component. The last three describe one run, and are empty for an unchanged fleet. */
export const fleetWorkSchema = z.object({
  cluster: z.string(),
  /** Where a user who may not list across projects looks for the fleet's objects. */
  namespaces: z.array(z.string()),
  waves: fleetSectionSchema.shape.waves,
  timeout: z.string(),
  /** Why there is work, or undefined if there is none. */
  pending: z.string().optional(),
  /** By object, its changed fields and its forecast. They are only shown. */
  changes: z.record(z.string(), z.array(z.string()).readonly()),
  writes: z.record(z.string(), plannedWriteSchema),
});

export type FleetWork = z.infer<typeof fleetWorkSchema>;
