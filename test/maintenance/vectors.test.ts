import assert from "node:assert/strict";
import { listOf, runCli } from "../cli/run-cli";
import { readVectors } from "../vectors/read-vectors";

describe("maintenance, against a running gardener-controller-manager's results", () => {
  for (const { name, at, shoot, cloudProfile, namespacedCloudProfile, expected } of readVectors("maintenance")) {
    it(name, async () => {
      const cluster = {
        apiVersion: "extensions.gardener.cloud/v1alpha1",
        kind: "Cluster",
        metadata: { name: "shoot--dev--case" },
        spec: { shoot, cloudProfile: namespacedCloudProfile ?? cloudProfile },
      };
      const args = ["maintenance", "--live", "seed.json", "--at", at, "--gardener-version", "1.155.2", "-o", "json"];
      const result = await runCli(args, { "seed.json": listOf([cluster]) });
      assert.equal(result.status, 0, result.stderr);
      const [window] = result.json().windows;
      const pools = window.pools.map((pool) => [pool.pool, pool.imageVersion.after, pool.kubernetesVersion.after]);
      assert.deepEqual(
        [window.state, window.kubernetesVersion.after, pools.sort()],
        [
          expected.state,
          expected.kubernetesVersion,
          Object.entries(expected.pools)
            .map(([pool, it]) => [pool, it.imageVersion, it.kubernetesVersion ?? expected.kubernetesVersion])
            .sort(),
        ],
      );
    });
  }
});
