import type { Finding } from "../findings/finding";
import { FindingsError } from "../findings/findings-error";
import { ClusterError } from "./api-error";
import { EntryError } from "./entry-error";

/** A failed read as findings, so that one unreachable cluster does not hide the rest. A bug is thrown on. */
export function readFailure(error: unknown, subject: string): readonly Finding[] {
  if (error instanceof FindingsError) return error.findings;
  if (!(error instanceof ClusterError)) throw error;
  const fix = "Mend the access to this cluster and run again. Nothing is assumed about what could not be read.";
  const advice = error instanceof EntryError ? error.advice : { fix };
  const message = error.message.startsWith(`${subject}: `) ? error.message.slice(subject.length + 2) : error.message;
  return [{ code: "cluster-unreadable", severity: "error", subject, message, ...advice }];
}
