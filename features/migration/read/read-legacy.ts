import { kinds } from "../../../cluster/kinds";
import { listAll } from "../../../cluster/object-source";
import { error } from "../../../findings/finding";
import { FindingsError } from "../../../findings/findings-error";
import type { KubeObject } from "../../../objects/kube-object";
import { findEtcd } from "../plan/find-etcd";
import { type CutOverRecord, type LegacyRole, legacyRoles } from "../plan/migration-record";
import type { LegacyWorkloads } from "../plan/next-cut-over";
import type { LegacyObjects } from "../plan/preflight-input";
import { legacyServers } from "../plan/server";
import { workloadOf } from "../plan/workload";
import { druidEtcdKind } from "./kinds";
import type { Migration } from "./migration";

export interface Legacy extends LegacyObjects {
  readonly workloads: LegacyWorkloads;
  readonly pods: readonly KubeObject[];
  readonly namespaceUid: string | undefined;
}

/** Once a cut-over has begun, its record names the workloads, whatever the landscape file says. */
export async function readLegacy({ from, clusters }: Migration, cutOver: CutOverRecord | undefined): Promise<Legacy> {
  const source = await clusters.source(from.cluster);
  const { namespace } = from;
  const [home, deployments, statefulSets, druidEtcds] = await Promise.all([
    source.get(kinds.namespace, { name: namespace }),
    listAll(source, kinds.deployment, { namespace }),
    listAll(source, kinds.statefulSet, { namespace }),
    listAll(source, druidEtcdKind, { namespace, ifServed: true }),
  ]);
  const namespaceUid = home?.metadata.uid;
  if (cutOver && (cutOver.namespace !== namespace || (namespaceUid && namespaceUid !== cutOver.namespaceUid))) {
    const message = `namespace ${namespace} of ${source.label} is not the one where this migration began`;
    throw new FindingsError([
      error("legacy-changed", "migrateFrom", message, "Name the original cluster and namespace."),
    ]);
  }
  // After the workloads, so that no pod of an older replica count is missed.
  const pods = await listAll(source, kinds.pod, { namespace });
  const named = (list: readonly KubeObject[], name: string | undefined): KubeObject | undefined =>
    list.find(({ metadata }) => metadata.name === name);
  const nameOf = (role: LegacyRole): string | undefined => cutOver?.workloads[role]?.name ?? from.workloads[role];
  const writers = byRole((role) => (role === "etcd" ? undefined : named(deployments, nameOf(role))));
  const etcdName = nameOf("etcd") ?? findEtcd(statefulSets, legacyServers(writers));
  const objects = { ...writers, etcd: named(statefulSets, etcdName) };
  const druidEtcd = named(druidEtcds, etcdName);
  return {
    names: byRole((role) => nameOf(role) ?? etcdName),
    objects,
    druidEtcd,
    statefulSets,
    servers: legacyServers(objects),
    workloads: byRole((role) =>
      workloadOf("legacy", { object: objects[role], ...(role === "etcd" && { druidEtcd }) }, pods),
    ),
    pods,
    namespaceUid,
  };
}

function byRole<T>(of: (role: LegacyRole) => T): Record<LegacyRole, T> {
  return Object.fromEntries(legacyRoles.map((role) => [role, of(role)])) as Record<LegacyRole, T>;
}
