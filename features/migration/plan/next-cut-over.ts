import { act, type Decision, done, note, refuse, wait } from "./decision";
import { copyFault, type Jobs, nextRound, runningJob, type StartJob, snapshotTaken } from "./job-results";
import { type CutOverRecord, type LegacyRole, legacyRoles, type MigrationRecord } from "./migration-record";
import type { MigrationReadiness } from "./next-preparation";
import { type MigrationWorkload, type Stop, stopping } from "./workload";

export type LegacyWorkloads = Readonly<Partial<Record<LegacyRole, MigrationWorkload | undefined>>>;

export interface CutOverFacts {
  readonly now: string;
  readonly record: MigrationRecord | undefined;
  readonly gardenExists: boolean;
  readonly legacy: LegacyWorkloads;
  readonly jobs: Jobs;
  /** Undefined once the cut-over has begun. */
  readonly readiness: MigrationReadiness | undefined;
}

export type CutOverAction = Stop | StartJob | { readonly type: "begin" } | { readonly type: "takeInventory" };

type Next = Decision<CutOverAction>;
type Begun = MigrationRecord & { readonly cutOver: CutOverRecord };

const writers = legacyRoles.filter((role) => role !== "etcd");
const inventoryLifeMs = 60_000;
const startOver = "Set `rollback: true`, run `pulumi up`, and then start over.";

/** The next step towards a stopped legacy side whose last snapshot lies in the operator's prefix. */
export function nextCutOver(facts: CutOverFacts): Next {
  const { record } = facts;
  if (record?.rollback) return refuse("the migration is being rolled back, or was");
  if (facts.gardenExists) return besideGarden(facts);
  if (!record) return refuse("the migration has not been prepared");
  if (record.verified) return refuse("the Garden that was verified is gone. Restore it from its own backup by hand.");
  const { cutOver } = record;
  if (!cutOver) return beginning(record, facts.readiness);
  const { etcd } = facts.legacy;
  if (!etcd) return refuse(`legacy ${cutOver.workloads.etcd?.name} is gone. ${startOver}`);
  const begun = { ...record, cutOver };
  const etcdUp = !etcd.fenced && etcd.replicas > 0 && !cutOver.sealedAt;
  return etcdUp
    ? (stopWriters(begun, facts) ?? finalSnapshot(begun, facts) ?? stopping(etcd) ?? done)
    : afterEtcdStop(begun, etcd, facts);
}

/** The Deployments may be the operator's by now, so they are never touched again. */
function besideGarden({ record, legacy: { etcd } }: CutOverFacts): Next {
  if (!record?.cutOver?.copiedAt) return refuse("a Garden exists that did not get this migration's snapshot");
  // A retired Etcd takes its fence along, a moment before its StatefulSet goes.
  if (!etcd || (record.retirement && etcd.replicas === 0)) return done;
  if (!etcd.fenced && (etcd.replicas > 0 || etcd.hasPods)) {
    return refuse(
      `someone removed the fence from legacy ${etcd.name} and started it, so two gardens may be live. ` +
        "Scale it to 0, or set `rollback: true` to stop the new side.",
    );
  }
  return stopping(etcd) ?? done;
}

function beginning({ trial }: MigrationRecord, readiness: MigrationReadiness | undefined): Next {
  if (readiness?.blockers.length) return refuse(readiness.blockers.join("\n"));
  const tried = trial?.passedAt && trial.route === readiness?.route && trial.admitted === readiness.garden;
  if (!tried || readiness.staleImports.length > 0) {
    return refuse(
      "the keys, the Garden or the backup settings changed since they were prepared: run `pulumi up` again",
    );
  }
  return act("record the legacy workloads, and begin the downtime", { type: "begin" });
}

function stopWriters(record: Begun, facts: CutOverFacts): Next | undefined {
  for (const role of writers) {
    const workload = facts.legacy[role];
    if (workload?.adopted) return refuse(`${workload.name} belongs to gardener-resource-manager. ${startOver}`);
    const next =
      (role === "gardenerApiServer" ? inventory(record, facts) : undefined) ?? (workload && stopping(workload));
    if (next) return next;
  }
  return undefined;
}

function inventory({ cutOver }: Begun, { legacy, now }: CutOverFacts): Next | undefined {
  const serving = [legacy.gardenerApiServer, legacy.kubeApiServer].every((server) => server?.replicas && server.ready);
  const age = cutOver.inventory && Date.parse(now) - Date.parse(cutOver.inventory.takenAt);
  if (serving && (age === undefined || age > inventoryLifeMs))
    return act("take the inventory", { type: "takeInventory" });
  return cutOver.inventory ? undefined : wait("the inventory needs both legacy API servers to be ready");
}

function writerMarks(legacy: LegacyWorkloads): string {
  return writers.map((role) => `${legacy[role]?.uid.slice(0, 8)}:${legacy[role]?.generation}`).join(" ");
}

function finalSnapshot(record: Begun, { legacy, jobs }: CutOverFacts): Next | undefined {
  const { snapshot, ...cutOver } = record.cutOver;
  const frozenAs = writerMarks(legacy);
  if (cutOver.frozenAs !== frozenAs) {
    return note("note that nothing writes any more", { ...nextRound(record), cutOver: { ...cutOver, frozenAs } });
  }
  if (snapshot) return undefined;
  return runningJob(record, jobs, { job: "snapshot", trial: false }, (logs) => {
    const taken = snapshotTaken(logs, true);
    if (typeof taken === "string") return taken;
    return note("note the final snapshot", { ...record, cutOver: { ...cutOver, snapshot: taken } });
  });
}

/** Only a rollback starts legacy ETCD, so from here on a doubt about the snapshot ends the attempt. */
function afterEtcdStop(record: Begun, etcd: MigrationWorkload, facts: CutOverFacts): Next {
  const { cutOver } = record;
  const { snapshot } = cutOver;
  if (!snapshot || !etcd.fenced) {
    const fault = snapshot ? "was changed by someone else after" : "was stopped by someone else before";
    return refuse(`legacy ${etcd.name} ${fault} the final snapshot, which may thus lack data. ${startOver}`);
  }
  if (!cutOver.sealedAt && cutOver.frozenAs !== writerMarks(facts.legacy)) {
    return refuse(`a legacy API server was changed after the final snapshot, which may thus lack data. ${startOver}`);
  }
  const stop = stopping(etcd) ?? stopWriters(record, { ...facts, now: cutOver.inventory?.takenAt ?? facts.now });
  if (stop) return stop;
  if (!cutOver.sealedAt) {
    return note("note that ETCD has stopped", { ...record, cutOver: { ...cutOver, sealedAt: facts.now } });
  }
  if (cutOver.copiedAt) return done;
  const copied = note("note the copy", { ...record, cutOver: { ...cutOver, copiedAt: facts.now } });
  return runningJob(
    record,
    facts.jobs,
    { job: "copy", trial: false },
    (logs) => copyFault(logs, snapshot, {}) ?? copied,
  );
}
