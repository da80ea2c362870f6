import type { FieldPath } from "../../../findings/field-path";
import { sha256 } from "../../../gardener/hash";
import { sortedJson } from "../../../gardener/json-text";
import { isMapping, textAt, valueAt } from "../../../input/document";
import { type KubeObject, kubeObjectSchema } from "../../../objects/kube-object";
import { type Shoot, shootSchema } from "../../../objects/shoot";
import { compareTexts, isPartial, matchesPrefix } from "../../forecast/plan/offered-versions";
import { entryName } from "../../forecast/plan/ownership";
import { appliedFields, isIntact, type Manager, managersOf, ownsField } from "./field-owners";
import { MANIFEST, MARK_PREFIX, markOf, ROLLOUT, SENT_OPERATIONS, STACK } from "./marks";

/** A version that the manifest writes, and that maintenance has left behind. */
export interface KeptVersion {
  readonly path: FieldPath;
  readonly written: string;
  readonly stored: string;
}

export interface ApplyBody {
  /** What the stack sends in place of the manifest. */
  readonly body: KubeObject;
  readonly digest: string;
  /** False if the manifest was applied, and nobody has changed a field of it since. */
  readonly differs: boolean;
  readonly kept: readonly KeptVersion[];
  /** The annotations whose operation an earlier apply has sent. */
  readonly sent: readonly string[];
}

const VERSION = ["spec", "kubernetes", "version"];
const WORKERS = ["spec", "provider", "workers"];

/** What the garden writes, and an export therefore holds. */
const SERVER_METADATA = new Set([
  ...["uid", "resourceVersion", "generation", "creationTimestamp", "selfLink", "managedFields", "finalizers"],
  ...["deletionTimestamp", "deletionGracePeriodSeconds"],
]);

/** `stack` is undefined in a plan that does not know it. */
export function applyBody(manifest: KubeObject, stored: KubeObject | undefined, stack: string | undefined): ApplyBody {
  const wanted = declaredPart(manifest);
  const digest = manifestDigest(manifest);
  const managers = stored ? managersOf(stored) : [];
  const kept = stored?.kind === "Shoot" ? raisedByMaintenance(wanted, stored, managers) : [];
  const spec = kept.reduce((value, { path }) => withValue(value, path.slice(1), undefined), wanted.spec);
  const { labels } = wanted.metadata;
  const annotations = pick(wanted.metadata.annotations, (key) => !(key in SENT_OPERATIONS));
  const marks = { [MANIFEST]: digest, ...(stack !== undefined && { [STACK]: stack }) };
  const differs =
    !stored ||
    Object.entries(marks).some(([key, value]) => markOf(stored, key) !== value) ||
    !isIntact({ metadata: { labels, annotations }, spec }, stored, appliedFields(managers));
  // An apply removes what an earlier one set, and the rollout's mark must outlast an edit.
  const rollout = pick(stored?.metadata.annotations, (key) => key === ROLLOUT);
  const sent = Object.entries(SENT_OPERATIONS).flatMap(([key, record]) =>
    stored && markOf(wanted, key) !== undefined && markOf(wanted, key) === markOf(stored, record) ? key : [],
  );
  const annotated = { ...annotations, ...operations(wanted, stored, sent), ...marks, ...rollout };
  const body = { ...wanted, metadata: { ...wanted.metadata, annotations: annotated }, spec };
  return { body, digest, differs, kept, sent };
}

/** What a forecast is to judge: the body with the versions that stay, and only the operations that are new. */
export function shootOfBody({ body, kept, sent }: ApplyBody): Shoot {
  const annotations = pick(body.metadata.annotations, (key) => !sent.includes(key));
  const spec = kept.reduce((value, { path, stored }) => withValue(value, path.slice(1), stored), body.spec);
  return shootSchema.parse({ ...body, spec, metadata: { ...body.metadata, annotations } });
}

export function manifestDigest(manifest: KubeObject): string {
  return sha256(sortedJson(declaredPart(manifest))).slice(0, 16);
}

function declaredPart({ status: _, metadata, ...rest }: KubeObject): KubeObject {
  const users = (marks: typeof metadata.labels): object | undefined => {
    const left = pick(marks, (key) => !key.startsWith(MARK_PREFIX));
    return Object.keys(left).length > 0 ? left : undefined;
  };
  const own = pick(metadata, (key) => !SERVER_METADATA.has(key));
  return kubeObjectSchema.parse({
    ...rest,
    metadata: { ...own, labels: users(metadata.labels), annotations: users(metadata.annotations) },
  });
}

