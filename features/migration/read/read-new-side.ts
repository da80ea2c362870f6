import { kinds } from "../../../cluster/kinds";
import { listAll, type ObjectSource } from "../../../cluster/object-source";
import type { KubeObject } from "../../../objects/kube-object";
import { gardenNamespace, operatorDeployment } from "../../garden/plan/garden-plan";
import type { NewSide } from "../plan/next-rollback";
import { workloadOf } from "../plan/workload";
import { druidEtcdKind } from "./kinds";

export const ignoreAnnotation = "resources.gardener.cloud/ignore";

const gardenerControllers = ["scheduler", "controller-manager", "admission-controller"].map(
  (name) => `gardener-${name}`,
);
const gardenerApiServer = "gardener-apiserver";
export const gardenerDeployments = [...gardenerControllers, gardenerApiServer];
export const runtimeResources = gardenerDeployments.map((name) => `${name}-runtime`);
const virtualControllers = ["gardener-resource-manager", "kube-controller-manager"].map(
  (name) => `virtual-garden-${name}`,
);
/** Every write to the new garden goes through it. */
export const newKubeApiServer = "virtual-garden-kube-apiserver";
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
  const adopted = (name: string) => [deployment(name)].filter((workload) => workload?.adopted);
  const isActive = (name: string): boolean => {
    const resource = named(managed, name);
    return resource !== undefined && resource.metadata.annotations?.[ignoreAnnotation] !== "true";
  };
  return {
    operator: deployment(operatorDeployment.name),
    activeManagedResources: runtimeResources.filter(isActive),
    workloads: [
      ...gardenerControllers.flatMap(adopted),
      ...[...virtualControllers, newKubeApiServer].map(deployment),
      // Without it the garden cannot be asked what was written, so it outlasts the server that takes the writes.
      ...adopted(gardenerApiServer),
      ...newEtcds.map((name) =>
        workloadOf("new", { object: named(statefulSets, name), druidEtcd: named(druidEtcds, name) }, pods),
      ),
    ].filter((workload) => workload !== undefined),
  };
}
