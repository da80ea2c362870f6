import { type FieldPath, pathText } from "../../../findings/field-path";
import type { Finding } from "../../../findings/finding";
import type { Problem } from "../../../findings/problem";
import type { Manifest } from "./inputs";
import { shootName } from "./pool-view";

/** Without a path, no one field of the Shoot is at fault. */
export type ShootProblem = Omit<Problem, "path"> & { readonly path?: FieldPath };

export function poolPath(index: number, ...rest: FieldPath): FieldPath {
  return ["spec", "provider", "workers", index, ...rest];
}

/** The subject is the shoot, so that a problem which its pools share gives equal findings. */
export function manifestFinding(manifest: Manifest, { code, path, message, fix, severity }: ShootProblem): Finding {
  const location = path && manifest.locate?.(path);
  return {
    code,
    severity: severity ?? "error",
    subject: shootName(manifest.shoot),
    message: path ? `${pathText(path)}: ${message}` : message,
    fix,
    ...(location && { location }),
  };
}
