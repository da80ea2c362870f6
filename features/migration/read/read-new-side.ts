import { kinds } from "../../../cluster/kinds";
import { listAll, type ObjectSource } from "../../../cluster/object-source";
import type { KubeObject } from "../../../objects/kube-object";
import { gardenNamespace, operatorDeployment } from "../../garden/plan/garden-plan";
import type { NewSide } from "../plan/next-rollback";
import { workloadOf } from "../plan/workload";
import { druidEtcdKind } from "./kinds";

export const ignoreAnnotation = "resources.gardener.cloud/ignore";

export const gardenerDeployments = ["scheduler", "controller-manager", "admission-controller", "apiserver"].map(
  (name) => `gardener-${name}`,
);
export const runtimeResources = gardenerDeployments.map((name) => `${name}-runtime`);
const virtualDeployments = ["gardener-resource-manager", "kube-controller-manager", "kube-apiserver"].map(
  (name) => `virtual-garden-${name}`,
);
export const newEtcds = ["virtual-garden-etcd-main", "virtual-garden-etcd-events"];

export async function readNewSide(source: ObjectSource): Promise<Omit<NewSide, "webhooks">> {
  const query = { namespace: gardenNamespace, ifServed: true };
  const lists = [kinds.deployment, kinds.statefulSet, druidEtcdKind, kinds.managedResource];
  const [deployments, statefulSets, druidEtcds, managed] = await Promise.all(
    lists.map((kind) => listAll(source, kind, query)),
  );
  const pods = await listAll(source, kinds.pod, query);
  const named = (list: readonly KubeObject[] | undefined, name: string): KubeObject | undefined =>
    list?.find(({ metadata }) => metadata.name === name);
  const deployment = (name: string) => workloadOf("new", { object: named(deployments, name) }, pods);
  const isActive = (name: string): boolean => {
    const resource = named(managed, name);
    return resource !== undefined && resource.metadata.annotations?.[ignoreAnnotation] !== "true";
  };
  return {
    operator: deployment(operatorDeployment.name),
    activeManagedResources: runtimeResources.filter(isActive),
    workloads: [
      ...gardenerDeployments.map(deployment).filter((workload) => workload?.adopted),
      ...virtualDeployments.map(deployment),
      ...newEtcds.map((name) =>
        workloadOf("new", { object: named(statefulSets, name), druidEtcd: named(druidEtcds, name) }, pods),
      ),
    ].filter((workload) => workload !== undefined),
  };
}
