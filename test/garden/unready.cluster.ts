import assert from "node:assert/strict";
import { kinds } from "../../cluster/kinds";
import { KubeClient } from "../../cluster/kube-client";
import { operatorDeployment } from "../../features/garden/plan/garden-plan";
import { gardenKind } from "../../features/garden/read/kinds";
import { awaitGarden } from "../../features/garden/write/await-garden";
import { operatorRolloutStep } from "../../features/garden/write/operator-rollout";
import { installCrds, minimalCrd } from "../../sandbox/cluster/crds";
import { eventually } from "../../sandbox/eventually";
import { ScratchLandscape } from "../../sandbox/example-kit";
import { workloadSpec } from "../../sandbox/migration/druid";
import { startOperator } from "../../sandbox/stand-ins/operator";
import { startRuntimeCluster } from "../../sandbox/stand-ins/operator-runtime";
import { runCli } from "../cli/run-cli";
import { kubeconfigWith } from "../support/least-rights";

describe("a runtime cluster that is not ready for its Garden", function () {
  this.timeout(60_000);
  let cluster;

  before(async () => {
    const stuck = { state: "waiting", reason: "ImagePullBackOff", message: "no such tag" };
    const onStart = async (pod) => (pod.spec.containers[0].image.endsWith(":v1.140.5") ? stuck : undefined);
    cluster = await startRuntimeCluster({ kubelet: { onStart } });
  });
  after(() => cluster?.stop());

  it("gets no new Garden while a seed cannot be searched for a legacy one, for which garden-seed is enough", async () => {
    const landscape = new ScratchLandscape("operator");
    landscape.connect("runtime.kubeconfig", { kubeconfig: await kubeconfigWith(cluster, "garden-plan") });
    landscape.edit("landscape.yaml", "\nclusters:\n", "\nclusters:\n  soil: { kubeconfig: ./soil.kubeconfig }\n");
    const aboutSoil = async (role) => {
      landscape.connect("soil.kubeconfig", { kubeconfig: await kubeconfigWith(cluster, role) });
      const { findings } = (await runCli(["plan", "--landscape", landscape.path(), "-o", "json"])).json();
      return findings.flatMap(({ code, severity, message }) => (/soil/.test(message) ? `${severity} ${code}` : []));
    };
    assert.deepEqual((await aboutSoil("forecast")).sort(), [
      "error garden-new-unchecked",
      "warning gardenlet-unchecked",
    ]);
    assert.deepEqual(await aboutSoil("garden-seed"), []);
  });

  it("ends the wait for the operator with the kubelet's own words", async () => {
    const { client } = cluster;
    await client.create(kinds.namespace, { metadata: { name: "garden" } });
    const spec = workloadSpec("gardener-operator", { role: "operator" }, "v1.140.5");
    await client.create(kinds.deployment, { metadata: operatorDeployment, spec });
    const target = { cluster: "runtime", version: "1.140.5", replicas: 1, timeoutSeconds: 4 };
    await assert.rejects(
      operatorRolloutStep.apply(target, { clusters: { client: async () => client }, progress() {} }),
      /gave up waiting for gardener-operator after 4 s: .*ImagePullBackOff: no such tag/,
    );
  });

  describe("with an operator that runs", () => {
    const ref = { name: "example" };
    const vpa = { runtimeCluster: { settings: { verticalPodAutoscaler: { enabled: true } } } };
    let onReconcile = async () => {};
    let client;
    let shown;

    /** Ends with the last thing shown, once that matches. */
    const waitUntil = (pattern) => {
      shown = [];
      const progress = (text) => {
        shown.push(text);
        if (pattern.test(text)) throw new Error("seen");
      };
      const options = { subject: "it", timeoutSeconds: 30, progress, ...ref, version: "1.141.0" };
      return assert.rejects(awaitGarden(client, options), /^Error: seen/).then(() => shown.at(-1));
    };

    before(async () => {
      await installCrds(cluster.client, [minimalCrd(gardenKind, { scope: "Cluster" })]);
      const spec = workloadSpec("running", { app: "gardener", role: "operator" }, "v1.141.0");
      await cluster.client.create(kinds.deployment, { metadata: { namespace: "garden", name: "running" }, spec });
      await cluster.client.create(gardenKind, { metadata: ref, spec: {} });
      startOperator(cluster, { onReconcile: (...args) => onReconcile(...args) });
      client = await KubeClient.open("runtime", { path: await kubeconfigWith(cluster, "garden") });
    });
    after(() => client?.close());

    it("shows that it lacks VPA, and no longer once only a region is missing", async () => {
      await waitUntil(/VPA is required/);
      const spec = { ...vpa, virtualCluster: { etcd: { main: { backup: { provider: "it" } } } } };
      await cluster.client.mergePatch(gardenKind, ref, { spec });
      assert.doesNotMatch(await waitUntil(/: Processing \(10 %\): Deploying main ETCD backup bucket/), /VPA/);
    });

    it("shows an error that the next try has overwritten at once, and drops it when that gets further", async () => {
      const lastShown = (pattern) => eventually(String(pattern), () => pattern.test(shown.at(-1)), 20_000);
      onReconcile = async (_garden, { progress }) => {
        await progress(20, "first try");
        await lastShown(/first try/);
        await progress(30, "nearly");
        const lastOperation = { state: "Error", description: "no such zone" };
        await cluster.client.mergePatch(gardenKind, ref, { status: { lastOperation } }, "status");
        await progress(0, "second try");
        await lastShown(/second try; its last error: no such zone/);
        await progress(50, "further");
        await lastShown(/further/);
      };
      const waiting = waitUntil(/further/);
      await cluster.client.mergePatch(gardenKind, ref, { spec: { runtimeCluster: { provider: { region: "north" } } } });
      assert.doesNotMatch(await waiting, /no such zone/);
    });
  });
});
