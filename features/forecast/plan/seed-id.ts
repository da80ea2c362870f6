import { sha256 } from "../../../gardener/hash";

/** 30 bits of a pool's id, in six characters. Of a million other changes, one passes for a member of a set of 1,000. */
const MARK = 6;

/**
 * One id for a set of pool ids. It holds a mark for each, because a pool that has rolled no longer tells what its id
 * was: a digest of the set could not be checked once the first shoot is done.
 */
export function seedId(seed: string, ids: readonly string[]): string {
  return `${seedDigest(seed, ids)}_${ids.map(markOf).sort().join("")}`;
}

/** The id without its marks, which approves the whole set and no part of it. */
export function seedDigest(seed: string, ids: readonly string[]): string {
  return `seed:${seed}@${sha256(ids.toSorted().join("\n")).slice(0, 16)}`;
}

/** Whether a pool id is among those that a seed's id was made for. */
export function membershipOf(id: string): (poolId: string) => boolean {
  const [, text = ""] = /@[\da-f]{16}_(\w+)$/.exec(id) ?? [];
  const marks = new Set(text.match(new RegExp(`.{${MARK}}`, "g")));
  return (poolId) => marks.has(markOf(poolId));
}

function markOf(id: string): string {
  return (Number.parseInt(sha256(id).slice(0, 8), 16) >>> 2).toString(36).padStart(MARK, "0");
}