function pick<T>(
  record: Readonly<Record<string, T>> | null | undefined,
  wanted: (key: string) => boolean,
): Record<string, T> {
  return Object.fromEntries(Object.entries(record ?? {}).filter(([key]) => wanted(key)));
}

/** An operation is sent when it first stands in the manifest. Later applies only leave what Gardener has yet to take. */
function operations(
  wanted: KubeObject,
  stored: KubeObject | undefined,
  sent: readonly string[],
): Record<string, string> {
  const entries = Object.entries(SENT_OPERATIONS).flatMap(([key, record]) => {
    const asked = markOf(wanted, key);
    if (asked === undefined) return [];
    const value = stored && sent.includes(key) ? markOf(stored, key) : asked;
    const names = (text: string): string[] => text.split(";").map((each) => each.trim());
    const isOurs = value !== undefined && names(value).every((each) => names(asked).includes(each));
    return [[record, asked], ...(isOurs ? [[key, value]] : [])];
  });
  return Object.fromEntries(entries);
}

/** A place where a Shoot has a version. */
interface VersionField extends KeptVersion {
  /** The path in the notation of `fieldsV1`. */
  readonly fields: readonly string[];
}

/** The versions that `manifest` writes, and that `other` has `stored`. Those of two different images are no pair. */
function versionFields(manifest: KubeObject, other: KubeObject): VersionField[] {
  const named = (path: readonly string[]): string[] => path.map((name) => `f:${name}`);
  const pair = (path: FieldPath, fields: string[], stored: unknown): VersionField[] => {
    const written = valueAt(manifest, path);
    return typeof written === "string" && typeof stored === "string" ? [{ path, fields, written, stored }] : [];
  };
  const poolsIn = (shoot: KubeObject): unknown[] => [valueAt(shoot, WORKERS) ?? []].flat();
  return [
    ...pair(VERSION, named(VERSION), valueAt(other, VERSION)),
    ...poolsIn(manifest).flatMap((pool, index) => {
      const twin = poolsIn(other).find((each) => textAt(each, "name") === textAt(pool, "name"));
      const entry = [...named(WORKERS), entryName("name", pool)];
      const inPool = (...path: string[]): VersionField[] =>
        pair([...WORKERS, index, ...path], [...entry, ...named(path)], valueAt(twin, path));
      const [image, twinImage] = [pool, twin].map((each) => textAt(each, "machine", "image", "name"));
      const isSameImage = (image ?? twinImage) === twinImage;
      return [...inPool("kubernetes", "version"), ...(isSameImage ? inPool("machine", "image", "version") : [])];
    }),
  ];
}

/**
 * Left out of the apply, these stay maintenance's. Once a manifest has caught up, the stack owns the field too, so a
 * lower version after that is asked for, and is gated as any other edit.
 */
function raisedByMaintenance(wanted: KubeObject, stored: KubeObject, managers: readonly Manager[]): KeptVersion[] {
  const maintenance = managers.filter(({ manager }) => manager === "gardener-controller-manager");
  if (maintenance.length === 0) return [];
  const ours = appliedFields(managers);
  return versionFields(wanted, stored).filter(({ fields, written, stored }) => {
    const isBehind = (isPartial(written) && matchesPrefix(stored, written)) || compareTexts(written, stored) < 0;
    return isBehind && !ownsField(ours, fields) && maintenance.some(({ fieldsV1 }) => ownsField(fieldsV1, fields));
  });
}

/** The body with each partial version as a dry run completed it: no precondition holds the CloudProfile still. */
export function withResolvedVersions(body: KubeObject, tried: KubeObject): KubeObject {
  const partial = versionFields(body, tried).filter(({ written }) => isPartial(written));
  return {
    ...body,
    spec: partial.reduce((spec, { path, stored }) => withValue(spec, path.slice(1), stored), body.spec),
  };
}

/** A copy of `value` with another value in a block that it has. Undefined removes the field. */
function withValue(value: unknown, [key, ...rest]: FieldPath, inner: unknown): unknown {
  if (key === undefined) return inner;
  if (Array.isArray(value)) return value.map((item, index) => (index === key ? withValue(item, rest, inner) : item));
  if (!isMapping(value)) return value;
  const { [String(key)]: old, ...others } = value;
  const next = withValue(old, rest, inner);
  return next === undefined ? others : { ...value, [key]: next };
}
