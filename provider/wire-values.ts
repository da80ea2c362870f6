import { runtime } from "@pulumi/pulumi";

/** Marks an output, so that it is encrypted in state and masked in diffs. */
export function asSecret(value: unknown): unknown {
  return { [runtime.specialSigKey]: runtime.specialSecretSig, value };
}

export interface Unwrapped {
  readonly values: Record<string, unknown>;
  readonly hasSecret: boolean;
  /** Some value comes from a resource that a preview has not made yet. */
  readonly hasUnknown: boolean;
}

/** Properties as the engine sends them, turned into plain values with their keys in order. */
export function unwrap(properties: Readonly<Record<string, unknown>>): Unwrapped {
  let hasSecret = false;
  let hasUnknown = false;
  const record = (object: object): Record<string, unknown> =>
    Object.fromEntries(
      Object.entries(object)
        .sort(([left], [right]) => (left < right ? -1 : 1))
        .map(([key, value]) => [key, plain(value)]),
    );
  const plain = (value: unknown): unknown => {
    if (value === runtime.unknownValue) hasUnknown = true;
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map(plain);
    if (!runtime.isRpcSecret(value)) return record(value);
    hasSecret = true;
    return plain(runtime.unwrapRpcSecret(value));
  };
  const values = record(properties);
  return { values, hasSecret, hasUnknown };
}
