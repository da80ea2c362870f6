import assert from "node:assert/strict";
import { kinds } from "../../cluster/kinds";
import { Workspace } from "../../sandbox/pulumi/workspace";
import { startSeed } from "../../sandbox/seed/seed";
import { addMachine, furnishShoot } from "../../sandbox/seed/shoot-namespace";
import { kubeconfigWith } from "../support/least-rights";
import { realCrds } from "../support/shared";
import { cloudProfile, keys, owned, shoot, TestLandscape } from "./fixtures";
import { seedView } from "./seed-view";

const names = [`${keys.v1}-gardenlinux-init`, `${keys.v1}-gardenlinux-original`];
const foreign = "someone-elses-original";

describe("a shoot between gardenlet and the stack", function () {
  this.timeout(180_000);
  this.bail(true);
  const landscape = new TestLandscape();
  const list = (...shoots) => landscape.write({ seeds: [{ cluster: "eu", shoots }] });
  const uids = async () => (await view.configs()).map(({ metadata }) => metadata.uid);
  let seed;
  let stack;
  let view;
  let firstUids;

  async function refused(pattern) {
    await seed.audit.clear();
    const { status, output } = await stack.tryUp();
    assert.notEqual(status, 0);
    assert.match(output, pattern);
    assert.deepEqual(await seed.audit.writes(), []);
    return output;
  }

  before(async () => {
    [seed, stack] = await Promise.all([
      startSeed({ crds: realCrds(), audit: true, controllers: [] }),
      Workspace.create({ landscape: landscape.file }),
    ]);
    await furnishShoot(seed.client, { shoot: shoot(), cloudProfile, managed: true });
    view = seedView(seed);
    for (const name of [...names, foreign]) {
      const metadata = {
        ...view.ref(name),
        labels: { "worker.gardener.cloud/pool": name === foreign ? "other" : "cpu" },
      };
      const purpose = name.endsWith("-init") ? "provision" : "reconcile";
      await seed.client.create(kinds.operatingSystemConfig, { metadata, spec: { type: "gardenlinux", purpose } });
    }
    await addMachine(seed.client, { namespace: view.namespace, pool: "cpu", key: keys.v1 });
    firstUids = await uids();
    landscape.write(
      { clusters: { eu: { kubeconfig: await kubeconfigWith(seed, "forecast", "owned-shoots") } } },
      shoot(),
    );
  });
  after(() => Promise.all([stack?.remove(), seed?.stop()]));

  it("is not taken over while a gardenlet reconciles it", async () => {
    list(owned(["shop"]));
    await refused(/a gardenlet reconciles it/);
  });

  it("is taken over after approval, on the version 1 keys that its nodes use, though the secret is missing", async () => {
    const annotations = { "shoot.gardener.cloud/ignore": "true" };
    await seed.client.mergePatch(
      kinds.cluster,
      { name: view.namespace },
      { spec: { shoot: { metadata: { annotations } } } },
    );
    landscape.approve(await refused(/take-over:garden-dev\/shop@/));
    await stack.up();
    assert.deepEqual(await uids(), firstUids);
    assert.match(await view.hashes(), new RegExp(`currentVersion: 1\n.*\n +1: ${keys.v1}\n +2: ${keys.v2}\n$`));
    assert.ok((await view.config(names[1])).spec.units.some(({ name }) => name === "kubelet.service"));
  });

  it("is an error when its manifest is no longer found", async () => {
    list(owned([]));
    await refused(/configs-without-manifest/);
  });

  it("is handed back after approval, and nothing is deleted, also without a Machine", async () => {
    await seed.client.request("DELETE", `/apis/machine.sapcloud.io/v1alpha1/namespaces/${view.namespace}/machines`);
    list({ ...owned(["shop"]), owner: "gardenlet" });
    landscape.approve(await refused(/hand-back:garden-dev\/shop@/));
    await stack.up();
    assert.deepEqual(await uids(), firstUids);
    assert.deepEqual(
      (await seed.audit.writes()).filter(({ verb }) => verb !== "patch"),
      [],
    );
    const objects = [...(await view.configs()), await view.resource()];
    assert.doesNotMatch(
      JSON.stringify(objects.map(({ metadata }) => [metadata.labels, metadata.annotations])),
      /shootwright/,
    );
    await stack.up("--expect-no-changes");
  });

  it("then has its rolls gated and exported, and nothing written", async () => {
    landscape.write({}, shoot("shop", { type: "m5.xlarge" }));
    landscape.approve(await refused(/garden-dev\/shop\/cpu@\w+ # roll/));
    await stack.up();
    assert.deepEqual(Object.values((await stack.outputs()).pendingDisruptions), ["roll"]);
    assert.deepEqual(await seed.audit.writes(), []);
  });
});
