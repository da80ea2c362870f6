import { z } from "zod";

/** One value, or a list of which any may match. */
const anyOf = (value: z.ZodType<string>, what: string): z.ZodOptional<z.ZodType<string | string[]>> =>
  z.union([value, z.array(value).min(1)], { error: `must be ${what}, or a list of them` }).optional();

const name = z.string().min(1);
const purposes = ["evaluation", "testing", "development", "production", "infrastructure"] as const;

/** Selects shoots. Every key that is given must match. */
export const shootMatchSchema = z.strictObject({
  purpose: anyOf(z.enum(purposes), `one of ${purposes.join(", ")}`).describe("The Shoot's `spec.purpose`."),
  project: anyOf(name, "a project's name").describe("The project's name, or its namespace."),
  seed: anyOf(name, "a seed's name").describe("The seed that runs the control plane."),
  shoot: anyOf(name, "a Shoot's name").describe("`namespace/name`, or the name alone."),
  labels: z.record(name, z.string()).optional().describe("Labels that the Shoot has, all of them."),
});

export type ShootMatch = z.infer<typeof shootMatchSchema>;
