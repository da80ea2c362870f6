import { poolsToRollOut, startRotations } from "../stand-ins/gardenlet/operations";
import { pinnedGardener } from "../tools/gardener-programs";
import type { Oracle, Reconciled, ReconciledPool } from "./oracle";
import type { RandomEdit } from "./random-edit";
import type { StoredShoot } from "./stored-shoot";

export type Disruption = "roll" | "drain" | "create" | "remove" | "none";

export interface PoolOutcome {
  readonly pool: string;
  /** `none` includes live updates and scaling. */
  readonly disruption: Disruption;
  readonly key: { readonly before: string | null; readonly after: string | null };
}

export interface Played {
  /** The Cluster and the Worker before the edit. */
  readonly live: readonly object[];
  /** The pools before the edit, with their machine classes. */
  readonly running: readonly ReconciledPool[];
  /** Why the garden refuses the edit, or what it does to each pool. */
  readonly outcome:
    | { readonly refusal: string }
    | { readonly stored: StoredShoot; readonly pools: readonly PoolOutcome[] };
}

export const playedAt = "2027-01-01T12:00:00Z";

const technicalID = "shoot--dev--shop";

/** What Gardener does with an edit. Undefined if it refuses the Shoot that the edit starts from. */
export async function playEdit(oracle: Oracle, edit: RandomEdit): Promise<Played | undefined> {
  const { cloudProfile, admission } = edit;
  const created = await oracle.apply({ manifest: edit.before, cloudProfile, admission });
  if ("refusal" in created) return undefined;
  const stored = { ...created.shoot, status: settledStatus(edit) };
  const before = await oracle.reconcile(stored, cloudProfile);
  const live = [clusterOf(stored, cloudProfile), before.worker];
  const applied = await oracle.apply({ manifest: edit.after, stored, cloudProfile, admission });
  if ("refusal" in applied) return { live, running: before.pools, outcome: applied };
  const { shoot } = applied;
  const status = { ...shoot.status, credentials: { rotation: startRotations(shoot, playedAt) } };
  const after = await oracle.reconcile({ ...shoot, status }, cloudProfile);
  return {
    live,
    running: before.pools,
    outcome: { stored: shoot, pools: poolOutcomes(before, after, poolsToRollOut(shoot)) },
  };
}

function settledStatus({ rotations }: RandomEdit): StoredShoot["status"] {
  return {
    technicalID,
    observedGeneration: 1,
    gardener: { version: `v${pinnedGardener}` },
    lastOperation: { type: "Reconcile", state: "Succeeded", progress: 100 },
    credentials: { rotation: rotations },
  };
}

/** gardenlet's copy of a Shoot does not say who owns which field. */
function clusterOf(stored: StoredShoot, cloudProfile: object): object {
  const shoot = { ...stored, metadata: { ...stored.metadata, managedFields: undefined } };
  const metadata = { name: technicalID };
  return { apiVersion: "extensions.gardener.cloud/v1alpha1", kind: "Cluster", metadata, spec: { shoot, cloudProfile } };
}

function poolOutcomes(before: Reconciled, after: Reconciled, rolledOut: readonly string[]): PoolOutcome[] {
  const names = new Set([...before.pools, ...after.pools].map(({ name }) => name));
  return [...names].map((pool) => {
    const [old, next] = [before, after].map(({ pools }) => pools.find(({ name }) => name === pool));
    const disruption = old && rolledOut.includes(pool) ? "roll" : disruptionOf(old, next);
    return { pool, disruption, key: { before: old?.key ?? null, after: next?.key ?? null } };
  });
}

function disruptionOf(old: ReconciledPool | undefined, next: ReconciledPool | undefined): Disruption {
  if (!old) return "create";
  if (!next) return "remove";
  const classOf = (name: string): string | undefined => next.deployments.find((it) => it.name === name)?.className;
  // A zone that comes or goes is scaling.
  if (old.deployments.every(({ name, className }) => (classOf(name) ?? className) === className)) return "none";
  return next.inPlaceHash ? "drain" : "roll";
}
