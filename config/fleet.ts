import { z } from "zod";
import { parseDuration } from "../gardener/duration";
import { clusterRefSchema } from "./cluster-entry";
import { shootMatchSchema } from "./shoot-match";

const manifestSourceSchema = z.union(
  [z.string().min(1), z.strictObject({ kustomize: z.string().min(1).describe("A folder with a kustomization.") })],
  { error: "must be a path, or {kustomize: FOLDER}" },
);

const bound = z.int().min(1, "must be at least 1, or nothing could ever start; leave it out for no bound");

const DURATION = "must be a duration such as 30m or 1h30m";
const duration = z.string({ error: DURATION }).refine((text) => parseDuration(text) !== undefined, DURATION);

const shootNames = z.array(
  z.string().regex(/^[a-z0-9-]+\/[a-z0-9-]+$/, "must be a Shoot's namespace/name, without patterns"),
);

const waveSchema = z.strictObject({
  name: z.string().min(1).describe("Names the wave in the output."),
  match: shootMatchSchema.optional().describe("Its shoots. Default: all that no earlier wave has."),
  soak: duration
    .optional()
    .describe("How long its shoots stay healthy before the next wave starts, such as `30m`. Default: no time."),
  patience: duration
    .optional()
    .describe("How long the rollout waits for a shoot's maintenance window, or for it to wake up. Default: `30h`."),
  maxShoots: bound.optional().describe("The most shoots that roll at once. Default: no bound."),
  maxNodes: bound.optional().describe("The most nodes in the pools that roll at once. Default: no bound."),
});

export const fleetSectionSchema = z
  .strictObject({
    cluster: clusterRefSchema.describe("The garden's API, where Shoots are stored: an entry under `clusters`."),
    manifests: z
      .array(manifestSourceSchema)
      .describe(
        "Files, folders, globs and `{kustomize: FOLDER}` with Shoots, CloudProfiles and NamespacedCloudProfiles.",
      ),
    new: shootNames
      .optional()
      .describe(
        "New Shoots, as `namespace/name`, where the garden is kubectl's output without their namespace. Default: none.",
      ),
    apply: z
      .boolean()
      .default(true)
      .describe("Whether the stack applies them. With `false` it only forecasts and gates, as when Flux applies."),
    waves: z
      .array(waveSchema)
      .default([])
      .describe("In order. A shoot is in the first that matches, and the rest come last."),
    timeout: duration
      .optional()
      .describe("How long one `pulumi up` follows a rollout. The next one goes on with it. Default: `45m`."),
    delete: shootNames
      .optional()
      .describe("Shoots to delete, as `namespace/name`. Each needs an approval too. Default: none."),
  })
  .superRefine(({ waves }, context) => {
    for (const [index, { name }] of waves.entries()) {
      const isTwin = waves.findIndex((wave) => wave.name === name) < index;
      const leavesRest = name === "rest" && waves.every(({ match }) => match);
      if (!isTwin && !leavesRest) continue;
      const params = { fix: "Give each wave a name of its own." };
      context.addIssue({
        code: "custom",
        path: ["waves", index, "name"],
        message: isTwin ? "names an earlier wave too" : "is the name of the wave for the shoots that no other matches",
        params,
      });
    }
  });

export type FleetSection = z.infer<typeof fleetSectionSchema>;
export type Wave = z.infer<typeof waveSchema>;
