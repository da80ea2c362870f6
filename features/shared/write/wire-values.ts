import { sortedEntries } from "../../../gardener/key-order";

// Fixed by Pulumi's protocol. Taking them from the SDK would load all of it into the plugin.
const signatureKey = "4dabf18193072939515e22adb298388d";
const secretSignature = "1b47061264138c4ac30d75fd1eb44270";
const unknownValue = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";

export type Properties = Readonly<Record<string, unknown>>;

/** Marks an output, so that it is encrypted in state and masked in diffs. */
export function asSecret(value: unknown): unknown {
  return { [signatureKey]: secretSignature, value };
}

export function isSecret(value: unknown): value is { value: unknown } {
  return typeof value === "object" && value !== null && Reflect.get(value, signatureKey) === secretSignature;
}

export interface Unwrapped {
  readonly values: Record<string, unknown>;
  readonly hasSecret: boolean;
  /** Some value comes from a resource that a preview has not made yet. */
  readonly hasUnknown: boolean;
}

/** Properties as the engine sends them, turned into plain values with their keys in order. */
export function unwrap(properties: Properties): Unwrapped {
  let hasSecret = false;
  let hasUnknown = false;
  const record = (object: object): Record<string, unknown> =>
    Object.fromEntries(sortedEntries(object).map(([key, value]) => [key, plain(value)]));
  const plain = (value: unknown): unknown => {
    if (value === unknownValue) hasUnknown = true;
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map(plain);
    if (!isSecret(value)) return record(value);
    hasSecret = true;
    return plain(value.value);
  };
  const values = record(properties);
  return { values, hasSecret, hasUnknown };
}
