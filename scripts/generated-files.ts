import { z } from "zod";
import { landscapeSchema } from "../config/landscape";
import { findingsReference } from "./reference/findings";
import { landscapeReference } from "./reference/landscape-reference";
import { rollTriggers } from "./reference/roll-triggers";

/** The committed files that are derived from the source, by path. A test fails when one is stale. */
export function generatedFiles(): Record<string, string> {
  const schema = z.toJSONSchema(landscapeSchema, { io: "input", target: "draft-7" });
  return {
    "landscape.schema.json": `${JSON.stringify({ title: "Shootwright landscape", ...schema }, null, 2)}\n`,
    "docs/reference/findings.md": findingsReference(),
    "docs/reference/landscape.md": landscapeReference(schema),
    "docs/reference/roll-triggers.md": rollTriggers(),
  };
}
