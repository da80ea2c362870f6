import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { isMapping, valueAt } from "../../../input/document";
import type { KubeObject } from "../../../objects/kube-object";
import { type FieldSet, isGranular, subset } from "../../forecast/plan/ownership";

const entrySchema = z.looseObject({
  manager: z.string().default(""),
  operation: z.string().optional(),
  subresource: z.string().optional(),
  time: z.string().optional(),
  fieldsV1: z.record(z.string(), z.unknown()).optional(),
});

/** An entry of `metadata.managedFields`. */
export type Manager = z.infer<typeof entrySchema>;

const entriesSchema = z.array(entrySchema).catch([]);
const OURS = "shootwright";
const GARDENERS = /^gardener-|^gardenlet$/;

export function managersOf(object: KubeObject): Manager[] {
  return entriesSchema.parse(object.metadata.managedFields);
}

/** What the stack's last apply set, and nobody has changed since. */
export function appliedFields(managers: readonly Manager[]): FieldSet | undefined {
  return managers.find(({ manager, operation }) => manager === OURS && operation === "Apply")?.fieldsV1;
}

/** `path` is in the notation of `fieldsV1`. */
export function ownsField(fields: FieldSet | undefined, path: readonly string[]): boolean {
  return path.reduce(subset, fields) !== undefined;
}

/**
 * Whether all that `given` sets is still as the stack applied it. Ownership tells that without a request, and also
 * where the server stores another spelling or a completed version: whoever changes a field takes it from its owner.
 */
export function isIntact(given: unknown, stored: unknown, owned: FieldSet | undefined, field = ""): boolean {
  if (given === null || given === undefined) return true;
  if (owned && Object.keys(owned).length === 0) return true;
  if (isGranular(field, given)) {
    return Object.entries(given).every(([name, value]) =>
      isIntact(value, valueAt(stored, [name]), subset(owned, `f:${name}`), name),
    );
  }
  if (!Array.isArray(given) || !owned) return isDeepStrictEqual(given, stored ?? (Array.isArray(given) ? [] : stored));
  const keys = Object.keys(owned).filter((name) => name.startsWith("k:"));
  return given.every((item) => {
    const name = keys.find((key) => hasKey(item, key));
    if (name === undefined) return `v:${JSON.stringify(item)}` in owned;
    const entry = Array.isArray(stored) ? stored.find((each) => hasKey(each, name)) : undefined;
    return isIntact(item, entry, subset(owned, name));
  });
}

function hasKey(item: unknown, name: string): boolean {
  const key: unknown = JSON.parse(name.slice("k:".length));
  return isMapping(key) && Object.entries(key).every(([field, value]) => valueAt(item, [field]) === value);
}

/**
 * The stored managers without their share in what the stack is about to apply, or undefined if they have none. A shared
 * field, such as a pool, would stay when the manifest drops it. What the manifest does not name stays theirs, so that no
 * apply removes it. Those that `leaves` picks go altogether.
 */
export function withoutSharers(
  stored: KubeObject,
  applied: KubeObject,
  leaves: (manager: Manager) => boolean,
): Manager[] | undefined {
  const ours = appliedFields(managersOf(applied));
  const isRival = ({ manager, subresource }: Manager): boolean =>
    manager !== OURS && !subresource && !GARDENERS.test(manager);
  const shares = (entry: Manager): boolean =>
    isRival(entry) && !isDeepStrictEqual(entry.fieldsV1, without(entry.fieldsV1, ours));
  const before = managersOf(stored);
  if (!managersOf(applied).some(shares) && !before.some(leaves)) return undefined;
  return before.flatMap((entry) => {
    if (!isRival(entry)) return [entry];
    const fieldsV1 = leaves(entry) ? undefined : without(entry.fieldsV1, ours);
    return fieldsV1 ? [{ ...entry, fieldsV1 }] : [];
  });
}

function without(theirs: FieldSet | undefined, ours: FieldSet | undefined): FieldSet | undefined {
  if (!theirs || !ours) return theirs;
  const left = Object.keys(theirs)
    .filter((name) => name !== ".")
    .flatMap((name) => {
      const rest = without(subset(theirs, name), subset(ours, name));
      return rest ? [[name, rest] as const] : [];
    });
  return left.length > 0 ? Object.fromEntries(left) : undefined;
}

/** The managers of an object that the stack lets go of. Its fields stay, and whoever applies them next owns them alone. */
export function withoutUs(stored: KubeObject): Manager[] {
  return managersOf(stored).filter(({ manager }) => manager !== OURS);
}
