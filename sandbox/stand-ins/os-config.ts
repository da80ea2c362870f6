import { z } from "zod";
import { objectMetaSchema } from "../../objects/kube-object";

const fileSchema = z.looseObject({
  path: z.string(),
  permissions: z.number().optional(),
  content: z.looseObject({
    inline: z.object({ encoding: z.string().optional(), data: z.string() }).optional(),
    imageRef: z.unknown().optional(),
    transmitUnencoded: z.boolean().optional(),
  }),
});

const unitSchema = z.looseObject({ name: z.string(), content: z.string().optional() });

/** An OperatingSystemConfig as the stand-ins read it. It shares nothing with the product's own idea of one. */
export const osConfigSchema = z.object({
  apiVersion: z.string(),
  kind: z.string(),
  metadata: objectMetaSchema,
  spec: z
    .object({
      purpose: z.string().optional(),
      class: z.string().optional(),
      reloadConfigFilePath: z.string().optional(),
      inPlaceUpdates: z.unknown().optional(),
      units: z.array(unitSchema).nullish(),
      files: z.array(fileSchema).nullish(),
    })
    .default({}),
  status: z
    .object({
      lastOperation: z.object({ type: z.string(), state: z.string() }).optional(),
      state: z.unknown().optional(),
    })
    .default({}),
});

export type OsConfig = z.infer<typeof osConfigSchema>;
export type OsFile = z.infer<typeof fileSchema>;
export type OsUnit = z.infer<typeof unitSchema>;

export function inlineText({ content: { inline } }: OsFile): string {
  return Buffer.from(inline?.data ?? "", inline?.encoding === "b64" ? "base64" : "utf8").toString();
}
