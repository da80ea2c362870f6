import { type Consent, consentTo } from "../../shared/plan/consent";
import { act, type Decision, done, note, refuse, wait } from "./decision";
import { type CutOverRecord, type LegacyRole, legacyRoles, type MigrationRecord } from "./migration-record";
import type { LegacyWorkloads } from "./next-cut-over";
import type { SeedState } from "./next-switch";
import type { Seen } from "./verification";
import { type MigrationWorkload, type Stop, stopping } from "./workload";

/** What the operator runs. It counts from when a Garden may have been created. */
export interface NewSide {
  /** Undefined without a Garden, since it then starts nothing. */
  readonly operator: MigrationWorkload | undefined;
  /** The ManagedResources that would undo a change to a Deployment with a legacy name. */
  readonly activeManagedResources: readonly string[];
  /** In the order in which they are stopped, the ETCDs last. */
  readonly workloads: readonly MigrationWorkload[];
}

export interface RollbackFacts {
  readonly now: string;
  readonly record: MigrationRecord | undefined;
  readonly newSide: NewSide | undefined;
  readonly legacy: LegacyWorkloads;
  /** The recorded Services that the operator took over, or that are gone. */
  readonly lostServices: readonly string[];
  /** The legacy namespace has the NetworkPolicy that a Garden brings. */
  readonly hasDenyAll: boolean;
  /** The listed gardenlets that have the new address, by cluster. */
  readonly movedGardenlets: readonly string[];
  /** The rollback would lose writes, and the user has not agreed to that. */
  readonly lacksConsent: boolean;
}

export type RollbackAction =
  | Stop
  | { readonly type: "ignore"; readonly managedResource: string }
  | { readonly type: "removeDenyAll" }
  | { readonly type: "restore"; readonly kind: "Service" | "Deployment"; readonly name: string }
  | { readonly type: "start"; readonly workload: MigrationWorkload; readonly replicas: number }
  | { readonly type: "returnGardenlet"; readonly cluster: string };

type Next = Decision<RollbackAction>;

const pastReturn = "the legacy control plane is being retired, or was, so there is nothing to roll back to";

/**
 * What a rollback must be allowed to lose. `seeds` are the new garden's, if it was asked: someone may have moved DNS
 * by hand ahead of the switch.
 */
export function rollbackConsent(
  record: MigrationRecord | undefined,
  seeds?: Seen<Readonly<Record<string, SeedState>>>,
): Consent | undefined {
  if (!record?.cutOver || record.rollback) return undefined;
  const { startedAt, sealedAt = "" } = record.cutOver;
  const beats = ([name, { heartbeat }]: [string, SeedState]): boolean => {
    const before = record.verified?.heartbeats[name];
    return Date.parse(heartbeat) > Date.parse(sealedAt) || (before !== undefined && heartbeat !== before);
  };
  const asking = (why: string): Consent =>
    consentTo("rollback", "garden", `${why}. A rollback loses all that was written there since ${startedAt}`, [
      record.id,
      startedAt,
    ]);
  if (record.switch || (seeds && "value" in seeds && Object.entries(seeds.value).some(beats))) {
    return asking("clients have used the new garden");
  }
  // A garden that never passed the verification is not known to have served anyone.
  return seeds && "fault" in seeds && record.verified
    ? asking("the new garden cannot be asked whether clients have used it")
    : undefined;
}

/** The next step back. Nothing of the legacy side starts until all of the new side is seen to be stopped. */
export function nextRollback(facts: RollbackFacts): Next {
  const { record, now } = facts;
  if (!record?.cutOver) return done;
  if (record.retirement) return refuse(pastReturn);
  const { rollback, cutOver } = record;
  if (!rollback) {
    if (facts.lacksConsent) return refuse("the rollback would lose writes: approve the id that `pulumi preview` shows");
    if (!facts.legacy.etcd)
      return refuse(`legacy ${cutOver.workloads.etcd?.name} is gone: deploy it again with 0 replicas`);
    return note("begin the rollback", { ...record, rollback: { startedAt: now } });
  }
  const stop = facts.newSide && stopNewSide(facts.newSide);
  if (stop) return stop;
  if (rollback.finishedAt) return done;
  const [cluster] = facts.movedGardenlets;
  return (
    clearTheWay(cutOver, facts) ??
    startLegacy(cutOver, facts.legacy) ??
    (cluster === undefined
      ? note("end the rollback", { ...record, rollback: { ...rollback, finishedAt: now } })
      : act(`give the gardenlet of ${cluster} the old address`, { type: "returnGardenlet", cluster }))
  );
}

/** druid and gardener-resource-manager keep running: they serve webhooks, and in a seed also the shoots. */
function stopNewSide({ operator, activeManagedResources, workloads }: NewSide): Next | undefined {
  const [managedResource] = activeManagedResources;
  return (
    (operator && stopping(operator)) ??
    (managedResource
      ? act(`suspend ManagedResource ${managedResource}`, { type: "ignore", managedResource })
      : undefined) ??
    workloads.map(stopping).find(Boolean)
  );
}

function clearTheWay({ hadDenyAll }: CutOverRecord, facts: RollbackFacts): Next | undefined {
  if (facts.newSide && facts.hasDenyAll && !hadDenyAll) {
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
