import type { z } from "zod";
import { type FieldPath, pathText } from "../findings/field-path";
import type { Problem } from "../findings/problem";
import { knownKeys } from "./known-keys";
import { nearestName } from "./nearest-name";
import { isPastedText } from "./pasted-text";

type Issue = z.core.$ZodIssue;

export interface IssueContext {
  readonly schema: z.core.$ZodType;
  valueAt(path: FieldPath): unknown;
  written(path: FieldPath): string | undefined;
}

function describePath(path: FieldPath): string {
  return pathText(path) || "the document";
}

const typeNames: Readonly<Record<string, string>> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  tuple: "a list",
  object: "a mapping",
  record: "a mapping",
};

function typeOf(value: unknown): string {
  if (value === null) return "empty";
  if (typeof value === "boolean") return "a boolean";
  return typeNames[Array.isArray(value) ? "array" : typeof value] ?? typeof value;
}

/** Fields whose values may be secret are named, and never quoted. */
function maySpell(path: FieldPath): boolean {
  return !path.some((key) => /^(data|stringData|values)$|password|token$|secret$/i.test(String(key)));
}

function unknownKeys(keys: readonly string[], parent: FieldPath, context: IssueContext): Problem[] {
  const known = [...new Set(knownKeys(context.schema, parent))];
  return keys.map((key) => {
    const path = [...parent, key];
    const nearest = nearestName(key, known);
    const choices = known.length > 0 ? ` The fields here are ${known.join(", ")}.` : "";
    const fix = nearest ? `Did you mean ${nearest}?` : `Remove it, or check its indentation.${choices}`;
    return { path, code: "unknown-field", message: `${describePath(path)} is not a known field`, fix };
  });
}

function missing(path: FieldPath, wanted: string, context: IssueContext): Problem {
  const [parent, key] = [path.slice(0, -1), String(path.at(-1))];
  const known = knownKeys(context.schema, parent);
  const strangers = Object.keys(context.valueAt(parent) ?? {}).filter((name) => !known.includes(name));
  const slip = nearestName(key, strangers);
  const fix = slip ? `Rename ${slip} to ${key}.` : `Add ${key}${wanted && ` (${wanted})`}.`;
  return { path, code: "missing-field", message: `${describePath(path)} is missing`, fix };
}

function wrongType(path: FieldPath, expected: readonly string[], context: IssueContext): Problem {
  const value = context.valueAt(path);
  const wanted = [...new Set(expected.map((type) => typeNames[type] ?? type))].join(" or ");
  if (value === undefined) return missing(path, wanted, context);
  const field = describePath(path);
  const problem = { path, code: "wrong-type", message: `${field} must be ${wanted}, but is ${typeOf(value)}` } as const;
  if (expected.includes("string") && (typeof value === "number" || typeof value === "boolean")) {
    const written = maySpell(path) ? context.written(path) : undefined;
    if (written === undefined) return { ...problem, fix: "Put the value in quotes." };
    const message = `${field} must be text, but ${written} without quotes is ${typeOf(value)}`;
    return { ...problem, message, fix: `Write "${written}", in quotes.` };
  }
  if (typeof value === "string" && /^(true|false|-?\d+)$/.test(value) && /number|true/.test(wanted)) {
    return { ...problem, fix: `Write ${wanted}, without quotes.` };
  }
  const hint = expected.includes("array") ? ': start each entry with "- ", or put the entries in [ ]' : "";
  return { ...problem, fix: `Write ${wanted}${hint}.` };
}

/** Quotes would not mend a bare number where the schema's own example has a unit. */
function lacksUnit(issue: Issue, path: FieldPath, context: IssueContext): Problem | undefined {
  if (typeof context.valueAt(path) !== "number" || !/ such as \d+[a-z]/i.test(issue.message)) return undefined;
  return { ...otherProblem(issue, path, context), code: "wrong-type", fix: "Add its unit." };
}

function notAllowed(path: FieldPath, values: readonly unknown[], context: IssueContext): Problem {
  const value = context.valueAt(path);
  const allowed = values.map(String);
  const wanted = allowed.length === 1 ? allowed.join("") : `one of ${allowed.join(", ")}`;
  if (value === undefined) return missing(path, wanted, context);
  const nearest = typeof value === "string" && allowed.length > 1 ? nearestName(value, allowed) : undefined;
  return {
    path,
    code: "invalid-value",
    message: `${describePath(path)} cannot be ${spell(path, context) ?? typeOf(value)}`,
    fix: nearest ? `Did you mean ${nearest}? It must be ${wanted}.` : `Write ${wanted}.`,
  };
}

