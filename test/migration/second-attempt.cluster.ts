import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { defineKind, kinds } from "../../cluster/kinds";
import { operatorRolloutStep } from "../../features/garden/write/operator-rollout";
import * as steps from "../../features/migration/write/steps";
import { installCrds, minimalCrd } from "../../sandbox/cluster/crds";
import { checkout } from "../../sandbox/folders";
import { shootKind } from "../../sandbox/migration/garden-server";
import {
  createEncryptionKey,
  createLegacyKeys,
  encryptionConfiguration,
  legacyHost,
} from "../../sandbox/migration/legacy-objects";
import { installOperator } from "../../sandbox/migration/without-engine";
import { runProcess } from "../../sandbox/processes";
import { findTool } from "../../sandbox/tools/find-tool";
import { runCli } from "../cli/run-cli";
import { scratchFolder } from "../support/scratch";
import { addSetting, apply, edit, gardenerDeployments, inGarden, recordOf, rehearse, shootsOf } from "./rehearsing";

const [gardenletKind, managedSeedKind] = ["Gardenlet", "ManagedSeed"].map((kind) =>
  defineKind("seedmanagement.gardener.cloud/v1alpha1", kind),
);
const connection = (host) => ({ config: { gardenClientConnection: { gardenClusterAddress: `https://${host}` } } });
const { preparationStep, cutOverStep, restoreStep, verificationStep, switchStep } = steps;
const operator = { cluster: "runtime", version: "1.141.0", replicas: 1, timeoutSeconds: 90 };
const startOperator = { apply: (_, context) => operatorRolloutStep.apply(operator, context) };
const toSwitch = [startOperator, preparationStep, cutOverStep, restoreStep, verificationStep, switchStep];

