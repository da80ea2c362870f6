import type { z } from "zod";
import type { FieldPath } from "../findings/field-path";
import type { Checked, Location } from "../findings/finding";
import { located, type Problem } from "../findings/problem";
import { describeIssue, plainMessage } from "./schema-issues";

/** One YAML or JSON value, which can say where in its file each field stands. */
export interface Document {
  readonly file: string;
  readonly value: unknown;
  /**
   * The place of a field, or of its nearest parent that exists. Any path but the empty one parses the text again, so
   * ask only when there is something to report.
   */
  locate(path: FieldPath): Location;
  /** A scalar as its author spelled it: `1.30` where the value is 1.3. */
  written?(path: FieldPath): string | undefined;
}

/** A value that has no text, such as an object read from a cluster. `file` names its source in messages. */
export function documentOf(file: string, value: unknown): Document {
  return { file, value, locate: () => ({ file }) };
}

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function valueAt(value: unknown, path: FieldPath): unknown {
  let found = value;
  for (const key of path) {
    if (typeof found !== "object" || found === null || !Object.hasOwn(found, key)) return undefined;
    found = Reflect.get(found, key);
  }
  return found;
}

/** The text at a path, if there is one and it is not empty. */
export function textAt(value: unknown, ...path: string[]): string | undefined {
  const found = valueAt(value, path);
  return typeof found === "string" && found !== "" ? found : undefined;
}

/** The part of a document under one field. */
export function subDocument(document: Document, prefix: FieldPath): Document {
  return {
    file: document.file,
    value: valueAt(document.value, prefix),
    locate: (path) => document.locate([...prefix, ...path]),
    written: (path) => document.written?.([...prefix, ...path]),
  };
}

/** A document that is wrong throughout is not helped by a thousand messages. */
export const maxFindings = 50;

/** Undefined where zod overflows the stack, as it does with about 100,000 issues in one value. */
function check<T>(schema: z.ZodType<T>, value: unknown): z.ZodSafeParseResult<T> | undefined {
  try {
    return schema.safeParse(value, { error: plainMessage });
  } catch (error) {
    if (error instanceof RangeError && error.message.includes("call stack")) return undefined;
    throw error;
  }
}

/**
 * Checks a document against a schema. Each issue becomes an error that names the field and its line.
 * A custom issue may carry `params: { code, fix }`.
 */
export function parseDocument<T>(document: Document, schema: z.ZodType<T>, subject: string): Checked<T> {
  const result = check(schema, document.value);
  const refuse = (problems: readonly Problem[]): Checked<T> => ({
    value: undefined,
    findings: located(subject, document.locate, problems),
  });
  if (!result) {
    const fix = "Check that this is the right file.";
    return refuse([{ code: "invalid-value", path: [], message: "it has too many faults to list", fix }]);
  }
  if (result.success) return { value: result.data, findings: [] };
  const context = {
    schema,
    valueAt: (path: FieldPath) => valueAt(document.value, path),
    written: (path: FieldPath) => document.written?.(path),
  };
  return refuse(result.error.issues.slice(0, maxFindings).flatMap((issue) => describeIssue(issue, context)));
}
