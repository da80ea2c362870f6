import { defineKind, kinds } from "../../cluster/kinds";
import { valueAt } from "../../input/document";
import type { KubeObject } from "../../objects/kube-object";
import type { Cluster } from "../cluster/cluster";
import { installCrds, minimalCrd } from "../cluster/crds";
import { startController } from "../stand-ins/controller";

const druidEtcdKind = defineKind("druid.gardener.cloud/v1alpha1", "Etcd");
const managedResourceKind = defineKind("resources.gardener.cloud/v1alpha1", "ManagedResource");
const operation = "gardener.cloud/operation";

export function druidEtcd(name: string, annotations: Readonly<Record<string, string>> = {}): KubeObject {
  const metadata = { name, namespace: "garden", annotations: { ...annotations, [operation]: "reconcile" } };
  return { apiVersion: druidEtcdKind.apiVersion, kind: druidEtcdKind.kind, metadata, spec: { replicas: 1 } };
}

/** The least that makes a Deployment or a StatefulSet. */
export function workloadSpec(
  name: string,
  labels: Readonly<Record<string, string>> = { app: name },
  tag = "stand-in",
): object {
  const pod = {
    metadata: { labels },
    spec: { containers: [{ name, image: `registry.example.org/${name}:${tag}` }] },
  };
  return { replicas: 1, selector: { matchLabels: labels }, template: pod };
}

/** Plays etcd-druid: only when the annotation asks, it carries an Etcd's replicas and affinity over to its StatefulSet. */
export async function startDruid(cluster: Cluster): Promise<void> {
  const { client } = cluster;
  await installCrds(client, [minimalCrd(druidEtcdKind), minimalCrd(managedResourceKind)]);
  const controller = startController(client, {
    kind: druidEtcdKind,
    needsWork: ({ metadata }) => metadata.annotations?.[operation] === "reconcile",
    async reconcile(etcd) {
      const { name, namespace, resourceVersion } = etcd.metadata;
      const metadata = { name, namespace };
      if (!(await client.get(kinds.statefulSet, metadata))) {
        await client.create(kinds.statefulSet, { metadata, spec: { ...workloadSpec(name), replicas: 0 } });
      }
      const affinity = valueAt(etcd, ["spec", "schedulingConstraints", "affinity"]);
      const required = valueAt(affinity, ["nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution"]);
      const spec = {
        replicas: valueAt(etcd, ["spec", "replicas"]),
        template: { spec: { affinity: required ? affinity : null } },
      };
      await client.mergePatch(kinds.statefulSet, metadata, { spec });
      await client.mergePatch(druidEtcdKind, metadata, {
        metadata: { resourceVersion, annotations: { [operation]: null } },
      });
      return undefined;
    },
  });
  cluster.onStop(() => controller.stop());
}
