import { type Cluster, type ClusterOptions, startCluster } from "../cluster/cluster";
import { type KubeletOptions, startKubelet } from "./kubelet";

export interface RuntimeClusterOptions extends ClusterOptions {
  readonly kubelet?: KubeletOptions;
}

/** A cluster in which Deployments get their pods. `controllers` adds to those that this takes. */
export async function startRuntimeCluster(options: RuntimeClusterOptions = {}): Promise<Cluster> {
  const controllers = [...new Set(["garbagecollector", "deployment", "replicaset", ...(options.controllers ?? [])])];
  const cluster = await startCluster({ crds: false, ...options, controllers });
  const kubelet = await startKubelet(cluster.client, options.kubelet);
  cluster.onStop(() => kubelet.stop());
  return cluster;
}
