import { error, type Finding, info, warning } from "../../../findings/finding";
import { valueAt } from "../../../input/document";
import type { KubeObject } from "../../../objects/kube-object";
import { gitOpsManager } from "../../garden/plan/adoption";
import { isAdopted } from "../../garden/plan/operator-marks";
import { type LegacyRole, legacyRoles } from "./migration-record";
import { migrationWorkloadSchema } from "./migration-workload";
import type { LegacyObjects, PreflightInput } from "./preflight-input";
import { etcdHost } from "./server";
import { hasOperatorName, workloadOf } from "./workload";

const required: readonly LegacyRole[] = ["gardenerApiServer", "kubeApiServer", "etcd"];
const defaultPrefixes = { "kube-apiserver": "/registry", "gardener-apiserver": "/registry-gardener" } as const;

/** Whether the legacy side can be stopped, will stay stopped, and has all its data in the one ETCD. */
export function checkShutdown({ from, legacy, autoscalers, takeover }: PreflightInput): Finding[] {
  return [
    ...legacyRoles.flatMap((role) => checkWorkload(role, legacy, from.namespace)),
    ...(takeover ? Object.values(legacy.names).filter(hasOperatorName).map(nameCollision) : []),
    ...checkEtcd(legacy),
    ...checkStorage(legacy),
    ...autoscalers.flatMap((autoscaler) => checkAutoscaler(autoscaler, legacy, takeover)),
  ];
}

function checkWorkload(role: LegacyRole, { names, objects, druidEtcd }: LegacyObjects, namespace: string): Finding[] {
  const object = (role === "etcd" ? druidEtcd : undefined) ?? objects[role];
  const subject = `${object?.kind ?? (role === "etcd" ? "StatefulSet" : "Deployment")} ${namespace}/${names[role]}`;
  if (!object || !objects[role]) {
    const fix = `Name it under migrateFrom.workloads.${role}, or check migrateFrom.namespace.`;
    return [
      (required.includes(role) ? error : warning)("workload-missing", subject, "the legacy cluster has none", fix),
    ];
  }
  const findings: Finding[] = [];
  if (isAdopted(object)) {
    const message = "gardener-resource-manager manages it, and would start it again";
    findings.push(error("workload-managed", subject, message, "Check that this is the Helm control plane."));
  }
  const manager = gitOpsManager(object);
  if (manager) {
    const message = `${manager.tool} manages it (${manager.mark}), and would start it again`;
    const fix = "Suspend that without pruning, and then add gitops-managed to migrateFrom.acknowledged.";
    findings.push(error("gitops-managed", subject, message, fix));
  }
  const workload = workloadOf("legacy", { object: objects[role], ...(role === "etcd" && { druidEtcd }) }, []);
  if (required.includes(role) && (workload?.replicas === 0 || workload?.fenced)) {
    const message = "it is stopped already, but the inventory and the final snapshot need it running";
    findings.push(error("workload-stopped", subject, message, "Start it again, and let the stack stop it."));
  }
  return findings;
}

function nameCollision(name: string): Finding {
  const message = "the operator uses such names in this namespace, and its workload could not be told from this one";
  return error("workload-name-collides", name, message, "Put the Garden into another cluster.");
}

function checkEtcd({ objects, druidEtcd }: LegacyObjects): Finding[] {
  const findings: Finding[] = [];
  const subject = `ETCD ${objects.etcd?.metadata.name}`;
  const policy = objects.etcd && migrationWorkloadSchema.parse(objects.etcd).spec.persistentVolumeClaimRetentionPolicy;
  if (Object.values(policy ?? {}).includes("Delete")) {
    const message = "its persistentVolumeClaimRetentionPolicy would delete the volume when it is stopped or retired";
    findings.push(error("volume-not-retained", subject, message, "Set whenScaled and whenDeleted to Retain."));
  }
  if (!druidEtcd) return findings;
  const suspended = ["suspend-etcd-spec-reconcile", "ignore-reconciliation"]
    .map((name) => `druid.gardener.cloud/${name}`)
    .find((annotation) => druidEtcd.metadata.annotations?.[annotation] !== undefined);
  return [
    ...findings,
    suspended
      ? error("druid-suspended", subject, "etcd-druid would not act on the request to stop it", `Remove ${suspended}.`)
      : info("druid-managed", subject, "it will be stopped through its Etcd resource", "Keep etcd-druid running."),
  ];
}

function checkStorage({ servers, objects }: LegacyObjects): Finding[] {
  const findings: Finding[] = [];
  const hosts = new Set([etcdHost(servers["kube-apiserver"]), etcdHost(servers["gardener-apiserver"])]);
  hosts.delete(undefined);
  const name = objects.etcd?.metadata.name;
  if (hosts.size > 1 && ![...hosts].every((host) => name && host?.startsWith(name))) {
    const message = `the two API servers use different ETCDs (${[...hosts].join(", ")}), but only one is restored`;
    findings.push(error("etcd-split", "ETCD", message, "Merge them into one ETCD first."));
  }
  for (const server of ["kube-apiserver", "gardener-apiserver"] as const) {
    const prefix = servers[server]?.flag("etcd-prefix")?.replace(/\/$/, "");
    if (prefix !== undefined && prefix !== defaultPrefixes[server]) {
      const message = `it keeps its data under ${prefix}, but the operator's would look under ${defaultPrefixes[server]}`;
      findings.push(error("etcd-prefix", server, message, "Move the keys in ETCD to the default prefix first."));
    }
    const overrides = servers[server]?.flags("etcd-servers-overrides").flatMap((value) => value.split(",")) ?? [];
    const elsewhere = overrides.map((override) => override.split("#")[0]).filter((each) => !each?.endsWith("/events"));
    if (elsewhere.length > 0) {
      const message = `it keeps ${elsewhere.join(", ")} in another ETCD, which is not restored`;
      findings.push(error("etcd-split", server, message, "Move them into the main ETCD first."));
    }
  }
  return findings;
}

function checkAutoscaler(autoscaler: KubeObject, { names }: LegacyObjects, takeover: boolean): Finding[] {
  const target =
    valueAt(autoscaler, ["spec", "targetRef", "name"]) ?? valueAt(autoscaler, ["spec", "scaleTargetRef", "name"]);
  if (!Object.values(names).some((name) => name === target)) return [];
  const subject = `${autoscaler.kind} ${autoscaler.metadata.name}`;
  if (autoscaler.kind === "Hvpa") {
    return [error("hvpa", subject, `it can scale ${target} up again`, "Delete it, with the HPA and VPA that it owns.")];
  }
  if (autoscaler.kind === "HorizontalPodAutoscaler" && takeover && String(target).startsWith("gardener-")) {
    const message = `gardener-resource-manager keeps the replicas of what an HPA scales, so the operator's ${target} would stay at 0`;
    return [error("hpa-blocks-takeover", subject, message, "Delete it.")];
  }
  return [info("autoscaler", subject, `it leaves a stopped ${target} alone`, "Nothing is needed.")];
}
