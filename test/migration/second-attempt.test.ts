import assert from "node:assert/strict";
import { preparationStep, restoreStep } from "../../features/migration/write/steps";
import { secret } from "../../sandbox/migration/legacy-objects";
import { assertServes } from "./in-memory/serving";
import { Stack } from "./in-memory/stack";
import { at, killAt, newFolder } from "./in-memory/stages";
import { object, shoot, World } from "./in-memory/world";

const claim = (name) => object("v1", "PersistentVolumeClaim", name, "garden");
const namesIn = (cluster) => [...cluster.objects.values()].map(({ kind, metadata }) => `${kind} ${metadata.name}`);
const operatorKey = (name) =>
  secret(`${name}-0a1b`, {}, { name, "managed-by": "secrets-manager", "manager-identity": "gardener-operator" });
const adopted = ["ca", "ca-client", "ca-front-proxy", "service-account-key"]
  .concat("kube-apiserver-etcd-encryption-key", "gardener-apiserver-etcd-encryption-key")
  .map((name) => `Secret ${name}-0a1b`);

for (const separate of [false, true]) {
  describe(`a second attempt ${separate ? "in another" : "within one"} cluster, in memory`, function () {
    this.timeout(60_000);
    let rolledBack;
    let stack;

    before(async () => {
      rolledBack = new World({ separate });
      // It is older than the cut-over, and so not the operator's.
      rolledBack.runtime.put(claim("virtual-garden-etcd-events-virtual-garden-etcd-events-0"));
      const first = new Stack(rolledBack);
      await first.up("switch");
      await first.approve();
      await first.up("rollback");
    });
    beforeEach(() => {
      stack = new Stack(Object.assign(rolledBack.fork(1), { edits: newFolder }));
    });

    it("needs a new folder in the bucket", async () => {
      stack.garden = { "spec.virtualCluster.etcd.main.backup.bucketName": "garden-etcd/" };
      const { errors, consents } = await stack.plan("switch");
      assert.deepEqual([errors, consents], [["garden-left"], []]);
      await assert.rejects(stack.up("clearance", { intercept: assert.fail }), /name a new folder/);
    });

    it("deletes nothing without its approval, and then exactly what that lists", async () => {
      const { world } = stack;
      for (const each of [
        object("extensions.gardener.cloud/v1alpha1", "BackupBucket", "garden-etcd"),
        claim("old-virtual-garden-etcd-events-0"),
        operatorKey("gardener-apiserver-workload-identity-signing-key"),
      ])
        world.runtime.put(each);
      await assert.rejects(stack.up("clearance", { intercept: assert.fail }), /approve the id/);
      const [{ id, reason }] = await stack.approve("switch");
      const [before, files, revision] = [namesIn(world.runtime), [...world.buckets], world.legacyGarden.revision];
      world.beat = () => {};
      await stack.up("clearance");

      const gone = before.filter((name) => !namesIn(world.runtime).includes(name));
      const stopped = ["apiserver", "admission-controller", "controller-manager", "scheduler"];
      const expected = [
        "Garden example",
        "StatefulSet virtual-garden-etcd-main",
        "PersistentVolumeClaim main-virtual-garden-etcd-virtual-garden-etcd-main-0",
        ...(separate ? stopped.map((role) => `Deployment gardener-${role}`) : []),
        ...adopted,
      ].sort();
      assert.match(id, /^retry:garden@\w{8}$/);
      assert.deepEqual(/deletes (.*), and with them/.exec(reason)[1].split(", ").sort(), expected);
      assert.deepEqual(gone.sort(), expected);
      assert.deepEqual([[...world.buckets], world.legacyGarden.revision], [files, revision]);
      assertServes(world, "legacy");
      const next = await stack.plan("switch");
      assert.deepEqual([next.stage, next.errors, next.work.goal, next.consents], ["preparing", [], "switch", []]);
    });

    it("moves what the legacy garden has got since, and nothing of the first attempt", async () => {
      stack.world.newGarden.put(shoot("lost"));
      stack.world.legacyGarden.put(shoot("since"));
      await stack.approve("switch");
      await stack.up("clearance");
      await stack.up("switch");
      assertServes(stack.world, "new");
    });

    it("goes on without its approval after a kill, but asks again for an object that is new", async () => {
      await stack.approve("switch");
      await killAt(stack, "clearance", /DELETE .*persistentvolumeclaims/);
      assert.deepEqual(await stack.approve("switch"), []);
      await assert.rejects(stack.up("prepare", { only: [preparationStep] }), /a Garden is left/);
      stack.world.runtime.put(claim("main-virtual-garden-etcd-virtual-garden-etcd-main-1"));
      await assert.rejects(stack.up("clearance", { intercept: assert.fail }), /approve the id/);
    });

    it("deletes nothing once someone has started the operator", async () => {
      const { runtime } = stack.world;
      await stack.approve("switch");
      runtime.patch(runtime.get("deployments", "gardener-operator"), { spec: { replicas: 1 } });
      assert.deepEqual((await stack.plan("switch")).errors, ["rollback-unfinished"]);
      await assert.rejects(stack.up("clearance", { intercept: assert.fail }), /stop the new gardener-operator/);
    });

    it("does not delete a Garden that has its finalizer back", async () => {
      const { runtime } = stack.world;
      await stack.approve("switch");
      const deletion = await killAt(stack, "clearance", /DELETE .*gardens/);
      runtime.patch(runtime.list("gardens")[0], { metadata: { finalizers: ["gardener.cloud/operator"] } });
      assert.equal(stack.world.answer(deletion)[0], 409);
    });
  });
}

describe("the ManagedResources that a rollback has suspended", () => {
  it("stay so beside the Garden that was rolled back", async () => {
    const stack = await at("cutOver");
    const { runtime } = stack.world;
    await stack.up("rollback");
    runtime.patch(runtime.list("gardens")[0], { status: { lastOperation: { state: "Processing" } } });
    await assert.rejects(stack.up("cutOver", { only: [restoreStep], intercept: assert.fail }), /stuck: .*Processing/);
  });
});
