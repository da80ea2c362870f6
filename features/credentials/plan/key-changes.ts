import type { KeyMapping } from "./key-mappings";
import { hasValue, type SecretData } from "./live-credentials";

/** The keys to set, and with null those to remove. It holds secret values. */
export type KeyChanges = ReadonlyMap<string, string | null>;

/** The credential keys in a class secret, in either spelling. An empty one counts, since a driver would take it. */
export function heldKeys({ keys, prefers }: KeyMapping, data: SecretData): string[] {
  const names = new Set([...Object.values(keys), ...(prefers ? Object.keys(keys) : [])]);
  return [...names].filter((key) => data.has(key)).sort();
}

/** The keys that the source lacks for the login that it comes closest to. */
export function missingKeys({ logins, exclusive = [] }: KeyMapping, source: SecretData): string[] {
  const begun = logins.filter((login) => login.some((key) => exclusive.includes(key) && hasValue(source, key)));
  const gaps = (begun.length > 0 ? begun : logins).map((login) => login.filter((key) => !hasValue(source, key)));
  return gaps.sort((left, right) => left.length - right.length)[0]?.sort() ?? [];
}

/** What makes a class secret's credentials those of a complete source. */
export function keyChanges(mapping: KeyMapping, source: SecretData, data: SecretData): KeyChanges {
  const changes = new Map<string, string | null>();
  const copy = (from: string, to: string): void => {
    if (hasValue(source, from) && source.get(from) !== data.get(to)) changes.set(to, source.get(from) ?? "");
  };
  for (const [from, to] of targets(mapping, data)) {
    copy(from, to);
    // The drivers refuse a secret with two logins, so that of the abandoned one must go.
    if (!hasValue(source, from) && hasValue(data, to)) changes.set(to, mapping.emptiesUnused ? "" : null);
  }
  for (const key of mapping.settings ?? []) copy(key, key);
  return changes;
}

/** A secret keeps the spellings that it has: to add the other one could make it outrank `cloudprovider`. */
function targets({ keys, prefers }: KeyMapping, data: SecretData): (readonly [from: string, to: string])[] {
  const mapped = Object.entries(keys);
  if (!prefers || !mapped.some(([from]) => data.has(from))) return mapped;
  const unmapped = mapped.map(([from]) => [from, from] as const);
  return mapped.some(([, to]) => data.has(to)) ? [...mapped, ...unmapped.filter(([key]) => data.has(key))] : unmapped;
}
