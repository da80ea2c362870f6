import { hash } from "node:crypto";

export function sha256(text: string): string {
  return hash("sha256", text);
}

/** A fleet has few different elements, and hashes each of them thousands of times. */
const remembered = new Map<string, string>();
const MOST_REMEMBERED = 20_000;

/** How Gardener hashes a list, in every version: the hash of the joined hex hashes of its elements. */
export function chainHash(elements: readonly string[]): string {
  return sha256(elements.map(elementHash).join(""));
}

function elementHash(element: string): string {
  const known = remembered.get(element);
  if (known !== undefined) return known;
  if (remembered.size >= MOST_REMEMBERED) remembered.clear();
  const digest = sha256(element);
  remembered.set(element, digest);
  return digest;
}
