import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { kinds } from "../../cluster/kinds";
import { startCluster } from "../../sandbox/cluster/cluster";
import { applyAs } from "../../sandbox/garden/kinds";
import { createObjects, namespace } from "../../sandbox/migration/create-objects";
import { createEncryptionKey, legacyIssuer, secret } from "../../sandbox/migration/legacy-objects";
import { toolFlags } from "../../sandbox/migration/offline-landscape";
import { takeSnapshot } from "../../sandbox/migration/snapshot-store";
import { runCli } from "../cli/run-cli";
import { kubeconfigWith } from "../support/least-rights";
import { scratchFolder } from "../support/scratch";
import { legacy, legacyWith } from "./legacy-case";

const secretbox = (resources, ...keys) =>
  JSON.stringify({
    apiVersion: "apiserver.config.k8s.io/v1",
    kind: "EncryptionConfiguration",
    resources: [{ resources, providers: [{ secretbox: { keys } }, { identity: {} }] }],
  });

const edit = (file, before, after) => writeFileSync(file, readFileSync(file, "utf8").replaceAll(before, after));

describe("a draft from a live cluster, with the role of a migration", () => {
  it("rehearses with secretbox, encrypted ConfigMaps and an unused key, and neither command writes", async () => {
    const keys = [createEncryptionKey("new"), createEncryptionKey("unused")];
    const [kube, gardener] = ["garden-kube-apiserver-encryption", "gardener-apiserver-encryption-config"];
    const config = secretbox(["secrets", "configmaps"], ...keys);
    const objects = legacyWith({
      [`Secret/${kube}`]: secret(kube, { "config.yaml": secretbox(["secrets", "configmaps"], keys[0]) }),
      [`Secret/${gardener}`]: secret(gardener, {
        "encryption-config.yaml": secretbox(["shootstates.core.gardener.cloud"], keys[1]),
      }),
      "Deployment/gardener-apiserver": { "spec.template.spec.containers.0.image": "example.org/apiserver:v1.141.0" },
    });
    // One server plays both the legacy cluster and the garden that it hosts.
    const file = path.join(scratchFolder({ config }), "config");
    const flags = [`--encryption-provider-config=${file}`, `--service-account-issuer=${legacyIssuer}`];
    const cluster = await startCluster({
      crds: false,
      controllers: [],
      audit: true,
      authority: legacy().keys.ca,
      flags,
    });
    try {
      await createObjects(cluster.client, [namespace("garden"), ...objects]);
      const metadata = { namespace: "default", name: "default" };
      for (const kind of ["ServiceAccount", "ConfigMap"])
        await applyAs(cluster.client, "test", { apiVersion: "v1", kind, metadata });
      const kubeconfig = await kubeconfigWith(cluster, "migration");
      const [to, backup] = [scratchFolder(), scratchFolder()];
      await takeSnapshot(cluster.etcd, backup, false);

      const drafted = await runCli(["draft", "--kubeconfig", kubeconfig, "--to", to]);
      assert.equal(drafted.status, 0, drafted.stderr);
      const landscape = path.join(to, "landscape.yaml");
      edit(path.join(to, "garden.yaml"), /domains: +# TO FILL IN.*/g, "domains: [{name: example.org}]");
      edit(landscape, "until: prepare", "keyInUse: {kube-apiserver: new}");
      await cluster.client.mergePatch(
        kinds.secret,
        { namespace: "garden", name: kube },
        { stringData: { "config.yaml": config } },
      );

      const { status, stdout, stderr } = await runCli([
        "rehearse",
        "--landscape",
        landscape,
        "--backup",
        backup,
        ...(await toolFlags()),
      ]);
      assert.equal(status, 0, stdout + stderr);
      assert.match(stdout, /Rows by key:\n +\d+ +kube-apiserver, secretbox key new: all decrypt\n +\d+ +in plain text/);
      assert.match(stdout, /ok +configmaps: 1 of 1 with the same UID\n.*\n\nThe rehearsal passed/s);
      assert.deepEqual(await cluster.audit.writes(), []);
    } finally {
      await cluster.stop();
    }
  });
});
