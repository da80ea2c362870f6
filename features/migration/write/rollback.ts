import { ClusterError, unlessAbsent } from "../../../cluster/api-error";
import { objectUrl } from "../../../cluster/api-urls";
import { kinds } from "../../../cluster/kinds";
import { isMapping, valueAt } from "../../../input/document";
import type { KubeObject } from "../../../objects/kube-object";
import { gardenNamespace } from "../../garden/plan/garden-plan";
import { nextRollback, type RollbackAction } from "../plan/next-rollback";
import { renewal } from "../plan/stored-addresses";
import { readLegacyAccess } from "../read/garden-access";
import { GardenClient } from "../read/garden-client";
import { networkPolicyKind, webhookKinds } from "../read/kinds";
import { deployerUrl } from "../read/read-deployers";
import { ignoreAnnotation } from "../read/read-new-side";
import { denyAll, type RollbackState, readRollback } from "../read/read-rollback";
import { type Phase, type Run, save } from "./phase";
import { returnGardenlet } from "./point-gardenlet";
import { scale } from "./scale";

const affinityPath = [
  "spec",
  "schedulingConstraints",
  "affinity",
  "nodeAffinity",
  "requiredDuringSchedulingIgnoredDuringExecution",
];

export const rollback: Phase<RollbackState, RollbackAction> = {
  subject: "the rollback",
  read: (run) => readRollback(run, run.landscape.spec.rolls.approved, new Date()),
  decide: ({ facts }) => nextRollback(facts),

  async perform(action, state, run) {
    const { recorded, gardenlets } = state;
    const { clusters, from } = run;
    switch (action.type) {
      case "stop":
        return scale(run, action.workload, 0);
      case "start":
        return scale(
          run,
          action.workload,
          action.replicas,
          valueAt(
            recorded.find(({ kind }) => kind === "Etcd"),
            affinityPath,
          ),
        );
      case "removeWebhooks": {
        const { kind, metadata } = action.configuration;
        const type = webhookKinds.find((each) => each.kind === kind);
        return type && (await clusters.client(run.cluster)).delete(type, metadata, { uid: metadata.uid });
      }
      case "ignore": {
        const patch = { metadata: { annotations: { [ignoreAnnotation]: "true" } } };
        const ref = { namespace: gardenNamespace, name: action.managedResource };
        return void (await (await clusters.client(run.cluster)).mergePatch(kinds.managedResource, ref, patch));
      }
      case "removeDenyAll":
        return (await clusters.client(from.cluster)).delete(networkPolicyKind, {
          namespace: from.namespace,
          name: denyAll,
        });
      case "restore": {
        const object = recorded.find(({ kind, metadata }) => kind === action.kind && metadata.name === action.name);
        if (!object) throw new ClusterError(`${action.kind} ${action.name} is not among the recorded objects`);
        return restore(object, run);
      }
      case "returnGardenlet": {
        const gardenlet = gardenlets.find(({ entry }) => entry.cluster === action.cluster);
        return gardenlet && returnGardenlet(run, gardenlet);
      }
      case "renew": {
        const url = deployerUrl({ kind: "ManagedSeed", namespace: gardenNamespace, name: action.managedSeed });
        await GardenClient.with("legacy garden", await readLegacyAccess(run), (garden) =>
          garden.request("PATCH", url, { metadata: { annotations: renewal } }).catch(unlessAbsent),
        );
        return save(run, state, action.renewed);
      }
    }
  },
};

/** Replaces what the operator has written, its labels and annotations included. A Service keeps its live addresses. */
async function restore({ apiVersion, kind, metadata, spec }: KubeObject, { clusters, from }: Run): Promise<void> {
  const client = await clusters.client(from.cluster);
  const type = kind === "Service" ? kinds.service : kinds.deployment;
  const { name, namespace, labels, annotations } = metadata;
  const live = await client.get(type, metadata);
  const addresses = ["clusterIP", "clusterIPs", "ipFamilies"].flatMap((field) => {
    const value = valueAt(live, ["spec", field]);
    return value === undefined ? [] : [[field, value]];
  });
  const object = {
    apiVersion,
    kind,
    metadata: { name, namespace, labels, annotations, resourceVersion: live?.metadata.resourceVersion },
    spec: { ...(isMapping(spec) && spec), ...Object.fromEntries(addresses) },
  };
  await (live ? client.request("PUT", objectUrl(type, metadata), object) : client.create(type, object));
}
