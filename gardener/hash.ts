import { hash } from "node:crypto";

export function sha256(text: string): string {
  return hash("sha256", text);
}

/** How Gardener hashes a list, in every version: the hash of the joined hex hashes of its elements. */
export function chainHash(elements: readonly string[]): string {
  return sha256(elements.map(sha256).join(""));
}