describe("a garden with secretbox, two keys, encrypted ConfigMaps and a managed seed, moved twice", function () {
  this.timeout(180_000);
  this.bail(true);
  let rehearsal;
  const note = { metadata: inGarden("note"), data: { text: "stored under the key in use" } };

  async function plan() {
    const entries = Object.entries(rehearsal.secrets).map(([key, value]) => [`SHOOTWRIGHT_SECRET_${key}`, value]);
    const args = ["plan", "--landscape", rehearsal.landscape.path(), "-o", "json"];
    return (await runCli(args, {}, { env: Object.fromEntries(entries) })).json();
  }

  before(async () => {
    const keys = createLegacyKeys();
    const [kubeEncryption, gardenerEncryption] = [keys.kubeEncryption, keys.gardenerEncryption].map((key) => ({
      ...key,
      provider: "secretbox",
    }));
    rehearsal = await rehearse({
      controlPlane: undefined,
      keys: { ...keys, kubeEncryption, gardenerEncryption },
      encrypted: ["configmaps"],
    });
    await installOperator(rehearsal);
    const { legacy, legacySide, landscape } = rehearsal;
    for (const name of ["gardener-apiserver", "gardener-operator"]) {
      const { containers } = (await legacy.client.get(kinds.deployment, inGarden(name))).spec.template.spec;
      containers[0].image = containers[0].image.replace("1.140.5", "1.141.0");
      await legacy.client.mergePatch(kinds.deployment, inGarden(name), {
        spec: { template: { spec: { containers } } },
      });
    }
    const text = encryptionConfiguration(["secrets", "configmaps"], kubeEncryption, createEncryptionKey("retired"));
    const data = { "config.yaml": btoa(text) };
    await legacy.client.mergePatch(kinds.secret, inGarden("garden-kube-apiserver-encryption"), { data });

    const { client } = legacySide.server;
    await installCrds(client, [minimalCrd(gardenletKind), minimalCrd(managedSeedKind)]);
    await client.create(kinds.configMap, note);
    await client.create(gardenletKind, { metadata: inGarden("soil"), spec: connection(legacyHost) });
    await client.create(managedSeedKind, { metadata: inGarden("child"), spec: { gardenlet: {} } });

    edit(rehearsal, "gardenerVersion: 1.140.5", "gardenerVersion: 1.141.0");
    edit(rehearsal, "    unencrypted: [gardener-apiserver]\n", "");
    edit(rehearsal, "until: prepare", "until: switch");
    addSetting(rehearsal, "keyInUse: { kube-apiserver: key-2021 }");
    const provider = "provider: { type: secretbox }";
    for (const [line, more] of [
      ["        serviceAccountConfig:", `        encryptionConfig: { resources: [configmaps], ${provider} }`],
      ["      clusterIdentity:", `      gardenerAPIServer: { encryptionConfig: { ${provider} } }`],
    ])
      landscape.edit("garden.yaml", line, `${more}\n${line}`);
  });
  after(() => rehearsal?.stop());

  async function assertMoved() {
    const { client } = rehearsal.newSide.server;
    assert.deepEqual((await client.get(kinds.configMap, note.metadata)).data, note.data);
    assert.deepEqual((await client.get(gardenletKind, inGarden("soil"))).spec, connection("api.garden.example.org"));
    const { metadata, spec } = await client.get(managedSeedKind, inGarden("child"));
    assert.deepEqual(spec.gardenlet, connection("api.garden.example.org"));
    assert.equal(metadata.annotations["gardener.cloud/operation"], "renew-kubeconfig");
  }

  async function approve(act) {
    const { id, reason } = (await plan()).consents.find((each) => each.id.startsWith(act));
    edit(rehearsal, "approved: [", `approved: ["${id}", `);
    return reason;
  }

  it("is read in the new garden, with the new address in its objects", async () => {
    await apply(rehearsal, toSwitch);
    await assertMoved();
  });

  it("is rolled back, with the managed seed", async () => {
    edit(rehearsal, "\ngarden:\n", "\nrolls: { approved: [] }\ngarden:\n");
    edit(rehearsal, "rollback: false", "rollback: true");
    await approve("rollback");
    await apply(rehearsal, [steps.rollbackStep]);
    const { metadata, spec } = await rehearsal.legacySide.server.client.get(managedSeedKind, inGarden("child"));
    assert.deepEqual(
      [metadata.annotations, spec],
      [{ "gardener.cloud/operation": "renew-kubeconfig" }, { gardenlet: {} }],
    );
  });

  it("has its first attempt cleared away, while the legacy side serves and the buckets stay", async () => {
    edit(rehearsal, "rollback: true", "rollback: false");
    rehearsal.landscape.edit("garden.yaml", "bucketName: garden-etcd", "bucketName: garden-etcd/second");
    const state = () => [readdirSync(rehearsal.setting.buckets, { recursive: true }), [...rehearsal.history]];
    const before = state();
    assert.deepEqual(
      (await plan()).findings.filter(({ severity }) => severity === "error"),
      [],
    );
    assert.match(await approve("retry"), /deletes Garden example, Etcd virtual-garden-etcd-main, .*Secret ca-0a1b2c3d/);
    await apply(rehearsal, [steps.clearanceStep]);
    assert.deepEqual(state(), before);
  });

  it("is moved again, with what was written since", async () => {
    await rehearsal.legacySide.server.client.create(shootKind, {
      metadata: { namespace: "garden-dev", name: "since" },
    });
    const shoots = await shootsOf(rehearsal.legacySide);
    await apply(rehearsal, toSwitch);
    assert.deepEqual(await shootsOf(rehearsal.newSide), shoots);
    await assertMoved();
    assert.equal(rehearsal.overlapped, false);
  });

  /** Runs the guide's blocks that hold these texts, as they stand there. */
  async function runGuide(...marks) {
    const guide = readFileSync(path.join(checkout, "docs", "migration.md"), "utf8");
    const blocks = [...guide.matchAll(/```sh\n(.*?)```/gs)].map(([, block]) => block);
    const script = ["legacy() {", ...marks].map((mark) => blocks.find((block) => block.includes(mark))).join("\n");
    const cwd = scratchFolder();
    for (const name of ["legacy", "runtime"]) cpSync(rehearsal[name].kubeconfig, path.join(cwd, `${name}.kubeconfig`));
    const env = { HOME: cwd, PATH: `${path.dirname(await findTool("kubectl"))}:${process.env.PATH}` };
    return (await runProcess("/bin/sh", ["-c", script], { cwd, env })).stdout;
  }

  it("goes back with the guide's kubectl commands, which a rollback then finds complete", async () => {
    const shoots = await shootsOf(rehearsal.newSide);
    await runGuide("scale deployment gardener-operator", "rollout status");
    assert.deepEqual(await shootsOf(rehearsal.legacySide), shoots);
    assert.deepEqual([rehearsal.newSide.server, rehearsal.overlapped], [undefined, false]);
    for (const name of gardenerDeployments) {
      const { metadata, spec } = await rehearsal.legacy.client.get(kinds.deployment, inGarden(name));
      assert.deepEqual([spec.replicas, metadata.annotations["resources.gardener.cloud/origin"]], [1, undefined]);
    }
    edit(rehearsal, "rollback: false", "rollback: true");
    await approve("rollback");
    await apply(rehearsal, [steps.rollbackStep]);
    assert.ok((await recordOf(rehearsal)).rollback.finishedAt);
  });

  it("has its snapshot copied by the guide's kubectl commands", async () => {
    const answer = await rehearsal.legacySide.answerSidecar(new URL("http://127.0.0.1:8080/snapshot/full?final=true"));
    const name = JSON.parse(answer).snapName.replace(".final", "");
    assert.ok((await runGuide("copy-by-hand")).includes(name));
    const prefix = path.join(rehearsal.setting.buckets, "garden-etcd/second/virtual-garden-etcd-main/etcd-main/v2");
    assert.ok(readdirSync(prefix).includes(name));
  });
});
