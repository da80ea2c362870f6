import { poolsOf, type Shoot } from "../../../objects/shoot";
import { isDisruptive, type PoolForecast, type Reason } from "./forecast";
import { impactOf } from "./impact";
import type { LiveShoot } from "./inputs";
import { machineKeys } from "./nodes-before";
import { lossOf, withShrink } from "./shrink";
import { isAheadOfSeed } from "./unreconciled";

/** A Shoot in this state is never reconciled again. */
export function isBeingDeleted({ metadata, status }: Shoot): boolean {
  return metadata.deletionTimestamp !== undefined || status?.lastOperation?.type === "Delete";
}

/** gardenlet writes the Cluster first, and the secret and the Worker later. After a migration it only deletes them. */
export function isUnfinished({ status }: Shoot): boolean {
  const { type, state = "Succeeded" } = status?.lastOperation ?? {};
  return state !== "Succeeded" || type === "Migrate";
}

/** How a change reaches a shoot, apart from what it does to its pools. */
export interface Reach {
  /** Another version reconciles next, which takes up a failed shoot too. */
  readonly upgrade: boolean;
  /** A gate that decides keys is set against its default. Nothing tells since when. */
  readonly gates: boolean;
  /** It has a manifest that is not known to be the same as before, or the question is the whole seed. */
  readonly asked: boolean;
}

/**
 * Tells what a change causes from what would happen without it. `pools` is all that the next reconcile does. `ifSettled`
 * gives what it would do had the live Shoot been reconciled to its end, which is the change's own part.
 */
export function markUnderway(
  live: LiveShoot,
  pools: readonly PoolForecast[],
  reach: Reach,
  ifSettled: () => readonly PoolForecast[] | undefined,
): PoolForecast[] {
  const own = pools.some(({ verdict }) => isDisruptive(verdict)) ? ifSettled() : undefined;
  const unfinished = isUnfinished(live.shoot) || isAheadOfSeed(live);
  const touched = reach.upgrade || reach.gates || !!own?.some(({ verdict }) => verdict !== "none");
  const retried = reach.upgrade && live.shoot.status?.lastOperation?.state === "Failed";

  const isExcused = ({ reasons }: PoolForecast): boolean => {
    // Without the secret, nobody knows the hash version, and so what an upgrade adds.
    const lost = reasons.some(({ cause }) => cause === "lost-secret");
    if (unfinished) return !retried && !(lost && reach.upgrade);
    if (reasons.every(({ cause }) => cause === "operation" || cause === "rotation")) return true;
    // In a settled shoot this is a fault and no change under way. Whoever starts its next reconcile sets it off.
    return !touched && !(lost && reach.asked);
  };

  return pools.map((pool) => {
    if (!isDisruptive(pool.verdict)) return withEarlierChange(pool, live);
    const caused = own?.find((each) => each.pool === pool.pool && isDisruptive(each.verdict));
    // A further change keeps one id, however far the reconcile of the earlier one has come.
    if (caused) return unfinished ? caused : pool;
    if (!own || !isExcused(pool)) return pool;
    return { ...(isUnfinished(live.shoot) ? inFlight(pool, live.shoot) : pool), underway: true };
  });
}

/** While an operation runs, it is no mystery that the nodes lag behind the Shoot. A new key then means a roll. */
function inFlight(pool: PoolForecast, { status }: Shoot): PoolForecast {
  const { type = "Reconcile", state } = status?.lastOperation ?? {};
  const note = `The shoot's last operation, ${type}, is in state ${state}, and has not come this far.`;
  const isLag = ({ cause }: Reason): boolean => ["drift", "lost-secret", "stale-secret"].includes(cause);
  const { before, after } = pool.key;
  const rolls = pool.verdict === "unknown" && before !== null && after !== null && before !== after;
  return {
    ...pool,
    verdict: rolls && pool.hashVersion.after !== null ? "roll" : pool.verdict,
    reasons: pool.reasons.map((reason) => (isLag(reason) ? { ...reason, note, advice: undefined } : reason)),
  };
}

/** A quiet pool may still lose nodes to an earlier change: one that the Worker is yet to get, or is rolling out. */
function withEarlierChange(entry: PoolForecast, live: LiveShoot): PoolForecast {
  const { after: key } = entry.key;
  if (key !== null && machineKeys(live, entry.pool).some((inUse) => inUse !== key)) return { ...entry, underway: true };
  const before = live.worker?.spec.pools?.find(({ name }) => name === entry.pool);
  const after = poolsOf(live.shoot).find(({ name }) => name === entry.pool);
  // An excerpt of a Worker may lack the zones.
  if (!before || !after || (after.zones && !before.zones) || !isUnfinished(live.shoot)) return entry;
  const machines = live.machines?.filter(({ pool }) => pool === entry.pool);
  const judgement = withShrink(entry, entry.pool, [before, after], lossOf(before, after, machines));
  if (judgement.verdict !== "shrink") return entry;
  const impact = impactOf("shrink", { provider: undefined, before, after, machines });
  return { ...entry, ...judgement, impact, underway: true };
}
