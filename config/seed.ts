import { z } from "zod";
import { parseVersion } from "../gardener/version";
import { unparsedVersion } from "../objects/fields";
import { clusterRefSchema } from "./cluster-entry";
import { credentialsSettingSchema } from "./credentials";
import { nodeSettingsSchema } from "./node-settings";

export const gardenerVersionSchema = unparsedVersion.refine((text) => parseVersion(text)?.parts === 3, {
  error: ({ input }) => `${JSON.stringify(input)} is not a full version such as 1.140.5`,
});

const releaseSchema = unparsedVersion.refine((text) => parseVersion(text)?.parts === 3, {
  error: ({ input }) => `${JSON.stringify(input)} is not a full release of an extension, such as 1.76.2`,
});

const restoreSchema = z
  .strictObject({
    cluster: clusterRefSchema.optional().describe("The garden cluster that holds the ShootStates."),
    file: z.string().min(1).optional().describe("A file of ShootStates. It holds keys: keep it out of Git."),
  })
  .refine(({ cluster, file }) => (cluster === undefined) !== (file === undefined), {
    error: "needs either cluster or file, and not both",
  });

const shootGroupSchema = z
  .strictObject({
    manifests: z
      .array(z.string().min(1))
      .min(1)
      .describe(
        "Files, folders and globs that hold Shoots, CloudProfiles, NamespacedCloudProfiles, Extensions and ControllerDeployments. Other kinds are ignored.",
      ),
    owner: z
      .enum(["gardenlet", "stack"])
      .default("gardenlet")
      .describe("Who writes these shoots' OperatingSystemConfigs. Under `gardenlet` the stack only forecasts."),
    new: z
      .array(z.string().min(1))
      .default([])
      .describe("`namespace/name` of the Shoots that the seed does not have yet. Any other must match a live Shoot."),
    migrateFrom: z
      .strictObject({ cluster: clusterRefSchema })
      .optional()
      .describe("The seed that these shoots move here from, with their state and hash versions. Needs `owner: stack`."),
    restoreFrom: restoreSchema
      .optional()
      .describe("Where the ShootStates are that these shoots are restored from. Needs `owner: stack`."),
    timeoutSeconds: z
      .number()
      .positive()
      .default(180)
      .describe("How long the OS extension may take over one OperatingSystemConfig."),
    errorGraceSeconds: z
      .number()
      .nonnegative()
      .default(30)
      .describe("How long an error that the OS extension reports is waited out, since it retries."),
  })
  .refine(({ migrateFrom, restoreFrom }) => !(migrateFrom && restoreFrom), {
    path: ["restoreFrom"],
    error: "cannot stand beside migrateFrom",
    params: { fix: "Keep migrateFrom while the old seed can be reached, and restoreFrom if it is lost." },
  })
  .refine(({ owner, migrateFrom, restoreFrom }) => owner === "stack" || !(migrateFrom || restoreFrom), {
    path: ["owner"],
    error: "must be stack for a move or a restore",
    params: { fix: "Set owner: stack. gardenlet moves its own shoots when spec.seedName changes." },
  });

export const seedSchema = z.strictObject({
  cluster: clusterRefSchema,
  gardenerVersion: gardenerVersionSchema
    .optional()
    .describe("The version of this seed's gardenlet. Default: the landscape's."),
  featureGates: z
    .record(z.string(), z.boolean())
    .default({})
    .describe("gardenlet's feature gates, where they differ from that version's defaults."),
  extensions: z
    .record(z.string().min(1), releaseSchema)
    .optional()
    .describe("By provider type, the release of its extension that reconciles next. Default: the one that runs."),
  nodes: nodeSettingsSchema.optional(),
  shoots: z
    .array(shootGroupSchema)
    .default([])
    .describe("The Shoots as they are about to be applied. A live Shoot without a manifest keeps its spec."),
  syncMachineClassCredentials: credentialsSettingSchema,
});

export type Seed = z.infer<typeof seedSchema>;
export type ShootGroup = z.infer<typeof shootGroupSchema>;

export function hasOwnedShoots({ shoots }: Seed): boolean {
  return shoots.some(({ owner }) => owner === "stack");
}
