import assert from "node:assert/strict";
import { dump } from "js-yaml";
import { kinds } from "../../cluster/kinds";
import { Workspace } from "../../sandbox/pulumi/workspace";
import { startSeed } from "../../sandbox/seed/seed";
import { furnishShoot } from "../../sandbox/seed/shoot-namespace";
import { kubeconfigWith } from "../support/least-rights";
import { writeFiles } from "../support/scratch";
import { realCrds } from "../support/shared";
import { cloudProfile, keys, owned, shoot, TestLandscape } from "./fixtures";
import { hashesName, seedView } from "./seed-view";

const names = [`${keys.v1}-gardenlinux-init`, `${keys.v1}-gardenlinux-original`];
const onVersion1 = `pools:\n    - name: cpu\n      currentVersion: 1\n      hashVersionToOSCKey:\n        1: ${keys.v1}\n`;
const resourceRef = { apiVersion: "v1", kind: "Secret", name: "extension-notes" };

describe("a shoot on hash version 1 that comes to a seed whose latest is 2", function () {
  this.timeout(180_000);
  this.bail(true);
  const landscape = new TestLandscape();
  let old;
  let next;
  let stack;

  before(async () => {
    const options = { crds: realCrds(), controllers: [], audit: true };
    [old, next, stack] = await Promise.all([
      startSeed({ ...options, extension: { state: ({ name }) => ({ rendered: name }) } }),
      startSeed(options),
      Workspace.create({ landscape: landscape.file }),
    ]);
    for (const seed of [old, next]) await furnishShoot(seed.client, { shoot: shoot(), cloudProfile });
    const entry = async (seed) => ({ kubeconfig: await kubeconfigWith(seed, "forecast", "owned-shoots", "moves") });
    const clusters = { old: await entry(old), next: await entry(next) };
    const seeds = [{ cluster: "old", featureGates: { NewWorkerPoolHash: false }, shoots: [owned(["shop"])] }];
    landscape.write({ clusters, seeds }, shoot(), shoot("lost"));
    await stack.up();
    assert.equal(await seedView(old).hashes(), onVersion1);
  });
  after(() => Promise.all([stack?.remove(), old?.stop(), next?.stop()]));

  const moved = (more = {}) => owned(["shop"], { migrateFrom: { cluster: "old" }, ...more });

  it("is not written to the new seed until the old seed's extension has let go", async () => {
    const from = seedView(old);
    await old.client.create(kinds.secret, { metadata: from.ref(resourceRef.name), stringData: { note: "carried" } });
    const status = { resources: [{ name: "notes", resourceRef }] };
    await old.client.mergePatch(kinds.operatingSystemConfig, from.ref(names[0]), { status }, "status");
    old.extension.pause();
    landscape.write({ seeds: [{ cluster: "old" }, { cluster: "next", shoots: [moved({ timeoutSeconds: 0.5 })] }] });
    const { status: exit, output } = await stack.tryUp();
    assert.notEqual(exit, 0);
    assert.match(output, /gave up waiting for the migration/);
    assert.deepEqual(await next.audit.writes(), []);
    old.extension.recover();
  });

  it("keeps its keys without any approval, and its extension gets its state back", async () => {
    landscape.write({ seeds: [{ cluster: "old" }, { cluster: "next", shoots: [moved()] }] });
    await stack.up();
    const view = seedView(next);
    assert.deepEqual(await view.names(), names);
    assert.equal(await view.hashes(), `${onVersion1}        2: ${keys.v2}\n`);
    assert.notEqual((await view.secret(hashesName)).immutable, true);
    const restored = next.extension.operations
      .filter(({ type }) => type === "Restore")
      .map(({ state }) => state.rendered);
    assert.deepEqual(restored.sort(), names);
    assert.equal((await view.secret(resourceRef.name)).data.note, btoa("carried"));
  });

  it("leaves the old seed without taking its objects out of the shoot, and then changes nothing", async () => {
    assert.deepEqual(await seedView(old).names(), []);
    const writes = (await old.audit.writes()).filter(({ resource }) => resource === "managedresources").slice(-2);
    assert.deepEqual(
      writes.map(({ verb }) => verb),
      ["patch", "delete"],
    );
    assert.equal(writes[0].body.spec.keepObjects, true);
    await stack.up("--expect-no-changes");
  });

  it("is restored from a ShootState with the same keys, while dropping migrateFrom touches nothing", async () => {
    await furnishShoot(next.client, { shoot: shoot("lost"), cloudProfile });
    const shootState = {
      apiVersion: "core.gardener.cloud/v1beta1",
      kind: "ShootState",
      metadata: { name: "lost", namespace: "garden-dev" },
      spec: {
        gardener: [{ name: hashesName, type: "secret", data: { pools: btoa(onVersion1) } }],
        extensions: [
          {
            kind: "OperatingSystemConfig",
            name: names[1],
            purpose: "reconcile",
            state: { saved: "only-in-the-state" },
          },
        ],
      },
    };
    writeFiles(landscape.folder, { "state.yaml": dump(shootState) });
    const shoots = [owned(["shop"]), owned(["lost"], { restoreFrom: { file: "state.yaml" } })];
    landscape.write({ seeds: [{ cluster: "next", shoots }] });
    await next.audit.clear();
    await stack.up();
    const view = seedView(next, "lost");
    assert.deepEqual(await view.names(), names);
    assert.deepEqual((await view.config(names[1])).status.state, { saved: "only-in-the-state" });
    assert.ok(!stack.readState().includes("only-in-the-state"));
    assert.deepEqual(
      (await next.audit.writes()).filter(({ namespace }) => namespace !== view.namespace),
      [],
    );
  });
});
