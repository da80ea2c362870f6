import { z } from "zod";
import type { FindingCode } from "../findings/codes/catalogue";
import { secretKeySchema } from "../objects/fields";

/** The node's bootstrap script. It differs from class to class, and is no credential. */
export const USER_DATA_KEY = "userData";

const keyMapSchema = z.record(secretKeySchema, secretKeySchema);

const providerKeysSchema = z
  .strictObject({
    keys: keyMapSchema.describe("Key in `cloudprovider`: its name in a class secret. Each must have a value."),
    optionalKeys: keyMapSchema
      .default({})
      .describe("The same, for keys that `cloudprovider` may lack. They are then removed from the class secret."),
  })
  .superRefine(({ keys, optionalKeys }, context) => {
    const refuse = (path: string[], message: string, fix: string): void =>
      context.addIssue({
        code: "custom",
        path,
        message,
        params: { code: "credentials-mapping-invalid" satisfies FindingCode, fix },
      });
    if (Object.keys(keys).length === 0) {
      refuse(["keys"], "needs at least one key", "Add `KEY_IN_CLOUDPROVIDER: KEY_IN_CLASS_SECRET`.");
    }
    const taken = new Set<string>();
    for (const [field, map] of Object.entries({ keys, optionalKeys })) {
      for (const [from, to] of Object.entries(map)) {
        if (from === USER_DATA_KEY || to === USER_DATA_KEY) {
          refuse([field, from], "userData is the node's bootstrap script, and is never copied", "Remove this entry.");
        } else if (taken.has(to)) {
          refuse([field, from], "another entry writes the same key", "Give each key of the class secret one source.");
        } else if (map === optionalKeys && Object.hasOwn(keys, from)) {
          refuse([field, from], "is also under keys", "Keep it in one of the two.");
        }
        taken.add(to);
      }
    }
  });

export const providerSettingsSchema = z
  .record(z.string().min(1), z.union([z.boolean(), providerKeysSchema]))
  .describe("By provider type: its keys, in place of the built-in ones if it has any; or false to leave it alone.");

export const credentialsSettingSchema = z
  .union([z.boolean(), z.strictObject({ providers: providerSettingsSchema.default({}) })])
  .optional()
  .describe("Keeps the cloud credentials in all of this seed's machine class secrets current. Default: false.");

export type ProviderSettings = z.infer<typeof providerSettingsSchema>;
