import type { FieldPath } from "../../config/field-path";
import type { Finding } from "../../config/finding";
import type { WantedObject } from "../../config/garden-objects";
import { objectLabel } from "../../config/kube-object";
import type { Problem } from "../../config/problem";

export function inManifest({ object, document }: WantedObject, problems: readonly Problem[]): Finding[] {
  return located(objectLabel(object), (path) => document.locate(path), problems);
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

/** The first few of a list, for a message. */
export function someOf(names: readonly string[], limit = 8): string {
  const rest = names.length - limit;
  return `${names.slice(0, limit).join(", ")}${rest > 0 ? ` and ${rest} more` : ""}`;
}
