import { z } from "zod";
import type { ProcessResult } from "../processes";

const values = z.record(z.string(), z.unknown());
const resourceState = z.looseObject({ inputs: values.optional(), outputs: values.optional() });

const previewSchema = z.object({
  steps: z
    .array(
      z.object({
        op: z.string(),
        urn: z.string(),
        oldState: resourceState.optional(),
        newState: resourceState.optional(),
        diffReasons: z.array(z.string()).nullish(),
        detailedDiff: values.nullish(),
      }),
    )
    .default([]),
  diagnostics: z.array(z.object({ message: z.string().default(""), severity: z.string().default("") })).default([]),
});

type Parsed = z.infer<typeof previewSchema>;

/** One step of the engine, with the type token and logical name taken from its URN. */
export type Step = Parsed["steps"][number] & { readonly type: string; readonly name: string };

export interface Preview extends ProcessResult {
  readonly steps: readonly Step[];
  /** The steps that would do something: all but `same`, `read` and `refresh`. */
  readonly changes: readonly Step[];
  /** What the program and the plugins logged. */
  readonly diagnostics: Parsed["diagnostics"];
}

/** Reads what `pulumi preview --json` printed, whether or not the preview succeeded. */
export function parsePreview(result: ProcessResult): Preview {
  if (!result.stdout.startsWith("{")) throw new Error(`pulumi preview printed no JSON:\n${result.output}`);
  const parsed = previewSchema.parse(JSON.parse(result.stdout));
  const steps = parsed.steps.map((step) => {
    const [, , types = "", ...name] = step.urn.split("::");
    return { ...step, type: types.slice(types.lastIndexOf("$") + 1), name: name.join("::") };
  });
  const changes = steps.filter(({ op }) => !["same", "read", "refresh"].includes(op));
  return { ...result, steps, changes, diagnostics: parsed.diagnostics };
}
