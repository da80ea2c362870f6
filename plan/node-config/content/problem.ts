import type { FieldPath } from "../../../config/document";
import type { Diagnosis, Finding, Severity } from "../../../config/finding";
import { objectPath } from "../../../config/kube-object";
import { describePath } from "../../../config/schema-issues";
import { poolsOf } from "../../../config/shoot";
import type { PoolManifest } from "./inputs";

/** A finding that has no subject or location yet. */
export interface Problem extends Diagnosis {
  /** @default "error" */
  readonly severity?: Severity;
  /** The Shoot's field, if one is at fault. */
  readonly path?: FieldPath;
}

export function poolPath({ shoot, pool }: PoolManifest, ...rest: FieldPath): FieldPath {
  return ["spec", "provider", "workers", poolsOf(shoot).findIndex(({ name }) => name === pool.name), ...rest];
}

/** The subject is the shoot, so that a problem which its pools share gives equal findings. */
export function toFinding({ shoot, locate }: Pick<PoolManifest, "shoot" | "locate">, problem: Problem): Finding {
  const { code, severity = "error", path, message, fix } = problem;
  const location = path && locate?.(path);
  return {
    code,
    severity,
    subject: objectPath(shoot.metadata),
    message: path ? `${describePath(path)}: ${message}` : message,
    fix,
    ...(location && { location }),
  };
}
