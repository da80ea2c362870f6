import { valueAt } from "../../../input/document";
import type { KubeObject } from "../../../objects/kube-object";
import { isAdopted } from "../../garden/plan/operator-marks";
import { act, type Decision, done, note, refuse } from "./decision";
import type { MigrationRecord } from "./migration-record";
import type { MigrationWorkload } from "./workload";

export interface RetirementFacts {
  readonly now: string;
  readonly record: MigrationRecord | undefined;
  /** Why the Garden is not ready, if it is not. */
  readonly gardenFault: string | undefined;
  readonly etcd: MigrationWorkload | undefined;
  /** The PersistentVolumes of legacy ETCD. */
  readonly volumes: readonly KubeObject[];
  /** Of the file that is there now. */
  readonly kitDigest: string | undefined;
  /** The live objects that may go, in order, Helm's release records last. */
  readonly leftovers: readonly KubeObject[];
}

export type RetirementAction =
  | { readonly type: "retain"; readonly volume: KubeObject }
  | { readonly type: "exportKit" }
  | { readonly type: "removeInnerRelease" }
  | { readonly type: "delete"; readonly object: KubeObject };

export function nextRetirement(facts: RetirementFacts): Decision<RetirementAction> {
  const { record, now, etcd } = facts;
  if (!record?.switch?.finishedAt || record.rollback) return refuse("nothing is retired before the switch has ended");
  const { retirement } = record;
  if (retirement?.finishedAt) return done;
  if (facts.gardenFault) return refuse(`nothing is retired while the Garden is not ready: ${facts.gardenFault}`);
  if (etcd?.replicas || etcd?.hasPods) return refuse(`legacy ${etcd.name} is not stopped`);
  const volume = facts.volumes.find((each) => valueAt(each, ["spec", "persistentVolumeReclaimPolicy"]) !== "Retain");
  if (volume) return act(`set volume ${volume.metadata.name} to Retain`, { type: "retain", volume });
  if (!retirement?.kitDigest || retirement.kitDigest !== facts.kitDigest) {
    return act("export the recovery kit", { type: "exportKit" });
  }
  if (!retirement.innerReleaseRemoved) {
    return act("remove the Helm release records inside the garden", { type: "removeInnerRelease" });
  }
  const [object] = facts.leftovers;
  if (object) return act(`delete ${object.kind} ${object.metadata.name}`, { type: "delete", object });
  return note("end the retirement", { ...record, retirement: { ...retirement, finishedAt: now } });
}

/** Whether a live object of the legacy releases may be deleted. `inUse` holds the names that what stays refers to. */
export function mayRetire(object: KubeObject, inUse: ReadonlySet<string>): boolean {
  const { name, labels, annotations, deletionTimestamp, ownerReferences } = object.metadata;
  const referable = object.kind === "Secret" || object.kind === "ConfigMap" || object.kind === "ServiceAccount";
  return !(
    isAdopted(object) ||
    deletionTimestamp ||
    // Its owner removes it, and druid's webhook lets nobody else.
    ownerReferences ||
    labels?.["managed-by"] === "secrets-manager" ||
    belongsToGardenlet(object) ||
    annotations?.["helm.sh/resource-policy"] === "keep" ||
    (referable && inUse.has(name))
  );
}

/** An umbrella chart may hold a gardenlet beside the control plane. Upstream's chart puts this label on all its parts. */
export function belongsToGardenlet({ metadata }: KubeObject): boolean {
  return metadata.labels?.role === "gardenlet";
}

/** Every text in a value, as what it might refer to. */
export function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [];
}
