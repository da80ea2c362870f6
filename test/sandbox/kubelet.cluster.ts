import assert from "node:assert/strict";
import { defineKind, kinds } from "../../cluster/kinds";
import { listAll } from "../../cluster/object-source";
import { startCluster } from "../../sandbox/cluster/cluster";
import { eventually } from "../../sandbox/eventually";
import { startKubelet } from "../../sandbox/stand-ins/kubelet";

describe("the stand-in kubelet", function () {
  this.timeout(120_000);
  const namespace = "default";
  const stopped = [];
  let cluster;
  let kubelet;
  let held = true;

  const template = (app) => ({ metadata: { labels: { app } }, spec: { containers: [{ name: app, image: app }] } });
  const create = (kind, name, spec) => cluster.client.create(kind, { metadata: { name, namespace }, spec });
  const workload = (name) => ({ selector: { matchLabels: { app: name } }, template: template(name) });
  const until = (kind, name, test) =>
    eventually(name, async () => test((await cluster.client.get(kind, { name, namespace })).status));
  const pods = (app) => listAll(cluster.client, kinds.pod, { labels: { app } });

  before(async () => {
    cluster = await startCluster({ crds: false, controllers: ["statefulset", "daemonset", "job"] });
    kubelet = await startKubelet(cluster.client, {
      nodes: [{ name: "a" }, { name: "b" }],
      onStart: ({ metadata }) => {
        if (metadata.labels.app === "copy") return { state: "exited", exitCode: 3, message: "no bucket" };
        return metadata.labels.app === "agent" && held ? { state: "waiting", reason: "ImagePullBackOff" } : undefined;
      },
      onStop: ({ metadata }) => void stopped.push(metadata.name),
    });
    cluster.onStop(() => kubelet.stop());
  });
  after(() => cluster?.stop());

  it("starts and stops the pod of a StatefulSet", async () => {
    await create(kinds.statefulSet, "store", workload("store"));
    await until(kinds.statefulSet, "store", (status) => status.readyReplicas === 1);
    await cluster.client.mergePatch(kinds.statefulSet, { name: "store", namespace }, { spec: { replicas: 0 } });
    await eventually("the pod to go", async () => (await pods("store")).length === 0);
    assert.deepEqual(stopped, ["store-0"]);
  });

  it("holds a DaemonSet's pods until they are retried", async () => {
    await create(kinds.daemonSet, "agent", workload("agent"));
    await eventually("two held pods", async () => {
      return (await pods("agent")).filter(({ status }) => status.containerStatuses?.[0].state.waiting).length === 2;
    });
    held = false;
    kubelet.retry();
    await until(kinds.daemonSet, "agent", (status) => status.numberAvailable === 2);
    assert.deepEqual((await pods("agent")).map(({ spec }) => spec.nodeName).sort(), ["a", "b"]);
  });

  it("fails a Job with a termination message", async () => {
    const job = defineKind("batch/v1", "Job");
    const { metadata, spec } = template("copy");
    await create(job, "copy", { backoffLimit: 0, template: { metadata, spec: { ...spec, restartPolicy: "Never" } } });
    await until(job, "copy", (status) => status.failed === 1);
    assert.equal((await pods("copy"))[0].status.containerStatuses[0].state.terminated.message, "no bucket");
  });
});
