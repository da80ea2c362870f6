import type { KubeObject } from "../../../objects/kube-object";
import { act, type Decision, done, note, refuse, wait } from "./decision";
import { type CutOverRecord, type LegacyRole, legacyRoles, type MigrationRecord } from "./migration-record";
import type { LegacyWorkloads } from "./next-cut-over";
import { type MigrationWorkload, type Stop, stopping } from "./workload";

/** The operator and what it runs. */
export interface NewSide {
  /** It is stopped without a Garden too, since the request that creates one may still be under way. */
  readonly operator: MigrationWorkload | undefined;
  /** The configurations of its webhooks. */
  readonly webhooks: readonly KubeObject[];
  /** The ManagedResources that would undo a change to a Deployment with a legacy name. */
  readonly activeManagedResources: readonly string[];
  /** In the order in which they are stopped, the ETCDs last. */
  readonly workloads: readonly MigrationWorkload[];
}

export interface RollbackFacts {
  readonly now: string;
  readonly record: MigrationRecord | undefined;
  readonly newSide: NewSide;
  readonly legacy: LegacyWorkloads;
  /** The recorded Services that the operator took over, or that are gone. */
  readonly lostServices: readonly string[];
  /** The legacy namespace has the NetworkPolicy that a Garden brings, and a Garden may have brought it. */
  readonly hasDenyAll: boolean;
  /** The listed gardenlets that have the new address, by cluster. */
  readonly movedGardenlets: readonly string[];
  /** The ManagedSeeds whose gardenlets may have it, and that have not been renewed in the legacy garden. */
  readonly movedManagedSeeds: readonly string[];
  /** Whether the user has agreed to the loss of writes. Undefined if there is none. */
  readonly consent: "given" | "lacking" | undefined;
  /** A legacy workload that is down although no record tells of a cut-over. */
  readonly stopped: string | undefined;
}

export type RollbackAction =
  | Stop
  | { readonly type: "removeWebhooks"; readonly configuration: KubeObject }
  | { readonly type: "ignore"; readonly managedResource: string }
  | { readonly type: "removeDenyAll" }
  | { readonly type: "restore"; readonly kind: "Service" | "Deployment"; readonly name: string }
  | { readonly type: "start"; readonly workload: MigrationWorkload; readonly replicas: number }
  | { readonly type: "returnGardenlet"; readonly cluster: string }
  | { readonly type: "renew"; readonly managedSeed: string; readonly renewed: MigrationRecord };

type Next = Decision<RollbackAction>;

const pastReturn = "the legacy control plane is being retired, or was, so there is nothing to roll back to";

const noRecord =
  "but neither the migration's record nor its copy of the legacy workloads is there to say what ran. Restore ConfigMap " +
  "garden/shootwright-migration, or start the legacy side by hand: see docs/migration.md";

/** The next step back. Nothing of the legacy side starts until all of the new side is seen to be stopped. */
export function nextRollback(facts: RollbackFacts): Next {
  const { record, now, newSide, consent } = facts;
  if (!record?.cutOver) {
    return facts.stopped ? refuse(`legacy ${facts.stopped} is stopped or taken over, ${noRecord}`) : done;
  }
  if (record.retirement) return refuse(pastReturn);
  const { rollback, cutOver } = record;
  if (consent === "lacking")
    return refuse("the rollback would lose writes: approve the id that `pulumi preview` shows");
  if (!rollback) {
    if (!facts.legacy.etcd)
      return refuse(`legacy ${cutOver.workloads.etcd?.name ?? "ETCD"} is gone: deploy it again with 0 replicas`);
    // An operator that is down already would keep even the record from being written.
    const unblock = newSide.operator?.ready ? undefined : removeWebhooks(newSide);
    const begun = { startedAt: now, unapproved: consent !== "given" };
    return unblock ?? note("begin the rollback", { ...record, rollback: begun });
  }
  const stop = stopNewSide(newSide);
  if (stop) return stop;
  // Also after its end, since a write of the cut-over may arrive late.
  const ending = rollback.finishedAt
    ? done
    : note("end the rollback", { ...record, rollback: { ...rollback, finishedAt: now } });
  return clearTheWay(cutOver, facts) ?? startLegacy(cutOver, facts.legacy) ?? returnSeeds(record, facts) ?? ending;
}

/** The parents first, since they bootstrap the managed seeds. */
function returnSeeds(record: MigrationRecord, facts: RollbackFacts): Next | undefined {
  const [[cluster], [managedSeed]] = [facts.movedGardenlets, facts.movedManagedSeeds];
  if (cluster) return act(`give the gardenlet of ${cluster} the old address`, { type: "returnGardenlet", cluster });
  const { rollback } = record;
  if (!managedSeed || !rollback) return undefined;
  const renewed = { ...record, rollback: { ...rollback, renewed: [...(rollback.renewed ?? []), managedSeed] } };
  return act(`have the gardenlet of ManagedSeed ${managedSeed} renewed`, { type: "renew", managedSeed, renewed });
}

/** druid and gardener-resource-manager keep running: they serve webhooks, and in a seed also the shoots. */
function stopNewSide(newSide: NewSide): Next | undefined {
  const { operator, activeManagedResources, workloads } = newSide;
  const [managedResource] = activeManagedResources;
  return (
    (operator && stopping(operator)) ??
    removeWebhooks(newSide) ??
    (managedResource
      ? act(`suspend ManagedResource ${managedResource}`, { type: "ignore", managedResource })
      : undefined) ??
    workloads.map(stopping).find(Boolean)
  );
}

/** They fail closed, and one judges every update of a ConfigMap in `garden`. The operator makes them again when it starts. */
function removeWebhooks({ webhooks: [configuration] }: NewSide): Next | undefined {
  return configuration && act(`remove the operator's ${configuration.kind}`, { type: "removeWebhooks", configuration });
}

function clearTheWay({ hadDenyAll }: CutOverRecord, facts: RollbackFacts): Next | undefined {
  if (facts.hasDenyAll && !hadDenyAll) {
    return act("remove the Garden's NetworkPolicy deny-all", { type: "removeDenyAll" });
  }
  const [name] = facts.lostServices;
  return name ? act(`restore Service ${name}`, { type: "restore", kind: "Service", name }) : undefined;
}

function startLegacy({ workloads }: CutOverRecord, legacy: LegacyWorkloads): Next | undefined {
  return legacyRoles
    .toReversed()
    .map((role) => starting(role, workloads[role], legacy[role]))
    .find(Boolean);
}

function starting(
  role: LegacyRole,
  recorded: CutOverRecord["workloads"][LegacyRole],
  live: MigrationWorkload | undefined,
): Next | undefined {
  if (!recorded) return undefined;
  const { name, replicas } = recorded;
  if (!live || live.adopted) {
    if (role === "etcd") return refuse(`legacy ${name} is gone or no longer ours: deploy it again with 0 replicas`);
    return act(`restore legacy ${name}`, { type: "restore", kind: "Deployment", name });
  }
  if (replicas === 0) return undefined;
  // A pod that waits behind the fence would keep its StatefulSet from ever replacing it.
  const leftover = live.fenced ? stopping(live) : undefined;
  if (leftover) return leftover;
  if (live.replicas === 0) return act(`start legacy ${name}`, { type: "start", workload: live, replicas });
  return live.ready > 0 ? undefined : wait(`legacy ${name} has no ready pod`);
}
