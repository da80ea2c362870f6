import { ClusterError } from "../../../cluster/api-error";
import { kinds } from "../../../cluster/kinds";
import { valueAt } from "../../../input/document";
import { secretData } from "../../../objects/secret-data";
import { copyJob, snapshotJob, sourceSecretName } from "../plan/job-manifests";
import type { StartJob } from "../plan/job-results";
import { routeOf } from "../plan/preflight";
import { podsOf } from "../plan/workload";
import { jobKind } from "../read/kinds";
import type { Legacy } from "../read/read-legacy";
import { readLocalBuckets } from "../read/read-preflight";
import type { Run } from "./phase";
import { putSecret } from "./write-record";

export async function startJob(start: StartJob, legacy: Legacy, run: Run): Promise<void> {
  await (start.job === "snapshot" ? startSnapshot : startCopy)(start, legacy, run);
}

async function startSnapshot(start: StartJob, legacy: Legacy, { from, clusters }: Run): Promise<void> {
  const { sidecar } = legacy.servers;
  // Of several members, any hands the request to the one that takes the snapshots.
  const address = podsOf(legacy.objects.etcd, legacy.pods)
    .filter((pod) => !pod.metadata.deletionTimestamp && valueAt(pod, ["status", "phase"]) === "Running")
    .map((pod) => valueAt(pod, ["status", "podIP"]))
    .find((ip) => typeof ip === "string");
  if (!sidecar || !address) throw new ClusterError(`legacy ${legacy.names.etcd} has no running pod to take a snapshot`);
  await (await clusters.client(from.cluster)).create(jobKind, snapshotJob(start, from, sidecar, address));
}

async function startCopy(start: StartJob, legacy: Legacy, run: Run): Promise<void> {
  const { from, clusters } = run;
  const route = routeOf(run, legacy, await readLocalBuckets(run));
  if (!route) throw new ClusterError("the backup settings of legacy ETCD or of the Garden are gone");
  const client = await clusters.client(run.cluster);
  const name = route.source.secret;
  if (name) {
    const secret = await (await clusters.source(from.cluster)).get(kinds.secret, { namespace: from.namespace, name });
    if (!secret) throw new ClusterError(`the legacy bucket's Secret ${from.namespace}/${name} is missing`);
    await putSecret(client, sourceSecretName, secretData(secret));
  }
  await client.create(jobKind, copyJob(start, from, route));
}
