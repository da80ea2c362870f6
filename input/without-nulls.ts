import { isMapping } from "./document";

/** Drops the keys that have no value. Under an `opaque` key null has a meaning, and all stays as it is. */
export function withoutNulls(value: unknown, opaque: readonly string[]): unknown {
  if (Array.isArray(value)) return value.map((item) => withoutNulls(item, opaque));
  if (!isMapping(value)) return value;
  return Object.fromEntries(
    Object.entries(value)
      .filter(([, child]) => child !== null && child !== undefined)
      .map(([key, child]) => [key, opaque.includes(key) ? child : withoutNulls(child, opaque)]),
  );
}
