import { gardenNamespace } from "../../garden/plan/garden-plan";
import { type MigrationWorkload, scalePatch } from "../plan/workload";
import { workloadKinds } from "../read/kinds";
import type { Run } from "./phase";

/** Fails with status 409 if the workload has changed since it was judged, as by the operator's takeover. */
export async function scale(
  run: Run,
  workload: MigrationWorkload,
  replicas: number,
  affinity?: unknown,
): Promise<void> {
  const [cluster, namespace] =
    workload.side === "legacy" ? [run.from.cluster, run.from.namespace] : [run.cluster, gardenNamespace];
  const client = await run.clusters.client(cluster);
  await client.mergePatch(
    workloadKinds[workload.kind],
    { namespace, name: workload.name },
    scalePatch(workload, replicas, affinity),
  );
}
