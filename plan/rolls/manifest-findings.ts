import { type FieldPath, pathText } from "../../config/document";
import type { Diagnosis, Finding, Severity } from "../../config/finding";
import type { Manifest } from "./inputs";
import { shootName } from "./pool-view";

/** Something wrong with one field of a manifest. */
export interface Problem extends Diagnosis {
  readonly path: FieldPath;
  /** @default "error" */
  readonly severity?: Severity;
}

export function poolPath(index: number, ...rest: FieldPath): FieldPath {
  return ["spec", "provider", "workers", index, ...rest];
}

export function manifestFinding(manifest: Manifest, { code, path, message, fix, severity }: Problem): Finding {
  const location = manifest.locate?.(path);
  return {
    code,
    severity: severity ?? "error",
    subject: shootName(manifest.shoot),
    message: `${pathText(path)}: ${message}`,
    fix,
    ...(location && { location }),
  };
}

export function isFatal({ severity = "error" }: Problem): boolean {
  return severity === "error";
}
