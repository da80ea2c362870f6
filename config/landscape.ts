import { isAbsolute, join } from "node:path";
import { z } from "zod";
import type { Document } from "../input/document";
import { clusterEntrySchema, clusterNameSchema } from "./cluster-entry";
import { fleetSectionSchema } from "./fleet";
import { gardenSectionSchema } from "./garden";
import { networksSectionSchema } from "./networks";
import { rollsSectionSchema } from "./rolls";
import { gardenerVersionSchema, seedSchema } from "./seed";

const admissionSchema = z.strictObject({
  resourceReservation: z
    .enum(["static", "gke", "off"])
    .optional()
    .describe("Plugin `ShootResourceReservation`: fixed defaults, `useGKEFormula`, or disabled. Default: inferred."),
  nodeLocalDnsByDefault: z
    .boolean()
    .optional()
    .describe("Whether plugin `ShootNodeLocalDNSEnabledByDefault` is on. Default: false."),
});

export const landscapeSchema = z.strictObject({
  apiVersion: z.literal("shootwright/v1"),
  kind: z.literal("Landscape"),
  gardenerVersion: gardenerVersionSchema
    .optional()
    .describe(
      "The Gardener version that the landscape is to run. Needed for `garden`, and for `seeds[].shoots` unless the seed has its own.",
    ),
  clusters: z
    .record(clusterNameSchema, clusterEntrySchema)
    .default({})
    .describe("Every cluster that the other sections name."),
  admission: admissionSchema.optional().describe("How the garden's admission plugins fill in a Shoot."),
  seeds: z.array(seedSchema).default([]).describe("The seeds whose shoots are forecast."),
  fleet: fleetSectionSchema.optional().describe("One set of manifests for the garden and all its seeds."),
  rolls: rollsSectionSchema,
  garden: gardenSectionSchema,
  networks: networksSectionSchema,
});

export type LandscapeSpec = z.infer<typeof landscapeSchema>;

export interface Landscape {
  readonly file: string;
  /** What the paths in the file are relative to. */
  readonly folder: string;
  readonly spec: LandscapeSpec;
  /** Gives findings their line: `locate(["seeds", 0, "cluster"])`. */
  readonly locate: Document["locate"];
}

/** A path from the landscape file, as seen from the working directory. */
export function pathIn({ folder }: Pick<Landscape, "folder">, path: string): string {
  return isAbsolute(path) ? path : join(folder, path);
}
