import { z } from "zod";
import { landscapeSchema } from "../config/landscape";

/** The committed files that are derived from the source, by path. A test fails when one is stale. */
export function generatedFiles(): Record<string, string> {
  const schema = z.toJSONSchema(landscapeSchema, { io: "input", target: "draft-7" });
  return { "landscape.schema.json": `${JSON.stringify({ title: "Shootwright landscape", ...schema }, null, 2)}\n` };
}
