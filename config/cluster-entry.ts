import { z } from "zod";
import { isPastedText } from "../input/pasted-text";
import { secretRefSchema } from "./secret-ref";

export const clusterNameSchema = z
  .string()
  .regex(/^[A-Za-z0-9][A-Za-z0-9._-]*$/, "must be a name of letters, digits, dots, dashes and underscores");

/** The name of an entry under `clusters`. A field of this schema must be called `cluster`, so that it is checked. */
export const clusterRefSchema = clusterNameSchema.describe("The name of an entry under `clusters`.");

export const clusterEntrySchema = z
  .strictObject({
    kubeconfig: z
      .union([z.string().min(1), secretRefSchema], { error: "must be a path, or {secretConfig: KEY}" })
      .refine((value) => typeof value !== "string" || !isPastedText(value), {
        error: "holds a file's contents, but must be its path",
        params: { fix: "Name the file, or keep its text in the stack's config and write {secretConfig: KEY}." },
      })
      .optional()
      .describe("The path of a kubeconfig, or a secret that holds one. The ambient kubeconfig is never used."),
    context: z.string().min(1).optional().describe("The kubeconfig's context. Default: its current context."),
    snapshot: z
      .string()
      .min(1)
      .optional()
      .describe(
        "A file from `shootwright snapshot` or `kubectl get -o yaml`, in the cluster's place. For previews only.",
      ),
  })
  .refine((entry) => (entry.kubeconfig === undefined) !== (entry.snapshot === undefined), {
    error: "needs either kubeconfig or snapshot, and not both",
  });

export type ClusterEntry = z.infer<typeof clusterEntrySchema>;
