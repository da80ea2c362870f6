import { sha256 } from "../../../gardener/hash";
import { isDisruptive, type PoolForecast } from "./forecast";

/** The pools of one seed, which one id can approve together. */
export interface SeedPools {
  readonly seed: string;
  readonly pools: readonly PoolForecast[];
}

export interface GateResult {
  /** Every disruption, approved or not. */
  readonly pending: readonly PoolForecast[];
  /** The gate is shut while there is one. Those of unmatched manifests are always here. */
  readonly unapproved: readonly PoolForecast[];
  /** Approvals that match nothing: their change was applied, or has been edited since. */
  readonly usedUp: readonly string[];
  /** YAML list items for `rolls.approved`, one for each unapproved pool that an id can approve. */
  readonly linesToAdd: readonly string[];
  /** For each seed with an unapproved pool, the one id that approves all of its disruptions and no other set. */
  readonly seedIds: readonly { readonly seed: string; readonly id: string; readonly pools: number }[];
}

/** A manifest without a live Shoot may be any edit to a shoot that was not read, so no id approves it. */
export function isUnmatched({ reasons }: PoolForecast): boolean {
  return reasons.some(({ cause }) => cause === "unmatched");
}

export function checkApprovals(seeds: readonly SeedPools[], approved: readonly string[]): GateResult {
  const approvals = new Set(approved);
  const unmatched = seeds.flatMap(({ pools }) => pools.filter(isUnmatched));
  const sets = seeds
    .map(({ seed, pools }) => ({
      seed,
      pending: pools.filter((pool) => isDisruptive(pool.verdict) && !isUnmatched(pool)),
    }))
    .filter(({ pending }) => pending.length > 0)
    .map(({ seed, pending }) => {
      const id = seedId(seed, pending);
      return { seed, id, pending, open: approvals.has(id) ? [] : pending.filter((pool) => !approvals.has(pool.id)) };
    });
  const pending = sets.flatMap((set) => set.pending);
  const unapproved = sets.flatMap((set) => set.open);
  const current = new Set([...sets, ...pending].map(({ id }) => id));
  return {
    pending: [...pending, ...unmatched],
    unapproved: [...unapproved, ...unmatched],
    usedUp: [...approvals].filter((id) => !current.has(id)),
    linesToAdd: unapproved.map(({ id, verdict }) => `- ${approvalText(id)} # ${verdict}`),
    seedIds: sets
      .filter(({ open }) => open.length > 0)
      .map(({ seed, id, pending }) => ({ seed, id, pools: pending.length })),
  };
}

/** An id as a YAML scalar. Names come from users' files, so anything unusual is quoted. */
export function approvalText(id: string): string {
  return /^[a-z0-9][\w./:@-]*$/i.test(id) ? id : JSON.stringify(id);
}

function seedId(seed: string, pending: readonly PoolForecast[]): string {
  const ids = pending.map(({ id }) => id).sort();
  return `seed:${seed}@${sha256(ids.join("\n")).slice(0, 16)}`;
}
