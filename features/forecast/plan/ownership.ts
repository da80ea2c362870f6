// Reads who owns which field of a Shoot, in the terms of structured-merge-diff and of kubectl's three-way patch.
import { z } from "zod";
import { isMapping, valueAt } from "../../../input/document";
import { jsonAs } from "../../../input/json-as";
import { poolsOf, type Shoot } from "../../../objects/shoot";
import { compareTexts, isPartial } from "./offered-versions";

/** Fields as `managedFields` writes them: `f:name` for a field, `k:{...}` for an entry of a list, `.` for itself. */
export type FieldSet = Readonly<Record<string, unknown>>;

/** Who set the fields of a stored Shoot. What is in neither set was filled in by the API server, or is not known. */
export interface Ownership {
  /** What the applier set before. It goes if the manifest no longer names it. */
  readonly own: FieldSet;
  /** What stays even then, because another manager owns it too. */
  readonly others: FieldSet;
  /** False for a three-way patch by the client, to which `key: null` means "delete". */
  readonly serverSide: boolean;
  /** The field manager whose fields `own` are, if `managedFields` name one. */
  readonly applier?: string | undefined;
}

/** The lists of a Shoot that are merged entry by entry, with the field that names an entry. Any other is replaced. */
export const LIST_KEYS: ReadonlyMap<string, string> = new Map([
  ["workers", "name"],
  ["tolerations", "key"],
  ["admissionPlugins", "name"],
]);

/** Gardener does not know what is inside these, so each is one value. */
const OPAQUE = ["providerConfig", "infrastructureConfig", "controlPlaneConfig", "config"];

/** These managers write with an update, and remove what they wrote before. Their entries do not show that. */
const REPLACERS = /^(helm|helm-controller|kubectl-replace)$/;

export function isGranular(field: string, value: unknown): value is Record<string, unknown> {
  return isMapping(value) && !OPAQUE.includes(field);
}

export function entryName(key: string, entry: unknown): string {
  return `k:${JSON.stringify({ [key]: valueAt(entry, [key]) })}`;
}

export function subset(fields: FieldSet | undefined, name: string): FieldSet | undefined {
  const found = valueAt(fields, [name]);
  return isMapping(found) ? found : undefined;
}

/** The fields that a manifest names. */
export function fieldSetOf(manifest: object): FieldSet {
  const below = (field: string, value: unknown): FieldSet => {
    const key = LIST_KEYS.get(field);
    if (key === undefined || !Array.isArray(value)) return isGranular(field, value) ? fieldSetOf(value) : {};
    return Object.fromEntries(
      value.filter(isMapping).map((entry) => [entryName(key, entry), { ".": {}, ...fieldSetOf(entry) }]),
    );
  };
  const named = Object.entries(manifest).filter(([, value]) => value !== undefined && value !== null);
  return Object.fromEntries(named.map(([field, value]) => [`f:${field}`, below(field, value)]));
}

/**
 * From the best evidence there is: the Shoot's `managedFields`, then what kubectl applied last, then `base`, the
 * manifest before the change. Undefined if there is none of them. `manager` is who will apply, server-side,
 * where that is known.
 */
export function ownershipOf(stored: Shoot, manifest: Shoot, base?: Shoot, manager?: string): Ownership | undefined {
  const entries = (stored.metadata.managedFields ?? []).filter(({ fieldsV1 }) => subset(fieldsV1, "f:spec"));
  const without = (applier: unknown): FieldSet =>
    union(entries.filter((entry) => entry !== applier).map(({ fieldsV1 = {} }) => fieldsV1));
  const appliers = entries.filter(({ operation, subresource }) => operation === "Apply" && !subresource);
  if (manager !== undefined) {
    const own = appliers.find((entry) => entry.manager === manager);
    return { own: own?.fieldsV1 ?? {}, others: without(own), serverSide: true, applier: manager };
  }
  const applier = closest(appliers, manifest);
  if (applier)
    return { own: applier.fieldsV1 ?? {}, others: without(applier), serverSide: true, applier: applier.manager };

  const earlier = base ? [fieldSetOf(base)] : [];
  const applied = lastAppliedFields(stored);
  if (applied) return { own: union([applied, ...earlier]), others: {}, serverSide: false };
  const replaces =
    stored.metadata.annotations?.["meta.helm.sh/release-name"] !== undefined ||
    entries.some(({ manager = "" }) => REPLACERS.test(manager));
  if (entries.length > 0 && !replaces) return { own: {}, others: without(undefined), serverSide: true };
  return base && { own: union(earlier), others: replaces ? {} : raisedVersions(stored, base), serverSide: !replaces };
}

function lastAppliedFields({ metadata }: Shoot): FieldSet | undefined {
  const text = metadata.annotations?.["kubectl.kubernetes.io/last-applied-configuration"];
  const applied = text === undefined ? undefined : jsonAs(z.looseObject({ spec: z.looseObject({}) }), text);
  return applied && fieldSetOf(applied);
}

/** Of several managers that apply, the manifest is that one's whose fields it repeats most. */
function closest<T extends { fieldsV1?: FieldSet | undefined }>(
  appliers: readonly T[],
  manifest: Shoot,
): T | undefined {
  if (appliers.length < 2) return appliers[0];
  const named = fieldSetOf(manifest);
  return appliers.toSorted((left, right) => overlap(named, right.fieldsV1) - overlap(named, left.fieldsV1))[0];
}

function overlap(left: FieldSet | undefined, right: FieldSet | undefined): number {
  const shared = Object.keys(left ?? {}).filter((name) => subset(right, name));
  return shared.reduce((sum, name) => sum + 1 + overlap(subset(left, name), subset(right, name)), 0);
}

function union(sets: readonly FieldSet[]): FieldSet {
  if (sets.length < 2) return sets[0] ?? {};
  const names = new Set(sets.flatMap((fields) => Object.keys(fields)));
  return Object.fromEntries([...names].map((name) => [name, union(sets.map((it) => subset(it, name) ?? {}))]));
}

/** A Kubernetes version above the one that was applied was raised by maintenance, which has owned it since. */
function raisedVersions(stored: Shoot, base: Shoot): FieldSet {
  type Owner = { readonly kubernetes?: { readonly version?: string | undefined } | undefined } | undefined;
  const raised = (now: Owner, before: Owner): FieldSet => {
    const applied = before?.kubernetes?.version;
    const isRaised = !isPartial(applied) && compareTexts(now?.kubernetes?.version, applied) > 0;
    return isRaised ? { "f:kubernetes": { "f:version": {} } } : {};
  };
  const pools = poolsOf(stored).map((pool) => {
    const before = poolsOf(base).find(({ name }) => name === pool.name);
    return [entryName("name", pool), raised(pool, before)];
  });
  return { "f:spec": { ...raised(stored.spec, base.spec), "f:provider": { "f:workers": Object.fromEntries(pools) } } };
}
