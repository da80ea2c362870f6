import { type FieldPath, pathText } from "../../../findings/field-path";
import { formatDuration, parseDuration } from "../../../gardener/duration";
import { sha256 } from "../../../gardener/hash";
import { sortedEntries } from "../../../gardener/key-order";
import { formatQuantity, parseQuantity } from "../../../gardener/quantity";
import { isMapping } from "../../../input/document";
import type { KubeObject } from "../../../objects/kube-object";

/** Marks an object as the stack's, and tells of a field that the manifest has dropped since. */
const digestAnnotation = "shootwright/manifest-digest";

function digestOf(manifest: KubeObject): string {
  const sorted = (_key: string, value: unknown): unknown =>
    isMapping(value) ? Object.fromEntries(sortedEntries(value)) : value;
  return sha256(JSON.stringify(manifest, sorted)).slice(0, 16);
}

export function withDigest(manifest: KubeObject): KubeObject {
  const annotations = { ...manifest.metadata.annotations, [digestAnnotation]: digestOf(manifest) };
  return { ...manifest, metadata: { ...manifest.metadata, annotations } };
}

export function isOurGardenObject(live: KubeObject): boolean {
  return live.metadata.annotations?.[digestAnnotation] !== undefined;
}

/** The fields of `wanted` that `actual` lacks or has otherwise. What only `actual` has, such as defaults, is its own. */
export function differingFields(wanted: unknown, actual: unknown, path: FieldPath = []): string[] {
  if (Array.isArray(wanted) && Array.isArray(actual) && wanted.length === actual.length) {
    return wanted.flatMap((item, index) => differingFields(item, actual[index], [...path, index]));
  }
  if (isMapping(wanted) && isMapping(actual)) {
    return Object.entries(wanted).flatMap(([key, child]) => differingFields(child, actual[key], [...path, key]));
  }
  return storedForms(wanted).includes(actual) ? [] : [pathText(path)];
}

/** The operator's defaulting webhook passes an object through Go types, which respell some values and omit empty ones. */
function storedForms(value: unknown): unknown[] {
  const empty = !value || (typeof value === "object" && Object.keys(value).length === 0);
  const text = typeof value === "string" || typeof value === "number" ? String(value) : "";
  const [duration, quantity] = [parseDuration(text), parseQuantity(text)];
  return [
    value,
    ...(empty ? [undefined] : []),
    ...(duration === undefined ? [] : [formatDuration(duration)]),
    ...(quantity ? [formatQuantity(quantity)] : []),
  ];
}

/** The fields that only `actual` has, outside of lists. */
export function extraFields(wanted: unknown, actual: unknown, path: FieldPath = []): string[] {
  if (wanted === undefined) return [pathText(path)];
  if (!isMapping(wanted) || !isMapping(actual)) return [];
  return Object.entries(actual).flatMap(([key, child]) => extraFields(wanted[key], child, [...path, key]));
}

/** What a write of the manifest would change in the live object, in words; undefined if nothing. */
export function describeDrift(manifest: KubeObject, live: KubeObject | undefined): string | undefined {
  if (!live) return "it does not exist";
  const fields = differingFields(manifest, live);
  if (fields.length > 0) return `it differs from its manifest in ${fields.join(", ")}`;
  if (!isOurGardenObject(live)) return "it is not the stack's yet";
  const written = live.metadata.annotations?.[digestAnnotation];
  return written === digestOf(manifest) ? undefined : "its manifest has changed since the last write";
}
