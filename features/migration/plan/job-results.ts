import { z } from "zod";
import { act, type Decision, refuse, wait } from "./decision";
import type { EtcdSnapshot, MigrationRecord } from "./migration-record";

export type JobKind = "snapshot" | "copy";

export type JobState =
  | { readonly state: "absent" }
  | { readonly state: "running"; readonly why: string }
  | { readonly state: "failed"; readonly why: string; readonly container?: string }
  /** The logs, by container. */
  | { readonly state: "succeeded"; readonly logs: Readonly<Record<string, string>> };

export type Jobs = Readonly<Record<JobKind, JobState>>;

export interface StartJob {
  readonly type: "startJob";
  readonly job: JobKind;
  readonly name: string;
  /** A trial takes an ordinary snapshot, and copies it to the scratch prefix. */
  readonly trial: boolean;
}

type Logs = Readonly<Record<string, string>>;

export function jobName({ id, round }: MigrationRecord, job: JobKind): string {
  return `shootwright-${job}-${id}-${round}`;
}

/** The same record with new Job names. */
export function nextRound(record: MigrationRecord): MigrationRecord {
  return { ...record, round: record.round + 1 };
}

const brokenCopy =
  "The copy cannot be restored. If it is damaged, delete it from the new bucket: a later copy skips a name that exists.";

/** Starts the round's Job, waits for it, and hands its logs to `judge`, which answers with a decision or a fault. */
export function runningJob<Action>(
  record: MigrationRecord,
  jobs: Jobs,
  start: Pick<StartJob, "job" | "trial">,
  judge: (logs: Logs) => Decision<Action> | string,
): Decision<Action | StartJob> {
  const name = jobName(record, start.job);
  const job = jobs[start.job];
  if (job.state === "absent") {
    const what = `${start.job === "copy" ? "copy" : "take"} the ${start.trial ? "trial" : "final"} snapshot`;
    return act(what, { type: "startJob", name, ...start });
  }
  if (job.state === "running") return wait(`Job ${name}: ${job.why}`);
  const verdict = job.state === "failed" ? job.why : judge(job.logs);
  if (typeof verdict !== "string") return verdict;
  const hint = job.state === "failed" && job.container === "restore" ? `\n${brokenCopy}` : "";
  return refuse(
    `Job ${name}: ${verdict}${hint}\nMend that, and run \`pulumi up\` again for a new Job.`,
    nextRound(record),
  );
}

const answerSchema = z.object({ snapName: z.string().min(1), lastRevision: z.number(), isFinal: z.boolean() });

/** Reads the sidecar's answer to `/snapshot/full`. A string says what is wrong with it. */
export function snapshotTaken({ snapshot: log = "" }: Logs, final: boolean): EtcdSnapshot | string {
  try {
    const { snapName, lastRevision, isFinal } = answerSchema.parse(JSON.parse(log.slice(log.indexOf("{"))));
    if (final && !isFinal) return `the sidecar answered with ${snapName}, which is not a final snapshot`;
    return { name: snapName, revision: lastRevision };
  } catch {
    return `the sidecar's answer names no snapshot: ${log.trim().slice(0, 200) || "it is empty"}`;
  }
}

/** The snapshots that a run of `etcdbrctl copy` copied or found in place. Undefined if it did not reach its end. */
function snapshotsIn(log = ""): EtcdSnapshot[] | undefined {
  if (!log.includes("Backups copied")) return undefined;
  const lines = /(?:Successfully copied|Skipping) \w+ snapshot ((?:Full|Incr)-\d+-(\d+)-\d+(?:\.[a-zA-Z]+)*)/g;
  return [...log.matchAll(lines)].map(([, name = "", revision]) => ({ name, revision: Number(revision) }));
}

/** An ETCD that was once made anew has begun its revisions again, so a higher one alone is not a later one. */
function timeOf({ name }: EtcdSnapshot): number {
  return Number.parseInt(name.split("-")[3] ?? "0", 10);
}

/**
 * Why the logs of a copy Job do not prove that the operator would restore `taken` and nothing else. `etcdbrctl` ends
 * well when it finds nothing, and a restore picks the highest revision in the prefix, whoever put it there.
 */
export function copyFault(logs: Logs, taken: EtcdSnapshot, { trial = false, retried = false }): string | undefined {
  const [copied, listed] = [snapshotsIn(logs.copy), snapshotsIn(logs.list)];
  if (!copied || !listed) return "its log does not show a finished copy; check jobs.copyImage";
  // The sidecar may take another of the same revision as it stops. One of another revision may be another ETCD's.
  const full = copied.find(
    (each) => each.name.startsWith("Full") && each.revision === taken.revision && timeOf(each) >= timeOf(taken),
  );
  if (!full) {
    const found = copied[0] ? `the copy found ${copied[0].name}` : "it is empty";
    return `the legacy prefix does not hold ${taken.name} as its newest snapshot: ${found}`;
  }
  const ours = new Set(trial ? [] : copied.map(({ name }) => plain(name)));
  if (!trial && !listed.some(({ name }) => name === plain(full.name))) {
    return `the operator's prefix does not list ${plain(full.name)} after the copy`;
  }
  // Within one cut-over, an older copy is from a round that was repeated.
  const harmless = ({ revision }: EtcdSnapshot): boolean => (retried || !trial) && revision <= full.revision;
  const foreign = listed.find((snapshot) => !ours.has(snapshot.name) && !harmless(snapshot));
  if (foreign)
    return `the operator's prefix already holds ${foreign.name}, which a restore could pick; empty the prefix`;
  return restoreFault(logs.restore, full) ?? strayFault(logs.folder, copied, full);
}

function plain(name: string): string {
  return name.replace(/\.final$/, "");
}

/** `etcdbrctl restore` also ends well when it finds nothing. A Job that release 0.1.0 started has no such log. */
function restoreFault(log: string | undefined, full: EtcdSnapshot): string | undefined {
  if (log === undefined) return undefined;
  if (!log.includes("Successfully restored the etcd data directory")) return "a restore finds no snapshot in the copy";
  const base = /Restoring from base snapshot: ([\w./-]+)/.exec(log)?.[1];
  if (base === plain(full.name)) return undefined;
  return `a restore picks ${base ?? "another snapshot"}, and not ${plain(full.name)}; delete that from the new bucket`;
}

/** A restore applies every delta above its snapshot's revision. */
function strayFault(log: string | undefined, copied: readonly EtcdSnapshot[], full: EtcdSnapshot): string | undefined {
  const stray = snapshotsIn(log)?.find(
    ({ name, revision }) =>
      name.startsWith("Incr") && revision > full.revision && !copied.some((each) => each.name === name),
  );
  return stray && `the new bucket already holds ${stray.name}, which a restore could pick; empty the operator's prefix`;
}
