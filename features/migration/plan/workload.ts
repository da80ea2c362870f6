import { valueAt } from "../../../input/document";
import type { KubeObject } from "../../../objects/kube-object";
import { isAdopted } from "../../garden/plan/operator-marks";
import { act, type Decision, wait } from "./decision";
import { migrationWorkloadSchema } from "./migration-workload";

/** No node has this label or this name. A pipeline that restores the replicas leaves it in place. */
export const fence = "shootwright-fenced";

export interface MigrationWorkload {
  readonly side: "legacy" | "new";
  /** What is scaled: a druid `Etcd` stands for its StatefulSet. */
  readonly kind: "Deployment" | "StatefulSet" | "Etcd";
  readonly name: string;
  readonly uid: string;
  readonly resourceVersion: string;
  readonly generation: number;
  readonly replicas: number;
  readonly ready: number;
  /** It has a pod, terminating ones included, or its controller may still make one. */
  readonly hasPods: boolean;
  /** Its pods cannot be scheduled. */
  readonly fenced: boolean;
  readonly adopted: boolean;
}

export interface Stop {
  readonly type: "stop";
  readonly workload: MigrationWorkload;
}

/** The operator writes these itself, so none of them ever gets the mark of an adoption. */
export function hasOperatorName(name: string): boolean {
  return name.startsWith("virtual-garden-");
}

function isEtcd({ kind }: MigrationWorkload): boolean {
  return kind !== "Deployment";
}

/** Undefined once it is stopped, and fenced if it is an ETCD. */
export function stopping(workload: MigrationWorkload): Decision<Stop> | undefined {
  const subject = `${workload.side === "new" ? "the new" : "legacy"} ${workload.name}`;
  if (workload.replicas > 0 || (isEtcd(workload) && !workload.fenced)) {
    return act(`stop ${subject}`, { type: "stop", workload });
  }
  return workload.hasPods ? wait(`${subject} still has pods`) : undefined;
}

export interface WorkloadObjects {
  /** The Deployment or StatefulSet. Druid may not have made it yet. */
  readonly object: KubeObject | undefined;
  readonly druidEtcd?: KubeObject | undefined;
}

export function workloadOf(
  side: MigrationWorkload["side"],
  { object, druidEtcd }: WorkloadObjects,
  pods: readonly KubeObject[],
): MigrationWorkload | undefined {
  const scaled = druidEtcd ?? object;
  if (!scaled) return undefined;
  const { name, uid = "", resourceVersion = "", generation = 0 } = scaled.metadata;
  const { spec, status } = migrationWorkloadSchema.parse(object ?? { spec: { replicas: 0 } });
  const behind = (status?.observedGeneration ?? Infinity) < (object?.metadata.generation ?? 0);
  return {
    side,
    kind: druidEtcd ? "Etcd" : scaled.kind === "StatefulSet" ? "StatefulSet" : "Deployment",
    name,
    uid,
    resourceVersion,
    generation,
    replicas: druidEtcd ? Number(valueAt(druidEtcd, ["spec", "replicas"]) ?? 1) : spec.replicas,
    ready: behind ? 0 : (status?.readyReplicas ?? 0),
    hasPods: spec.replicas > 0 || behind || (status?.replicas ?? 0) > 0 || podsOf(object, pods).length > 0,
    fenced: druidEtcd
      ? JSON.stringify(valueAt(druidEtcd, ["spec", "schedulingConstraints"]) ?? {}).includes(fence)
      : spec.template.spec.nodeSelector?.[fence] !== undefined,
    adopted: isAdopted(scaled),
  };
}

/** Those that have not ended for good, as an evicted one has. */
export function podsOf(object: KubeObject | undefined, pods: readonly KubeObject[]): KubeObject[] {
  if (!object) return [];
  const selector = Object.entries(migrationWorkloadSchema.parse(object).spec.selector?.matchLabels ?? {});
  return pods.filter(
    (pod) =>
      pod.metadata.name.startsWith(`${object.metadata.name.slice(0, 40)}`) &&
      selector.every(([key, value]) => pod.metadata.labels?.[key] === value) &&
      !["Succeeded", "Failed"].includes(String(valueAt(pod, ["status", "phase"]))),
  );
}

/** The merge patch that gives a workload its replicas, and an ETCD its fence when they are none. */
export function scalePatch(workload: MigrationWorkload, replicas: number, unfencedAffinity: unknown = null): object {
  const metadata = { resourceVersion: workload.resourceVersion };
  switch (workload.kind) {
    case "Deployment":
      return { metadata, spec: { replicas } };
    case "StatefulSet":
      return {
        metadata,
        spec: { replicas, template: { spec: { nodeSelector: { [fence]: replicas ? null : "true" } } } },
      };
    case "Etcd": {
      const nowhere = {
        nodeSelectorTerms: [{ matchFields: [{ key: "metadata.name", operator: "In", values: [fence] }] }],
      };
      const nodeAffinity = { requiredDuringSchedulingIgnoredDuringExecution: replicas ? unfencedAffinity : nowhere };
      return {
        metadata: { ...metadata, annotations: { "gardener.cloud/operation": "reconcile" } },
        spec: { replicas, schedulingConstraints: { affinity: { nodeAffinity } } },
      };
    }
  }
}
