import { z } from "zod";
import { defineKind, type Kind, kinds } from "../../../cluster/kinds";
import type { ObjectSource } from "../../../cluster/object-source";
import type { FindingCode } from "../../../findings/codes/catalogue";
import { error } from "../../../findings/finding";
import { FindingsError, valueOrThrow } from "../../../findings/findings-error";
import { documentOf, parseDocument, valueAt } from "../../../input/document";
import type { KubeObject } from "../../../objects/kube-object";
import { type Workload, workloadSchema } from "../../../objects/workload";
import type { LiveNetwork, LiveOvnConfig } from "../plan/live-network";
import { annotations, configKey, configName, ovnNamespace } from "../plan/names";
import { parseOvnkubeConf } from "../plan/ovnkube-conf";

const operatorConfigKind = defineKind("operator.openshift.io/v1", "Network");
const infrastructureKind = defineKind("config.openshift.io/v1", "Infrastructure");
const operatorRef = { namespace: "openshift-network-operator", name: "network-operator" };

/** Throws a `FindingsError` if the cluster does not hold one whole OVN-Kubernetes. */
export async function readNetwork(source: ObjectSource, subject: string): Promise<LiveNetwork> {
  const own = (kind: Kind, name: string): Promise<KubeObject | undefined> =>
    source.get(kind, { namespace: ovnNamespace, name });
  const [daemonSet, deployment, node, configMap, operatorConfig, infrastructure] = await Promise.all([
    own(kinds.daemonSet, "ovnkube-master"),
    own(kinds.deployment, "ovnkube-control-plane"),
    own(kinds.daemonSet, "ovnkube-node"),
    own(kinds.configMap, configName),
    source.get(operatorConfigKind, { name: "cluster" }, { ifServed: true }),
    source.get(infrastructureKind, { name: "cluster" }, { ifServed: true }),
  ]);
  const master = deployment ?? daemonSet;
  if (!master || !node || !configMap) {
    const missing = [
      !master && "DaemonSet ovnkube-master or Deployment ovnkube-control-plane",
      !node && "DaemonSet ovnkube-node",
      !configMap && `ConfigMap ${configName}`,
    ].filter(Boolean);
    const fix = "Check the cluster, or add them to the snapshot. Shootwright does not install OVN-Kubernetes.";
    throw fault(subject, "ovn-absent", `namespace ${ovnNamespace} has no ${missing.join(", and no ")}`, fix);
  }
  if (daemonSet && deployment) {
    const message = "both DaemonSet ovnkube-master and Deployment ovnkube-control-plane exist";
    throw fault(subject, "ovn-two-masters", message, "Let the move from the one to the other finish first.");
  }
  const config = parseConfig(configMap, subject);
  const platform = z.string().safeParse(valueAt(infrastructure, ["status", "platformStatus", "type"])).data;
  return {
    master: parseWorkload(master, source.label, subject),
    node: parseWorkload(node, source.label, subject),
    config,
    managed: await isManaged(source, operatorConfig),
    migrating: Boolean(valueAt(operatorConfig, ["spec", "migration"])),
    platform: platform ?? config.platform,
  };
}

/** An operator that is scaled down still counts while its config says so: it may be back at any time. */
async function isManaged(source: ObjectSource, operatorConfig: KubeObject | undefined): Promise<boolean> {
  if (operatorConfig) return valueAt(operatorConfig, ["spec", "managementState"]) !== "Unmanaged";
  const operator = await source.get(kinds.deployment, operatorRef);
  return operator !== undefined && valueAt(operator, ["spec", "replicas"]) !== 0;
}

function parseWorkload(object: KubeObject, label: string, subject: string): Workload {
  const name = `${subject}: ${object.kind} ${object.metadata.name}`;
  return valueOrThrow(parseDocument(documentOf(label, object), workloadSchema, name));
}

function parseConfig(configMap: KubeObject, subject: string): LiveOvnConfig {
  const text = valueAt(configMap, ["data", configKey]);
  const conf = typeof text === "string" ? parseOvnkubeConf(text) : { fault: "the key is missing" };
  if ("fault" in conf) {
    const message = `${configKey} in ConfigMap ${ovnNamespace}/${configName}: ${conf.fault}`;
    throw fault(subject, "ovn-config-unreadable", message, "Put the ranges that the cluster now uses there.");
  }
  const { resourceVersion, annotations: own } = configMap.metadata;
  return { ...conf, resourceVersion, revision: own?.[annotations.revision] };
}

function fault(subject: string, code: FindingCode, message: string, fix: string): FindingsError {
  return new FindingsError([error(code, subject, message, fix)]);
}
