import type { AllowRule, Rolls } from "../../../config/rolls";
import { groupBy } from "../../../input/group-by";
import { type Forecast, isDisruptive, type PoolForecast } from "./forecast";
import { membershipOf, seedDigest, seedId } from "./seed-id";
import { withSides } from "./sides";
import { type Allowance, allowances } from "./standing-approvals";

/** The pools of one seed, which one id can approve together. */
export interface SeedPools {
  readonly seed: string;
  readonly pools: readonly PoolForecast[];
}

export interface GateResult {
  /** Every disruption, approved or not, and those under way. */
  readonly pending: readonly PoolForecast[];
  /** The gate is shut while there is one. Those of unmatched manifests are always here. */
  readonly unapproved: readonly PoolForecast[];
  /** Those that have no approval of their own, and that a standing one allows. */
  readonly allowed?: readonly Allowance[];
  /** Approvals that match nothing: their change was applied, or has been edited since. */
  readonly usedUp: readonly string[];
  /** Approvals that have served, and that this change would make valid again. The gate is shut while there is one. */
  readonly revived?: readonly string[];
  /** YAML list items for `rolls.approved`, one for each unapproved pool that an id can approve. */
  readonly linesToAdd: readonly string[];
  /** For each seed with an unapproved pool, the one id that approves each of its disruptions and no other. */
  readonly seedIds: readonly { readonly seed: string; readonly id: string; readonly pools: number }[];
}

/** A manifest without a live Shoot may be any edit to a shoot that was not read, so no id approves it. */
export function isUnmatched({ reasons }: PoolForecast): boolean {
  return reasons.some(({ cause }) => cause === "unmatched");
}

/** The pools that keep a forecast of some of a seed's shoots from being applied. Empty if ids or rules cover them all. */
export function unapprovedOf(forecast: Forecast, seed: string, { approved, allow }: Rolls): readonly PoolForecast[] {
  const pools = withSides(forecast).map((pool) => ({ seed, ...pool }));
  return checkApprovals([{ seed, pools }], approved, allow).unapproved;
}

export function checkApprovals(
  seeds: readonly SeedPools[],
  approved: readonly string[],
  allow: readonly AllowRule[] = [],
): GateResult {
  const approvals = new Set(approved);
  const unmatched = seeds.flatMap(({ pools }) => pools.filter(isUnmatched));
  const sets = seeds.map((seed) => checkSeed(seed, approvals, allow));
  const unapproved = sets.flatMap((set) => set.open);
  const inUse = new Set(sets.flatMap((set) => set.inUse));
  const revived = new Set(sets.flatMap((set) => set.revived));
  return {
    pending: [...sets.flatMap((set) => set.pending), ...unmatched],
    unapproved: [...unapproved, ...unmatched],
    allowed: sets.flatMap((set) => set.allowed),
    usedUp: [...approvals].filter((id) => !inUse.has(id) && !revived.has(id)),
    revived: [...revived],
    // The pools that one CloudProfile edit rolls share its id.
    linesToAdd: [...groupBy(unapproved, ({ id }) => id)].map(
      ([id, pools]) => `- ${approvalText(id)} # ${pools.length > 1 ? `${pools.length} pools` : pools[0].verdict}`,
    ),
    seedIds: sets
      .filter(({ open }) => open.length > 0)
      .map(({ seed, asked }) => ({ seed, id: seedId(seed, idsOf(asked)), pools: asked.length })),
  };
}

interface SeedGate {
  readonly seed: string;
  readonly pending: readonly PoolForecast[];
  /** Those that the change causes, and of them those without an approval. */
  readonly asked: readonly PoolForecast[];
  readonly open: readonly PoolForecast[];
  readonly allowed: readonly Allowance[];
  readonly inUse: readonly string[];
  readonly revived: readonly string[];
}

function checkSeed({ seed, pools }: SeedPools, approvals: ReadonlySet<string>, allow: readonly AllowRule[]): SeedGate {
  const pending = pools.filter((pool) => isDisruptive(pool.verdict) && !isUnmatched(pool));
  const asked = pending.filter(({ underway }) => !underway);
  const sets = [...approvals]
    .filter((id) => id.startsWith(`seed:${seed}@`))
    .map((id) => ({ id, has: membershipOf(id) }));
  const approvalsOf = (id: string): string[] => [
    ...(approvals.has(id) ? [id] : []),
    ...sets.filter(({ has }) => has(id)).map((set) => set.id),
  ];
  // An id without marks may be from a release that asked about what is under way, and did not know `shrink`.
  const wholeSets = [asked, ...[asked, pending].map((set) => set.filter(({ verdict }) => verdict !== "shrink"))]
    .map((set) => ({ id: seedDigest(seed, idsOf(set)), pools: new Set(set) }))
    .filter(({ id }) => approvals.has(id));
  const given = asked.map((pool) => [
    ...[pool.id, pool.related?.graver ?? [], pool.related?.doubted ?? []].flat().flatMap(approvalsOf),
    ...wholeSets.filter((set) => set.pools.has(pool)).map(({ id }) => id),
  ]);
  const open = new Set(asked.filter((_, index) => given[index]?.length === 0));
  const allowed = allowances(asked, allow).filter(({ pool }) => open.has(pool));
  for (const { pool } of allowed) open.delete(pool);

  // A change under way no longer tells what its id was, so each that may be its own is kept.
  const running = new Set(pools.filter(({ underway }) => underway).map(({ id }) => subjectOf(id)));
  if (running.size > 0) running.add(`seed:${seed}`);
  const undoing = pools.flatMap(({ id, underway, related }) =>
    underway ? [] : (related?.undoing.filter((other) => other !== id) ?? []),
  );
  return {
    seed,
    pending,
    asked,
    open: [...open],
    allowed,
    inUse: [...given.flat(), ...[...approvals].filter((id) => running.has(subjectOf(id)))],
    revived: undoing.flatMap(approvalsOf),
  };
}

function idsOf(pools: readonly PoolForecast[]): string[] {
  return pools.map(({ id }) => id);
}

function subjectOf(id: string): string {
  return id.slice(0, id.lastIndexOf("@"));
}

/** An id as a YAML scalar. Names come from users' files, so anything unusual is quoted. */
export function approvalText(id: string): string {
  return /^[a-z0-9][\w./:@-]*$/i.test(id) ? id : JSON.stringify(id);
}
