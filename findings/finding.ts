import type { FindingCode } from "./codes/catalogue";
import { printable, printableLines } from "./plain-text";

export type Severity = "error" | "warning" | "info";

/** Where in a user's file something stands. Lines and columns count from 1. */
export interface Location {
  readonly file: string;
  readonly line?: number;
  readonly column?: number;
}

/** A problem or a notice, as data. No field ever holds a secret value. */
export interface Finding {
  /** Stable, kebab-case; pipelines may match on it. */
  readonly code: FindingCode;
  readonly severity: Severity;
  /** What it is about: a shoot, a pool, a field or an object. */
  readonly subject: string;
  readonly message: string;
  readonly fix: string;
  readonly location?: Location;
}

/** What a check knows of a finding. Its caller adds the subject and the place. */
export type Diagnosis = Pick<Finding, "code" | "message" | "fix">;

/** The result of reading input: a value only if no finding is an error. */
export interface Checked<T> {
  readonly value: T | undefined;
  readonly findings: readonly Finding[];
}

export function isError(finding: Finding): boolean {
  return finding.severity === "error";
}

/** Two lines for a person: `file:line:column: subject: message [code]`, then the fix. Quoted text stays text. */
export function describeFinding({ code, subject, message, fix, location }: Finding): string {
  const place = location && [location.file, location.line, location.column].filter(Boolean).join(":");
  const indented = (text: string): string => printableLines(text).replace(/\n(?! {2})/g, "\n  ");
  const about = printable(place ? `${place}: ${subject}` : subject);
  return `${about}: ${indented(message)} [${code}]${fix && `\n  fix: ${indented(fix)}`}`;
}

const withSeverity =
  (severity: Severity) =>
  (code: FindingCode, subject: string, message: string, fix: string, location?: Location): Finding => ({
    code,
    severity,
    subject,
    message,
    fix,
    ...(location && { location }),
  });

export const error = withSeverity("error");
export const warning = withSeverity("warning");
export const info = withSeverity("info");

/** Each finding once. Sections that read the same broken file, for one, each report it. */
export function distinct(findings: readonly Finding[]): Finding[] {
  return [...new Map(findings.map((finding) => [JSON.stringify(finding), finding])).values()];
}
