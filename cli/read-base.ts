import { warning } from "../findings/finding";
import type { CheckedManifests } from "../objects/manifests";
import { readManifests } from "../objects/read-manifests";

export interface BaseOptions {
  readonly base?: readonly string[] | undefined;
  readonly namespace?: string | undefined;
  /** Read only if some path is `-`. */
  readonly stdin?: Uint8Array | undefined;
}

/** The manifests of `--base`. It is empty before the first Shoot, but also when its renderer has failed. */
export function readBase({ base = [], stdin, namespace }: BaseOptions): CheckedManifests {
  const read = readManifests(base, { stdin, namespace, mayBeEmpty: true });
  if (base.length === 0 || read.value?.shoots.length !== 0) return read;
  const message = "it holds no Shoot, so no deletion can be seen";
  const fix = "Unless there was no Shoot before this change, check the path and the command that renders it.";
  return { ...read, findings: [...read.findings, warning("no-manifests", "--base", message, fix)] };
}
