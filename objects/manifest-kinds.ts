import { type FieldPath, pathText } from "../findings/field-path";
import type { Finding } from "../findings/finding";
import { type Document, isMapping, textAt, valueAt } from "../input/document";
import { nearestName } from "../input/nearest-name";
import { objectPath } from "./kube-object";

const group = "core.gardener.cloud";
export const manifestKinds = ["Shoot", "CloudProfile", "NamespacedCloudProfile"];

export function manifestName(value: unknown, defaultNamespace?: string): string {
  const namespace = textAt(value, "metadata", "namespace") ?? defaultNamespace;
  return objectPath({ namespace, name: textAt(value, "metadata", "name") ?? "(no name)" });
}

export function isManifest(value: unknown): boolean {
  return manifestKinds.includes(textAt(value, "kind") ?? "") && !!textAt(value, "apiVersion")?.startsWith(`${group}/`);
}

const hasPools = (value: unknown): boolean => valueAt(value, ["spec", "provider", "workers"]) !== undefined;

type Doubt = Pick<Finding, "message" | "fix"> & { readonly path: FieldPath };

/** A Shoot with a slip in its first two lines. */
function misnamed(value: unknown): Doubt | undefined {
  const [apiVersion, kind] = [textAt(value, "apiVersion"), textAt(value, "kind")];
  const inGroup = apiVersion === undefined || nearestName(apiVersion.split("/")[0] ?? "", [group]) !== undefined;
  const kindIsLost = inGroup || !/^\w+$/.test(kind ?? "");
  const meant = nearestName(kind ?? "", manifestKinds) ?? (hasPools(value) && kindIsLost ? "Shoot" : undefined);
  if (!meant || !(inGroup || hasPools(value))) return undefined;
  const field = kind === meant ? "apiVersion" : "kind";
  const message = `it looks like a ${meant}, but its ${field} does not say so`;
  return { path: [field], message, fix: `Write "apiVersion: ${group}/v1beta1" and "kind: ${meant}".` };
}

/** A reference to a Shoot has its kind too, but no spec. */
function pathOfNested(value: unknown): PropertyKey[] | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  for (const [key, child] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    const rest = hasPools(child) || (isManifest(child) && valueAt(child, ["spec"])) ? [] : pathOfNested(child);
    if (rest) return [key, ...rest];
  }
  return undefined;
}

/** A Shoot in a List that has lost its kind, in a template, or under a key that it was indented below. */
function nested(value: unknown): Doubt | undefined {
  // A seed's Cluster holds a copy of its Shoot, and a snapshot may lie among the manifests.
  const path = textAt(value, "apiVersion")?.startsWith("extensions.gardener.cloud/") ? undefined : pathOfNested(value);
  if (!path) return undefined;
  const fix =
    path[0] === "items"
      ? 'Write "kind: List" above the items, and start each item with "- ".'
      : "Make it a document of its own, render the file first, or leave the file out.";
  return { path, message: `${pathText(path)} looks like a Shoot or CloudProfile, and would not be read there`, fix };
}

/** What Git leaves in place of a file that it could not check out, and a manifest that is quoted as a whole. */
function standIn(text: string): Doubt | undefined {
  if (!/^version https:\/\/git-lfs|^[\w./-]+\.(ya?ml|json)$|core\.gardener\.cloud\//.test(text)) return undefined;
  const fix = "Check the file out whole, with links and LFS, and do not put a manifest in quotes.";
  return { path: [], message: "it is a single text, which may stand for a manifest", fix };
}

/** Other kinds are ignored, but no Shoot may pass for one of them. */
export function checkIgnored(document: Document): Finding[] {
  const { value } = document;
  const doubt = isMapping(value) ? (misnamed(value) ?? nested(value)) : typeof value === "string" && standIn(value);
  if (!doubt) return [];
  const { path, ...said } = doubt;
  const subject = manifestName(path.length > 0 && isMapping(valueAt(value, path)) ? valueAt(value, path) : value);
  return [{ code: "unknown-kind", severity: "error", subject, ...said, location: document.locate(path) }];
}
