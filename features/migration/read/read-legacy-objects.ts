import { kinds } from "../../../cluster/kinds";
import { listAll } from "../../../cluster/object-source";
import { isMapping, valueAt } from "../../../input/document";
import type { KubeObject } from "../../../objects/kube-object";
import { isAdopted } from "../../garden/plan/operator-marks";
import type { Migration } from "./migration";
import type { Legacy } from "./read-legacy";

/** The legacy workloads and their Services, as a cut-over would record them now. */
export async function readLegacyObjects({ clusters, from }: Migration, legacy: Legacy): Promise<KubeObject[]> {
  const workloads = [...Object.values(legacy.objects), legacy.druidEtcd].filter((object) => object !== undefined);
  const services = await listAll(await clusters.source(from.cluster), kinds.service, { namespace: from.namespace });
  return [...workloads, ...services.filter((each) => serves(each, workloads))].map(
    ({ status: _, metadata: { managedFields: __, ...metadata }, ...rest }) => ({ ...rest, metadata }),
  );
}

/** druid makes and removes the Services of its own ETCDs, and an earlier attempt may have left one of the operator's. */
function serves(service: KubeObject, workloads: readonly KubeObject[]): boolean {
  const selector = valueAt(service, ["spec", "selector"]);
  if (service.metadata.ownerReferences || isAdopted(service)) return false;
  if (!isMapping(selector) || Object.keys(selector).length === 0) return false;
  return workloads.some((workload) =>
    Object.entries(selector).every(
      ([key, value]) => valueAt(workload, ["spec", "template", "metadata", "labels", key]) === value,
    ),
  );
}
