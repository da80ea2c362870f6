import assert from "node:assert/strict";
import { listOf, liveShoot, machineOf, runCli } from "./run-cli";

describe("a shoot without its pool-hashes secret", () => {
  const [cluster] = liveShoot("shop");
  const header = {
    apiVersion: "shootwright/v1",
    kind: "Snapshot",
    metadata: { name: "eu" },
    takenAt: new Date().toISOString(),
    reads: [
      ["extensions.gardener.cloud/v1alpha1", "Cluster"],
      ["extensions.gardener.cloud/v1alpha1", "Worker"],
      ["machine.sapcloud.io/v1alpha1", "Machine"],
      ["v1", "Secret"],
    ].map(([apiVersion, kind]) => ({ apiVersion, kind })),
  };
  const forecast = async (others) => {
    const files = { "eu.json": listOf([...others, cluster, machineOf("shop", "cpu", 0)]) };
    const args = ["forecast", "--live", "eu.json", "--feature-gate", "NewWorkerPoolHash=true", "-o", "json"];
    const { pools, findings } = (await runCli(args, files)).json();
    const { verdict, reasons } = pools.find(({ shoot, pool }) => shoot === "garden-dev/shop" && pool === "cpu");
    return { verdict, ...reasons[0], warned: findings.some(({ code }) => code === "secrets-not-read") };
  };

  it("is not said to have lost it where no Secret was saved", async () => {
    const { verdict, note, advice, warned } = await forecast([]);
    assert.deepEqual([verdict, warned], ["roll", true]);
    assert.match(note, /holds no pool-hashes Secret at all/);
    assert.match(advice, /^Save the Secrets/);
  });

  for (const [evidence, others] of [
    ["a neighbour's Secret", liveShoot("blog")],
    ["a snapshot's header", [header]],
  ]) {
    it(`has lost it where ${evidence} shows that Secrets were read`, async () => {
      const { verdict, note, warned } = await forecast(others);
      assert.deepEqual([verdict, warned], ["roll", false]);
      assert.match(note, /The secret has lost this pool's entry/);
    });
  }
});
