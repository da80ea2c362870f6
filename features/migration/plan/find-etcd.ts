import type { KubeObject } from "../../../objects/kube-object";
import { etcdHost, type LegacyServers, Server } from "./server";

/** The StatefulSet behind the Service that the API servers connect to, or the only one that takes snapshots. */
export function findEtcd(statefulSets: readonly KubeObject[], servers: LegacyServers): string {
  const host = etcdHost(servers["kube-apiserver"]) ?? etcdHost(servers["gardener-apiserver"]);
  const candidates = statefulSets.filter(({ metadata }) => !metadata.name.startsWith("virtual-garden-etcd-"));
  const names = candidates.map(({ metadata }) => metadata.name);
  const connected = names.find((name) => host === name || host === `${name}-client`);
  const [only, ...more] = candidates.filter((each) => Server.of(each, "storage-provider", "backup-restore"));
  return connected ?? (only && more.length === 0 ? only.metadata.name : "etcd-main");
}
