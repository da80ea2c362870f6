import assert from "node:assert/strict";
import path from "node:path";
import { gardenKind } from "../../features/garden/read/kinds";
import { Workspace } from "../../sandbox/pulumi/workspace";
import { startOperator } from "../../sandbox/stand-ins/operator";
import { startRuntimeCluster } from "../../sandbox/stand-ins/operator-runtime";
import { kubeconfigWith } from "../support/least-rights";
import { scratchFolder } from "../support/scratch";
import { describeWithShared, sharedPath } from "../support/shared";
import { edited, exampleExtension } from "./garden-case";

describeWithShared("upstream's operator manifests and example Garden", function () {
  this.timeout(180_000);
  const resources = ["BackupBucket", "BackupEntry", "DNSRecord"].map((kind) => ({ kind, type: "local" }));

  for (const tag of ["v1.140.5", "v1.149.3"]) {
    it(`install at ${tag}, and then have no change, also after a refresh`, async () => {
      const cluster = await startRuntimeCluster();
      const folder = scratchFolder({
        "extension.json": JSON.stringify(edited(exampleExtension, { "spec.resources": resources })),
        "landscape.json": JSON.stringify({
          apiVersion: "shootwright/v1",
          kind: "Landscape",
          gardenerVersion: tag,
          clusters: { runtime: { kubeconfig: await kubeconfigWith(cluster, "garden") } },
          garden: {
            cluster: "runtime",
            manifest: sharedPath("upstream", tag, "examples", "garden.yaml"),
            extensions: ["extension.json"],
            operator: { manifests: [sharedPath("upstream", tag, "operator-manifests.yaml")] },
            new: true,
            timeoutSeconds: 40,
          },
        }),
      });
      const workspace = await Workspace.create({
        landscape: path.join(folder, "landscape.json"),
        kubernetesProvider: true,
      });
      try {
        startOperator(cluster, { gatewayAddress: "lb.example.org" });
        // With its preview, in which no CRD exists yet.
        const { output } = await workspace.must("up", "--yes");
        assert.match(output, /name : "api.virtual-garden.local.gardener.cloud"\s+type : "CNAME"/);
        assert.equal((await cluster.client.get(gardenKind, { name: "local" })).status.gardener.version, tag);
        await workspace.up("--expect-no-changes");
        await workspace.refresh();
        assert.deepEqual((await workspace.preview()).changes, []);
      } finally {
        await Promise.all([workspace.remove(), cluster.stop()]);
      }
    });
  }
});