function spell(path: FieldPath, context: IssueContext): string | undefined {
  const value = context.valueAt(path);
  if (!maySpell(path) || typeof value === "object" || value === undefined) return undefined;
  if (typeof value !== "string") return context.written(path) ?? String(value);
  // Long or many-lined text in the wrong place may be a pasted key or kubeconfig.
  return value.length <= 64 && !isPastedText(value) ? JSON.stringify(value) : undefined;
}

/** Reports the alternative that the author most likely meant: the one with the fewest complaints. */
function noAlternative(issue: z.core.$ZodIssueInvalidUnion, path: FieldPath, context: IssueContext): Problem[] {
  if ("options" in issue && Array.isArray(issue.options)) return [notAllowed(path, issue.options, context)];
  const atTop = issue.errors.flatMap((issues) => issues.filter((inner) => inner.path.length === 0));
  const values = atTop.flatMap((inner) => (inner.code === "invalid_value" ? [inner.values] : []));
  if (values.length > 0 && values.length === issue.errors.length) return [notAllowed(path, values.flat(), context)];
  const types = atTop.flatMap((inner) => (inner.code === "invalid_type" ? [inner.expected] : []));
  const [likeliest] = issue.errors
    .filter((issues) => !issues.some((inner) => inner.path.length === 0 && inner.code === "invalid_type"))
    .sort((left, right) => left.length - right.length);
  if (likeliest) return likeliest.flatMap((inner) => describeIssue(inner, context, path));
  return [types.length > 0 ? wrongType(path, types, context) : otherProblem(issue, path, context)];
}

function bound(issue: z.core.$ZodIssueTooSmall | z.core.$ZodIssueTooBig): string {
  const [limit, word] =
    issue.code === "too_small"
      ? [issue.minimum, issue.inclusive ? "at least" : "more than"]
      : [issue.maximum, issue.inclusive ? "at most" : "less than"];
  const units: Record<string, [string, string]> = {
    string: [" character", " characters"],
    array: [" entry", " entries"],
  };
  return `${word} ${limit}${units[issue.origin]?.[limit === 1 ? 0 : 1] ?? ""}`;
}

/** In place of zod's own words, where a schema has none. */
export const plainMessage: z.core.$ZodErrorMap = (issue) => {
  if (issue.code !== "too_small" && issue.code !== "too_big") return undefined;
  if (issue.code === "too_big") return "is too large";
  return issue.minimum === 1 && issue.origin !== "number" ? "is empty" : "is too small";
};

function otherProblem(issue: Issue, path: FieldPath, context: IssueContext): Problem {
  const params = issue.code === "custom" ? issue.params : undefined;
  const spelled = spell(path, context);
  const value = spelled === undefined || issue.message.includes(spelled) ? "" : ` (${spelled})`;
  const sized = issue.code === "too_small" || issue.code === "too_big";
  return {
    path,
    code: params?.code ?? "invalid-value",
    message: `${describePath(path)}${value}: ${issue.message}`,
    fix: typeof params?.fix === "string" ? params.fix : sized ? `Give ${bound(issue)}.` : "Correct this value.",
  };
}

/** Says what a zod issue means for the author of the file, and what to do. */
export function describeIssue(issue: Issue, context: IssueContext, parent: FieldPath = []): Problem[] {
  const path = [...parent, ...issue.path];
  switch (issue.code) {
    case "unrecognized_keys":
      return unknownKeys(issue.keys, path, context);
    case "invalid_type":
      return [lacksUnit(issue, path, context) ?? wrongType(path, [issue.expected], context)];
    case "invalid_value":
      return [notAllowed(path, issue.values, context)];
    case "invalid_union":
      return noAlternative(issue, path, context);
    case "invalid_key": {
      const cause = issue.issues.map(({ message }) => message).join("; ");
      const message = `${describePath(path)} is not allowed as a name: ${cause}`;
      return [{ path, code: "invalid-value", message, fix: "Rename it." }];
    }
    default:
      return [otherProblem(issue, path, context)];
  }
}
