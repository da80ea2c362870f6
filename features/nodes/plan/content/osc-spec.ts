import { z } from "zod";
import { base64 } from "../../../../input/base64";

const unitSchema = z.object({
  name: z.string(),
  command: z.enum(["start", "restart", "stop"]).optional(),
  enable: z.boolean().optional(),
  content: z.string().optional(),
  /** The agent restarts the unit when one of these files changes. */
  filePaths: z.array(z.string()).optional(),
});

/** `text` is never encoded, so that a diff can be read. `encoding` says how it goes to the API server. */
const inlineSchema = z.object({ encoding: z.enum(["", "b64"]), text: z.string() });

const fileSchema = z.object({
  path: z.string(),
  permissions: z.number(),
  /** Exactly one of `inline`, `secretRef` and `imageRef`. */
  content: z.object({
    inline: inlineSchema.optional(),
    secretRef: z.object({ name: z.string(), dataKey: z.string() }).optional(),
    imageRef: z.object({ image: z.string(), filePathInImage: z.string() }).optional(),
    /** Keeps a placeholder legible in the user data, where machine-controller-manager replaces it. */
    transmitUnencoded: z.boolean().optional(),
  }),
});

const rotationSchema = z.object({ lastInitiationTime: z.string().optional() });

/** The spec of an OperatingSystemConfig, with its inline files as text. */
export const oscSpecSchema = z.object({
  type: z.string(),
  purpose: z.enum(["provision", "reconcile"]),
  providerConfig: z.record(z.string(), z.unknown()).optional(),
  criConfig: z
    .object({
      name: z.string(),
      cgroupDriver: z.enum(["cgroupfs", "systemd"]).optional(),
      containerd: z.object({ sandboxImage: z.string() }).optional(),
    })
    .optional(),
  reloadConfigFilePath: z.string().optional(),
  inPlaceUpdates: z
    .object({
      kubelet: z.string(),
      operatingSystemVersion: z.string(),
      credentialsRotation: z
        .object({ certificateAuthorities: rotationSchema, serviceAccountKey: rotationSchema })
        .optional(),
    })
    .optional(),
  units: z.array(unitSchema),
  files: z.array(fileSchema),
});

export type OscSpec = z.infer<typeof oscSpecSchema>;
export type OscUnit = z.infer<typeof unitSchema>;
export type OscFile = z.infer<typeof fileSchema>;

export type WireFile = Omit<OscFile, "content"> & {
  content: Omit<OscFile["content"], "inline"> & { inline?: { encoding: "" | "b64"; data: string } };
};
export type WireSpec = Omit<OscSpec, "files"> & { files: WireFile[] };

/** The spec as the API server takes it. */
export function toWireSpec(spec: OscSpec): WireSpec {
  return { ...spec, files: spec.files.map(toWireFile) };
}

function toWireFile({ content: { inline, ...content }, ...file }: OscFile): WireFile {
  if (!inline) return { ...file, content };
  const { encoding, text } = inline;
  const data = encoding === "b64" ? base64(text) : text;
  return { ...file, content: { inline: { encoding, data }, ...content } };
}
