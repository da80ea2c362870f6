import { error, type Finding } from "../../../findings/finding";
import type { KubeObject } from "../../../objects/kube-object";
import { type Consent, consentTo } from "../../shared/plan/consent";
import { act, type Decision, done, note, refuse, wait } from "./decision";
import type { MigrationRecord } from "./migration-record";
import { nextRollback, type RollbackFacts } from "./next-rollback";
import { type TargetGarden, targetGardenOf } from "./target-garden";

export interface ClearanceFacts extends RollbackFacts {
  /** What is left of the attempt that was rolled back, in the order in which it is deleted. */
  readonly remnants: readonly KubeObject[];
  readonly target: TargetGarden;
}

export type ClearanceAction =
  | { readonly type: "delete"; readonly object: KubeObject }
  | { readonly type: "startOver"; readonly record: MigrationRecord };

const label = ({ kind, metadata }: KubeObject): string => `${kind} ${metadata.name}`;

export function needsClearance({ record, remnants }: ClearanceFacts): boolean {
  return record?.rollback?.finishedAt !== undefined && (remnants.length > 0 || record.clearance !== undefined);
}

/** Once given, it is kept in the record, since the list gets shorter with each deletion. */
export function clearanceConsent({ record, remnants }: ClearanceFacts): Consent | undefined {
  const uids = remnants.map(({ metadata }) => metadata.uid ?? "");
  if (!record || uids.every((uid) => record.clearance?.uids.includes(uid))) return undefined;
  const reason =
    `a second attempt deletes ${remnants.map(label).join(", ")}, and with them all that was written to the new garden. ` +
    "It has the operator's tokens renewed. The buckets and the legacy side stay as they are";
  return consentTo("retry", "garden", reason, [record.id, ...uids]);
}

function oldBucketName({ record, remnants }: ClearanceFacts): string | undefined {
  const garden = remnants.find(({ kind }) => kind === "Garden");
  return garden ? targetGardenOf(garden, "").backup?.bucketName : record?.clearance?.bucketName;
}

/** Nothing is deleted unless the legacy side serves and the operator is seen to be stopped. */
export function checkClearance(facts: ClearanceFacts): Finding[] {
  const folders = (name: string | undefined): string[] => (name ?? "").split("/").filter(Boolean);
  const [old, wanted] = [folders(oldBucketName(facts)), folders(facts.target.backup?.bucketName)];
  if (old.length > 0 && old.join("/") === wanted.join("/")) {
    const message = `the Garden that was rolled back has its backups in ${old.join("/")}, and a restore would pick those`;
    const fix = `For a second attempt, name a new folder, as in ${old[0]}/attempt-${facts.record?.round}. Otherwise keep \`rollback: true\`.`;
    return [error("garden-left", "spec.virtualCluster.etcd.main.backup.bucketName", message, fix)];
  }
  // A StatefulSet may outlast its Etcd, which held its fence.
  const workloads = facts.newSide.workloads.map((each) => ({ ...each, fenced: true }));
  const next = nextRollback({ ...facts, newSide: { ...facts.newSide, workloads } });
  if (next.kind === "done") return [];
  const message = `the rollback is no longer complete (${next.why}), so nothing is cleared away`;
  return [error("rollback-unfinished", "migration", message, "Run `pulumi up` with `rollback: true` first.")];
}

/** The next step from a rollback that has ended to a cluster in which the migration can begin again. */
export function nextClearance(facts: ClearanceFacts, approved: readonly string[]): Decision<ClearanceAction> {
  const { record, remnants } = facts;
  if (!record || !needsClearance(facts)) return done;
  const [fault] = checkClearance(facts);
  if (fault) return refuse(`${fault.message}. ${fault.fix}`);
  const consent = clearanceConsent(facts);
  if (consent) {
    if (!approved.includes(consent.id)) return refuse("approve the id that `pulumi preview` shows");
    const clearance = { uids: remnants.map(({ metadata }) => metadata.uid ?? ""), bucketName: oldBucketName(facts) };
    return note("note what may be cleared away", { ...record, clearance });
  }
  const [object] = remnants;
  if (!object) {
    const fresh = { version: 1, id: record.id, round: record.round + 1 } as const;
    return act("have the tokens renewed, and start over", { type: "startOver", record: fresh });
  }
  const { deletionTimestamp, finalizers } = object.metadata;
  // Only the operator would take the Garden's finalizer off, and it would delete the bucket first.
  return deletionTimestamp && object.kind !== "Garden"
    ? wait(`${label(object)} is still being deleted (finalizers: ${finalizers?.join(", ") ?? "none"})`)
    : act(`delete ${label(object)}`, { type: "delete", object });
}
