import type { FieldPath } from "./field-path";
import type { Diagnosis, Finding, Severity } from "./finding";

/** Something wrong with one field: a finding that does not know its file yet. */
export interface Problem extends Diagnosis {
  readonly path: FieldPath;
  /** @default "error" */
  readonly severity?: Severity;
}

export function located(
  subject: string,
  locate: (path: FieldPath) => Finding["location"],
  problems: readonly Problem[],
): Finding[] {
  return problems.map(({ code, severity = "error", message, fix, path }) => {
    return { code, severity, subject, message, fix, location: locate(path) };
  });
}

export function isFatal({ severity = "error" }: Problem): boolean {
  return severity === "error";
}
