import { z } from "zod";
import { cloudProfileSchema } from "./cloud-profile";
import { optional, text } from "./fields";
import { shootSchema } from "./shoot";

/** The extension resource in which gardenlet copies a Shoot to its seed. It is named like the shoot's namespace. */
export const clusterSchema = z.object({
  metadata: z.object({ name: text }),
  spec: z.object({ shoot: shootSchema, cloudProfile: optional(cloudProfileSchema) }),
});
