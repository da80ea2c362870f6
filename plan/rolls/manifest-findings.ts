import { type FieldPath, pathText } from "../../config/document";
import type { Finding } from "../../config/finding";
import type { Problem } from "../../config/problem";
import type { Manifest } from "./inputs";
import { shootName } from "./pool-view";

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
