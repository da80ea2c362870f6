import assert from "node:assert/strict";
import { kinds } from "../../cluster/kinds";
import { operatorDeployment } from "../../features/garden/plan/garden-plan";
import { operatorRolloutStep } from "../../features/garden/write/operator-rollout";
import { ScratchLandscape } from "../../sandbox/example-kit";
import { workloadSpec } from "../../sandbox/migration/druid";
import { startRuntimeCluster } from "../../sandbox/stand-ins/operator-runtime";
import { runCli } from "../cli/run-cli";
import { kubeconfigWith } from "../support/least-rights";

describe("a runtime cluster that is not ready for its Garden", function () {
  this.timeout(60_000);
  let cluster;

  before(async () => {
    const onStart = async () => ({ state: "waiting", reason: "ImagePullBackOff", message: "no such tag" });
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
});
