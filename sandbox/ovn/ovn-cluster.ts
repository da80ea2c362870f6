import path from "node:path";
import { z } from "zod";
import { kinds } from "../../cluster/kinds";
import type { KubeClient } from "../../cluster/kube-client";
import { listAll } from "../../cluster/object-source";
import { readSnapshot } from "../../cluster/snapshot-source";
import { FindingsError } from "../../findings/findings-error";
import { type Cluster, type ClusterOptions, startCluster } from "../cluster/cluster";
import { eventually } from "../eventually";
import { checkout } from "../folders";
import { type Kubelet, type KubeletOptions, startKubelet } from "../stand-ins/kubelet";

export const ovnKubeconfig = "runtime.kubeconfig";

const namespace = "openshift-ovn-kubernetes";

const count = z.number().default(0);
const countsSchema = z.object({
  metadata: z.object({ generation: count }),
  spec: z.object({ replicas: count }),
  status: z.object({
    observedGeneration: count,
    desiredNumberScheduled: count,
    updatedNumberScheduled: count,
    numberAvailable: count,
    replicas: count,
    updatedReplicas: count,
    availableReplicas: count,
    terminatingReplicas: count,
  }),
});

const nodes = ["master-1", "master-2", "worker-1", "worker-2"].map((name, index) => ({
  name,
  labels: name.startsWith("master") ? { "node-role.kubernetes.io/master": "" } : undefined,
  addresses: [`192.0.2.${index + 1}`, `2001:db8::${index + 1}`],
}));

export type OvnClusterOptions = Pick<ClusterOptions, "audit" | "flags"> & Omit<KubeletOptions, "nodes">;

/** Four dual-stack hosts with the IPv4 OVN-Kubernetes of the example's snapshot. The controllers are real, the pods not. */
export async function startOvnCluster(options: OvnClusterOptions = {}): Promise<Cluster & { kubelet: Kubelet }> {
  const cluster = await startCluster({
    audit: options.audit,
    crds: false,
    controllers: ["daemonset", "deployment", "replicaset", "garbagecollector"],
    flags: ["--service-cluster-ip-range=172.30.0.0/16,fd02::/112", ...(options.flags ?? [])],
  });
  try {
    const kubelet = await startKubelet(cluster.client, { ...options, nodes });
    cluster.onStop(() => kubelet.stop());
    await installOvn(cluster.client);
    await ovnRolledOut(cluster.client);
    return Object.assign(cluster, { kubelet });
  } catch (error) {
    await cluster.stop();
    throw error;
  }
}

async function installOvn(client: KubeClient): Promise<void> {
  const { value: snapshot, findings } = readSnapshot(path.join(checkout, "landscapes", "dual-stack", "snapshot.yaml"));
  if (!snapshot) throw new FindingsError(findings);
  await client.create(kinds.namespace, { metadata: { name: namespace } });
  for (const kind of [kinds.configMap, kinds.daemonSet]) {
    for (const object of await listAll(snapshot, kind)) await client.create(kind, object);
  }
}

export async function ovnRolledOut(client: KubeClient): Promise<void> {
  await eventually("OVN-Kubernetes to roll out", async () => {
    const lists = await Promise.all(
      [kinds.daemonSet, kinds.deployment].map((kind) => listAll(client, kind, { namespace })),
    );
    return lists.flat().length >= 2 && lists.flat().every(isRolledOut);
  });
}

/** The counters of the other kind are absent, and so 0. */
function isRolledOut(workload: unknown): boolean {
  const { metadata, spec, status } = countsSchema.parse(workload);
  const wanted = spec.replicas + status.desiredNumberScheduled;
  return (
    wanted > 0 &&
    status.observedGeneration === metadata.generation &&
    status.replicas + status.terminatingReplicas === spec.replicas &&
    status.updatedReplicas + status.updatedNumberScheduled === wanted &&
    status.availableReplicas + status.numberAvailable === wanted
  );
}
