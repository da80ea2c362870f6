import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { load } from "js-yaml";
import { kinds } from "../../cluster/kinds";
import { poolHashesStep } from "../../features/nodes/write/pool-hashes";
import { eventually } from "../../sandbox/eventually";
import { Workspace } from "../../sandbox/pulumi/workspace";
import { startSeed } from "../../sandbox/seed/seed";
import { addMachine, furnishShoot } from "../../sandbox/seed/shoot-namespace";
import { userDataMark } from "../../sandbox/stand-ins/os-extension-result";
import { webhookFlag } from "../../sandbox/stand-ins/provider-webhook";
import { kubeconfigWith } from "../support/least-rights";
import { writeFiles } from "../support/scratch";
import { realCrds } from "../support/shared";
import { cloudProfile, keys, owned, shoot, TestLandscape } from "./fixtures";
import { changesOf, fileText, hashesName, seedView } from "./seed-view";

const kubeletConfig = "/var/lib/kubelet/config/kubelet";
const [init, original] = [`${keys.v2}-init`, `${keys.v2}-original`];
const secretText = `pools:\n    - name: cpu\n      currentVersion: 2\n      hashVersionToOSCKey:\n        2: ${keys.v2}\n`;

describe("an owned shoot through the real engine, behind a provider's webhook", function () {
  this.timeout(240_000);
  this.bail(true);
  const landscape = new TestLandscape();
  const seeds = (cluster, more = {}) => [{ cluster, shoots: [owned(["shop"], more)] }];
  let seed;
  let stack;
  let view;
  let shootKeys;
  let machine;

  before(async () => {
    [seed, stack] = await Promise.all([
      startSeed({ crds: realCrds(), webhook: true, audit: true }),
      Workspace.create({ landscape: landscape.file }),
    ]);
    shootKeys = (await furnishShoot(seed.client, { shoot: shoot(), cloudProfile })).keys;
    view = seedView(seed);
    landscape.write(
      { clusters: { eu: { kubeconfig: await kubeconfigWith(seed, "forecast", "owned-shoots") } }, seeds: seeds("eu") },
      shoot(),
    );
  });
  beforeEach(() => seed.audit.clear());
  after(() => Promise.all([stack?.remove(), seed?.stop()]));

  it("reports all faults of the input at once, each with its line, and writes nothing", async () => {
    const broken =
      "apiVersion: core.gardener.cloud/v1beta1\nkind: Shoot\nmetadata: {name: shop}\nspec:\n  kubernetes:\n    version: 1.30\n  provider: {}\n";
    writeFiles(landscape.folder, { "shop.yaml": broken });
    const { status, output } = await stack.tryUp();
    assert.notEqual(status, 0);
    assert.match(output, /shop\.yaml:6:.*1\.30/);
    assert.match(output, /shop\.yaml:7:.*type/);
    assert.deepEqual(await seed.audit.writes(), []);
    landscape.write({}, shoot());
  });

  it("writes the secret, then the configs, then their delivery", async () => {
    await stack.up();
    const created = (await seed.audit.writes()).filter(({ verb }) => verb === "create").map(({ resource }) => resource);
    const configs = ["operatingsystemconfigs", "operatingsystemconfigs"];
    assert.deepEqual(created, ["secrets", ...configs, "secrets", "secrets", "managedresources"]);
    assert.deepEqual(await view.names(), [init, original]);
    assert.equal(await view.hashes(), secretText);
    assert.deepEqual((await view.secret(hashesName)).metadata.labels, { persist: "true" });
    assert.deepEqual((await stack.outputs()).pools, {
      "garden-dev/shop": { cpu: { key: keys.v2, hashVersion: 2, userDataSecret: `osc-result-${init}` } },
    });
  });

  it("delivers what the webhook and the extension made of the config, with its checksum", async () => {
    const objects = await view.delivered();
    const secret = objects.find(({ kind }) => kind === "Secret");
    const text = Buffer.from(secret.data["osc.yaml"], "base64").toString();
    const { spec, status } = await view.config(original);
    assert.deepEqual([secret.metadata.namespace, secret.metadata.name], ["kube-system", keys.v2]);
    assert.equal(secret.metadata.annotations["checksum/data-script"], createHash("sha256").update(text).digest("hex"));
    assert.ok(text.includes(webhookFlag));
    assert.deepEqual(load(text), {
      apiVersion: "extensions.gardener.cloud/v1alpha1",
      kind: "OperatingSystemConfig",
      spec: { units: spec.units, files: spec.files, criConfig: spec.criConfig },
      status: { extensionUnits: status.extensionUnits, extensionFiles: status.extensionFiles },
    });
    assert.equal(objects.filter(({ kind }) => kind === "ClusterRoleBinding").length, 3);
  });

  it("keeps user data, the private SSH key and the kubeconfig out of its state", () => {
    const state = stack.readState();
    for (const secret of [userDataMark, shootKeys.sshPrivateKey.split("\n")[1], "client-key-data"]) {
      assert.ok(!state.includes(secret), secret);
    }
  });

  it("changes nothing the second time, also after a refresh", async () => {
    await stack.up("--expect-no-changes");
    await stack.refresh("--expect-no-changes");
    await stack.up("--expect-no-changes");
    assert.deepEqual(await seed.audit.writes(), []);
  });

  it("previews a maxPods edit as that one value of one config, and its revert as a change again", async () => {
    landscape.write({}, shoot("shop", { maxPods: 200 }));
    const { output } = await stack.must("preview", "--diff");
    assert.deepEqual(output.match(/~ shootwright:nodes:\w+/g), [
      "~ shootwright:nodes:OperatingSystemConfig",
      "~ shootwright:nodes:Delivery",
    ]);
    const configDiff = output.split("~ shootwright:nodes:")[1];
    assert.deepEqual(
      configDiff.match(/\w+ *: \S+ => \S+/g).map((line) => line.replace(/ +:/, ":")),
      ["maxPods: 100 => 200"],
    );
    assert.match(output, /\blive\b/);
    assert.deepEqual(await seed.audit.writes(), []);

    await stack.up();
    assert.equal(load(fileText(await view.config(original), kubeletConfig)).maxPods, 200);
    const secret = (await view.delivered()).find(({ kind }) => kind === "Secret");
    assert.equal(
      load(fileText(load(Buffer.from(secret.data["osc.yaml"], "base64").toString()), kubeletConfig)).maxPods,
      200,
    );
    landscape.write({}, shoot());
    assert.deepEqual(changesOf(await stack.preview()), [
      "update Delivery shoot--dev--shop",
      `update OperatingSystemConfig ${original}`,
    ]);
    landscape.write({}, shoot("shop", { maxPods: 200 }));
  });

  it("mends what was edited or deleted behind its back, without a refresh", async () => {
    const { uid } = (await view.secret(hashesName)).metadata;
    const { spec } = await view.config(original);
    await seed.client.mergePatch(kinds.operatingSystemConfig, view.ref(original), {
      spec: { units: spec.units.slice(1) },
    });
    await view.removeConfig(init);
    await seed.client.mergePatch(kinds.secret, view.ref(hashesName), {
      stringData: { pools: "pools: []\n", other: "kept" },
    });
    await seed.client.delete(kinds.managedResource, view.ref("shoot-gardener-node-agent"));
    await stack.up();
    assert.deepEqual((await view.config(original)).spec, spec);
    assert.deepEqual(await view.names(), [init, original]);
    assert.equal(await view.hashes(), secretText);
    const secret = await view.secret(hashesName);
    assert.deepEqual([secret.metadata.uid, secret.data.other], [uid, btoa("kept")]);
    assert.ok(await view.resource());
  });

  it("previews a machine type edit as new configs and a changed secret, and refuses it unapproved", async () => {
    machine = await addMachine(seed.client, { namespace: view.namespace, pool: "cpu", key: keys.v2 });
    landscape.write({}, shoot("shop", { maxPods: 200, type: "m5.xlarge" }));
    const { output } = await stack.must("preview", "--diff");
    assert.match(output, /roll[\s\S]*machine\.type.*m5\.large.*m5\.xlarge/);
    assert.equal(output.match(/\+ shootwright:nodes:OperatingSystemConfig: \(create\)/g).length, 2);
    assert.match(output, new RegExp(`PoolHashesSecret: \\(update\\)[\\s\\S]*?${keys.v2}`));
    assert.match(output, new RegExp(`kept as they are while a Machine.*\\s+${init}\\s+${original}`));
    const refused = await stack.tryUp();
    assert.notEqual(refused.status, 0);
    assert.deepEqual(await seed.audit.writes(), []);
    landscape.approve(refused.output);
  });

  it("stops writing when the engine is killed, and keeps the old configs while the new are not ready", async () => {
    seed.extension.pause();
    const running = stack.spawn(["up", "--yes", "--skip-preview"]);
    await eventually("the new configs", async () => (await view.names()).length === 4);
    process.kill(running.pid, "SIGKILL");
    await running.done;
    await seed.audit.clear();
    seed.extension.recover();
    await eventually("the extension", async () =>
      (await view.configs()).every(({ status }) => status?.lastOperation?.state === "Succeeded"),
    );
    await stack.must("cancel", "--yes");
    assert.deepEqual(await seed.audit.writes(), []);
    assert.equal((await view.names()).length, 4);
  });

  it("finishes after the kill, and keeps and delivers the old key while a Machine uses it", async () => {
    await stack.up();
    const names = await view.names();
    assert.equal(names.length, 4);
    const delivered = (await view.delivered())
      .filter(({ kind }) => kind === "Secret")
      .map(({ metadata }) => `${metadata.name}-original`);
    assert.deepEqual(
      delivered.sort(),
      names.filter((name) => name.endsWith("-original")),
    );
  });

  it("prunes nothing under --target while a new config is missing", async () => {
    await seed.client.delete(kinds.machine, view.ref(machine));
    await view.removeConfig((await view.names()).find((name) => name.endsWith("-init") && name !== init));
    const [urn] = stack.readState().match(/urn:[^"]*nodes:Prune::[^"]*/);
    assert.match((await stack.tryUp("--target", urn)).output, /is not ready, so no stale config was deleted/);
    assert.equal((await view.names()).length, 3);
  });

  it("removes the old configs with a confirmation once the Machine is gone, also under a renamed cluster", async () => {
    landscape.write({
      clusters: { renamed: { kubeconfig: seed.kubeconfig } },
      seeds: seeds("renamed"),
      rolls: { approved: [] },
    });
    await stack.up();
    const names = await view.names();
    assert.equal(names.length, 2);
    assert.ok(!names.includes(init) && !names.includes(original));
    assert.equal((await view.delivered()).filter(({ kind }) => kind === "Secret").length, 1);
  });

  it("never takes an old success for an answer, and shows the extension's own error", async () => {
    seed.extension.failWith("no such image flavour", { codes: ["ERR_CONFIGURATION_PROBLEM"] });
    const manifest = shoot("shop", { maxPods: 250, type: "m5.xlarge", pools: ["cpu", "extra"] });
    landscape.write({ seeds: seeds("renamed", { errorGraceSeconds: 0.5 }) }, manifest);
    const delivered = (await view.resource()).spec;
    const { status, output } = await stack.tryUp();
    assert.notEqual(status, 0);
    assert.match(output, /the extension reports: no such image flavour \(ERR_CONFIGURATION_PROBLEM\)/);
    assert.deepEqual((await view.resource()).spec, delivered);
    seed.extension.recover();
  });

  it("does not write pool hashes over a secret that changed since the plan read it", async () => {
    const [before, { metadata }] = [await view.hashes(), await view.secret(hashesName)];
    await seed.client.mergePatch(kinds.secret, metadata, { metadata: { annotations: { touched: "since" } } });
    const context = { clusters: { client: async () => seed.client, source: async () => seed.client } };
    const wanted = { cluster: "renamed", namespace: view.namespace, pools: "pools: []\n" };
    for (const basedOn of [metadata.resourceVersion, undefined]) {
      await assert.rejects(
        poolHashesStep.apply({ ...wanted, basedOn }, context),
        /changed after the keys were computed/,
      );
    }
    assert.equal(await view.hashes(), before);
  });

  it("spares under destroy the configs that a Machine uses, and not those that never got ready", async () => {
    const used = (await view.names()).filter((name) => name.includes("-cpu-"));
    const key = used[0].replace(/-init$/, "");
    machine = await addMachine(seed.client, { namespace: view.namespace, pool: "cpu", key });
    const state = stack.readState();
    await stack.destroy();
    assert.deepEqual(await view.names(), [`${key}-init`, `${key}-original`]);
    await seed.client.delete(kinds.machine, view.ref(machine));
    writeFileSync(stack.stateFile, state);
  });

  it("destroys every config once no Machine is left, and keeps the pool-hashes secret", async () => {
    await stack.destroy();
    assert.deepEqual(await view.names(), []);
    assert.equal(await view.resource(), undefined);
    assert.ok(await view.secret(hashesName));
  });
});
