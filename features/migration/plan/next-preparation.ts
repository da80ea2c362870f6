import { sha256 } from "../../../gardener/hash";
import { act, type Decision, done, note, refuse } from "./decision";
import { copyFault, type Jobs, nextRound, runningJob, type StartJob, snapshotTaken } from "./job-results";
import type { MigrationRecord } from "./migration-record";

/** What the preflight found, as far as the writes depend on it. */
export interface MigrationReadiness {
  /** Its errors, as text. */
  readonly blockers: readonly string[];
  /** The import labels whose Secret is missing or holds other data. */
  readonly staleImports: readonly string[];
  /** A digest of both stores and the Jobs' settings: a trial proves this route and no other. */
  readonly route: string;
  /** The digest of the Garden. */
  readonly garden?: string | undefined;
}

export interface PreparationFacts {
  readonly now: string;
  readonly record: MigrationRecord | undefined;
  readonly gardenExists: boolean;
  /** Undefined once a cut-over has begun. */
  readonly readiness: MigrationReadiness | undefined;
  readonly jobs: Jobs;
  /** The downtime follows in this run, so an old trial does not count. */
  readonly beforeCutOver: boolean;
}

export type PreparationAction =
  | StartJob
  | { readonly type: "import"; readonly label: string }
  | { readonly type: "tryGarden"; readonly passed: MigrationRecord };

const trialLifeMs = 3_600_000;

const notCleared =
  "a Garden is left from the attempt that was rolled back, or a part of it. `pulumi preview` shows how to clear it away";

export function nextPreparation(facts: PreparationFacts): Decision<PreparationAction> {
  const { record, readiness, now } = facts;
  if (record?.rollback) {
    if (!record.rollback.finishedAt) return refuse("a rollback is under way: set `rollback: true` until it has ended");
    if (facts.gardenExists || record.clearance) return refuse(notCleared);
    return note("start over", { version: 1, id: record.id, round: record.round + 1, retried: true });
  }
  if (record?.cutOver) return done;
  if (facts.gardenExists || !readiness) return refuse("a Garden exists that this migration did not make");
  if (readiness.blockers.length > 0) return refuse(readiness.blockers.join("\n"));
  if (!record) return note("open the record", { version: 1, id: sha256(now).slice(0, 6), round: 0 });
  const [label] = readiness.staleImports;
  if (label) return act(`import ${label}`, { type: "import", label });
  return nextTrial(record, readiness, facts);
}

function nextTrial(
  record: MigrationRecord,
  { route, garden }: MigrationReadiness,
  facts: PreparationFacts,
): Decision<PreparationAction> {
  const { trial, retried } = record;
  const age = trial?.passedAt ? Date.parse(facts.now) - Date.parse(trial.passedAt) : 0;
  if (trial?.route !== route || (facts.beforeCutOver && age > trialLifeMs)) {
    return note("start a trial copy", { ...nextRound(record), trial: { route } });
  }
  if (trial.admitted !== garden) {
    const passed = { ...record, trial: { ...trial, admitted: garden } };
    return act("try the Garden on the operator's webhook", { type: "tryGarden", passed });
  }
  if (trial.passedAt) return done;
  const { snapshot, ...unstarted } = trial;
  if (!snapshot) {
    return runningJob(record, facts.jobs, { job: "snapshot", trial: true }, (logs) => {
      const taken = snapshotTaken(logs, false);
      if (typeof taken === "string") return taken;
      return note("note the trial snapshot", { ...record, trial: { ...trial, snapshot: taken } });
    });
  }
  const passed = note("note the trial's success", { ...record, trial: { ...trial, passedAt: facts.now } });
  // The sidecar has a schedule of its own, so by the next try this snapshot may no longer be its newest.
  return runningJob(
    { ...record, trial: unstarted },
    facts.jobs,
    { job: "copy", trial: true },
    (logs) => copyFault(logs, snapshot, { trial: true, retried }) ?? passed,
  );
}
