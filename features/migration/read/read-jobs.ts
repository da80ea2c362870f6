import { text } from "node:stream/consumers";
import { ApiError, ClusterError } from "../../../cluster/api-error";
import { objectUrl } from "../../../cluster/api-urls";
import type { Clusters } from "../../../cluster/clusters";
import { Connection, type KubeconfigSource } from "../../../cluster/connection";
import { kinds } from "../../../cluster/kinds";
import { listAll } from "../../../cluster/object-source";
import { whyStuck } from "../../../cluster/why-stuck";
import type { ObjectRef } from "../../../objects/kube-object";
import { podStatusSchema } from "../../../objects/status";
import { gardenNamespace } from "../../garden/plan/garden-plan";
import { type JobState, type Jobs, jobName } from "../plan/job-results";
import type { MigrationRecord } from "../plan/migration-record";
import { jobKind } from "./kinds";
import type { Migration } from "./migration";

const absent: JobState = { state: "absent" };

/** The Jobs of the record's round whose result it still lacks. */
export async function readJobs(
  { clusters, cluster, from }: Migration,
  record: MigrationRecord | undefined,
): Promise<Jobs> {
  const run = record?.cutOver ?? record?.trial;
  if (!record || !run || (record.cutOver ? record.cutOver.copiedAt : record.trial?.passedAt)) {
    return { snapshot: absent, copy: absent };
  }
  if (run.snapshot) {
    const copy = await readJob(clusters, cluster, { namespace: gardenNamespace, name: jobName(record, "copy") });
    return { snapshot: absent, copy };
  }
  const snapshot = await readJob(clusters, from.cluster, {
    namespace: from.namespace,
    name: jobName(record, "snapshot"),
  });
  return { snapshot, copy: absent };
}

async function readJob(clusters: Clusters, cluster: string, ref: ObjectRef): Promise<JobState> {
  const source = await clusters.source(cluster);
  const job = await source.get(jobKind, ref);
  if (!job) return absent;
  const [pod] = await listAll(source, kinds.pod, { namespace: ref.namespace, labels: { "job-name": ref.name } });
  const status = podStatusSchema.parse(pod?.status);
  const all = [...status.initContainerStatuses, ...status.containerStatuses];
  const end = podStatusSchema
    .parse(job.status)
    .conditions.find(({ type, status }) => status === "True" && /^(Failed|Complete)$/.test(type));
  const kubeconfig = clusters.kubeconfig(cluster);
  if (!kubeconfig) return { state: "running", why: "a snapshot does not hold its log" };
  const logOf = (name: string): Promise<string> =>
    readLog(source.label, kubeconfig, { ...ref, ...pod?.metadata }, name);
  if (status.phase === "Succeeded") {
    return {
      state: "succeeded",
      logs: Object.fromEntries(await Promise.all(all.map(async ({ name }) => [name, await logOf(name)]))),
    };
  }
  const broken = all.find(({ state }) => state.terminated?.exitCode);
  if (broken) {
    const log = await logOf(broken.name).catch(() => "(its log cannot be read)");
    return {
      state: "failed",
      container: broken.name,
      why: `container ${broken.name} failed:\n${log.trimEnd().split("\n").slice(-5).join("\n")}`,
    };
  }
  if (end)
    return { state: "failed", why: end.type === "Failed" ? [end.reason, end.message].join(": ") : "its pod is gone" };
  return {
    state: "running",
    why: pod ? [status.phase, whyStuck(pod)].filter(Boolean).join(": ") : "it has no pod yet",
  };
}

async function readLog(
  label: string,
  kubeconfig: KubeconfigSource,
  pod: ObjectRef,
  container: string,
): Promise<string> {
  const connection = await Connection.open(label, kubeconfig);
  const path = `${objectUrl(kinds.pod, pod)}/log`;
  try {
    const response = await connection.send({
      method: "GET",
      path: `${path}?container=${container}`,
      headers: {},
      idleTimeoutMs: 60_000,
    });
    const answer = await text(response);
    if (response.statusCode === 200) return answer;
    throw new ApiError(`${label}: GET ${path}`, response.statusCode ?? 0, answer);
  } catch (error) {
    throw error instanceof ClusterError ? error : new ClusterError(`${label}: GET ${path} failed: ${error}`);
  } finally {
    connection.close();
  }
}
