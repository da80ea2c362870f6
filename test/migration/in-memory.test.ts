import assert from "node:assert/strict";
import { heldBack } from "../../features/migration/plan/target-garden";
import { cutOverStep } from "../../features/migration/write/steps";
import { secret } from "../../sandbox/migration/legacy-objects";
import { failure } from "./in-memory/memory-api";
import { assertServes, secretsWebhook } from "./in-memory/serving";
import { at, killAt } from "./in-memory/stages";
import { object, shoot } from "./in-memory/world";
import { exampleGarden } from "./legacy-case";

const apiServer = "spec.virtualCluster.kubernetes.kubeAPIServer";
const targetPrefix = "garden-etcd/virtual-garden-etcd-main/etcd-main/v2";

const recordOf = ({ runtime }) => runtime.get("configmaps", "shootwright-migration");
const operatorWebhooks = ({ runtime }) =>
  ["validating", "mutating"].flatMap((sort) => runtime.list(`${sort}webhookconfigurations`));

describe("the preparation, in memory", () => {
  const refused = {
    "an SNI pattern for the first name": { [`${apiServer}.sni.domainPatterns`]: ["api.garden.example.org"] },
    "a dropped feature gate": { "spec.virtualCluster.gardener.gardenerAPIServer.featureGates.HVPA": true },
    "an accepted issuer without https": { [`${apiServer}.serviceAccountConfig.acceptedIssuers.1`]: "kubernetes" },
  };
  for (const [what, garden] of Object.entries(refused)) {
    it(`has the operator's webhook refuse ${what} before anything stops`, async () => {
      const stack = Object.assign(await at("prepare"), { garden });
      assert.equal((await stack.plan("prepare")).stage, "preparing");
      await assert.rejects(stack.up("cutOver"), /Garden example would be refused as it is written: spec\..*Forbidden/);
      await assert.rejects(stack.up("cutOver", { only: [cutOverStep] }), /since they were prepared/);
      assertServes(stack.world, "legacy");
      assert.deepEqual(stack.world.runtime.list("gardens"), []);
    });
  }

  it("also has it judge the Garden as it is held back", async () => {
    const stack = await at(undefined);
    const { world } = stack;
    const answer = world.answer.bind(world);
    world.answer = (request) =>
      request.body?.kind === "Garden" && !request.body.spec.dns ? failure(422, "it needs DNS") : answer(request);
    await assert.rejects(stack.up("prepare"), /refused as it is restored, without HA and DNS: it needs DNS/);
  });

  it("refuses a Garden without VPA only in a cluster without one, and not once the cut-over has begun", async () => {
    const garden = { "spec.runtimeCluster.settings": undefined };
    const stack = Object.assign(await at("prepare"), { garden });
    assert.deepEqual((await stack.plan("prepare")).errors, ["vpa-missing"]);
    await assert.rejects(stack.up("cutOver"), /vpa-missing/);
    stack.world.servesVpa = true;
    assert.deepEqual((await stack.plan("prepare")).errors, []);

    const late = await at("prepare");
    await killAt(late, "cutOver", /gardener-scheduler/);
    late.garden = { ...garden, "spec.runtimeCluster.provider": {} };
    assert.deepEqual((await late.plan("cutOver")).errors, []);
  });

  it("restores the trial's copy, and takes a new snapshot after a damaged one", async () => {
    const stack = await at(undefined);
    stack.world.damagesSnapshots = true;
    await assert.rejects(stack.up("prepare"), /container restore failed.*The copy cannot be restored/s);
    stack.world.damagesSnapshots = false;
    await stack.up("prepare");
    assert.equal((await stack.plan("prepare")).stage, "prepared");
  });

  it("finds a stray delta that is alone in the operator's prefix", async () => {
    const stack = await at(undefined);
    stack.world.buckets.set(`${targetPrefix}/Incr-90001-90002-1`, null);
    await assert.rejects(stack.up("prepare"), /already holds Incr-90001-90002-1/);
  });
});

describe("the cut-over, in memory", () => {
  it("makes no Garden from an empty file that has the final snapshot's name", async () => {
    const stack = await at("prepare");
    const { buckets, runtime } = stack.world;
    await killAt(stack, "cutOver", /statefulsets\/etcd-main/);
    const [, name] = /([^/]+)\.final$/.exec([...buckets.keys()].at(-1));
    buckets.set(`${targetPrefix}/${name}`, null);
    await assert.rejects(stack.up("cutOver"), /The copy cannot be restored/);
    assert.deepEqual(runtime.list("gardens"), []);
    buckets.delete(`${targetPrefix}/${name}`);
    await stack.up("switch");
    assertServes(stack.world, "new");
  });

  it("verifies by its own inventory, although the note of a killed run's arrives late", async () => {
    const stack = await at("prepare");
    const { world } = stack;
    let late;
    const hold = (request) => {
      if (request.body?.data?.record?.includes('"inventory"')) late ??= request;
      return late && failure(418, "killed");
    };
    await assert.rejects(stack.up("cutOver", { intercept: hold }), /killed/);
    world.legacyGarden.put(shoot("meanwhile"));
    await stack.up("switch", { intercept: ({ path }) => void (path.includes("inventory") && world.answer(late)) });
    assertServes(world, "new");
  });

  it("leaves no webhook suspended by a killed run's write that arrives after the verification", async () => {
    const stack = await at("prepare");
    const { world } = stack;
    world.legacyGarden.put(secretsWebhook);
    const late = await killAt(stack, "cutOver", /PATCH .*webhookconfigurations/);
    // The webhook could be reached after all.
    world.rewritten = true;
    world.settle();
    await stack.up("switch");
    assert.equal(world.answer(late)[0], 409);
    assertServes(world, "new");
  });

  for (const [when, writes] of Object.entries({ suspends: 1, resumes: 2 })) {
    it(`switches with its webhooks on, if a killed run's verification is noted as this one ${when} them`, async () => {
      const stack = await at("prepare");
      const { world } = stack;
      world.legacyGarden.put(secretsWebhook);
      let late;
      const hold = (request) => {
        if (request.body?.data?.record?.includes('"verified"')) late ??= request;
        return late && failure(418, "killed");
      };
      await assert.rejects(stack.up("cutOver", { intercept: hold }), /killed/);
      let count = 0;
      const intercept = ({ path }) => void (path.includes("webhook") && ++count === writes && world.answer(late));
      await stack.up("switch", { intercept });
      assertServes(world, "new");
    });
  }

  it("holds topology-aware routing back with HA", async () => {
    const stack = await at("prepare");
    stack.garden = { "spec.runtimeCluster.settings.topologyAwareRouting.enabled": true };
    await stack.up("switch");
    assertServes(stack.world, "new");
  });

  it("names a webhook that would block the first reconcile, and suspends it for that time, in the new garden alone", async () => {
    const stack = await at("prepare");
    const { world } = stack;
    const stored = world.legacyGarden.put(secretsWebhook);
    assert.deepEqual((await stack.plan("cutOver")).warnings, ["webhook-blocks-garden", "garden-address-stored"]);
    await stack.up("cutOver");
    assert.match(stack.logged.join(), /Suspended until the Garden is ready: webhooks of admission-cloud/);
    assert.deepEqual(world.newGarden.list("validatingwebhookconfigurations")[0].webhooks, stored.webhooks);
    assert.deepEqual(world.legacyGarden.list("validatingwebhookconfigurations"), [stored]);
    assert.deepEqual(await stack.approve(), []);
  });
});

describe("a cancel at the first write, in memory", () => {
  for (const [start, goal] of [
    ["prepare", "cutOver"],
    ["switch", "retire"],
  ]) {
    it(`lets no other follow with until: ${goal}`, async () => {
      const [stack, cancel] = [await at(start), new AbortController()];
      let writes = 0;
      const intercept = () => {
        writes++;
        cancel.abort();
      };
      await assert.rejects(stack.up(goal, { intercept, signal: cancel.signal }), /cancelled/);
      assert.equal(writes, 1);
    });
  }
});

describe("a rollback, in memory", () => {
  async function assertEnds(stack) {
    await stack.up("rollback");
    assertServes(stack.world, "legacy");
    assert.equal((await stack.plan("rollback")).stage, "rolled-back");
  }

  it("removes the webhooks of the operator that it has stopped, and ends", async () => {
    const stack = await at("cutOver");
    assert.equal(operatorWebhooks(stack.world).length, 2);
    await assertEnds(stack);
    assert.deepEqual(operatorWebhooks(stack.world), []);
  });

  it("begins beside an operator that is down already", async () => {
    const stack = await at("cutOver");
    const { runtime } = stack.world;
    runtime.patch(runtime.get("deployments", "gardener-operator"), { spec: { replicas: 0 } });
    stack.world.settle();
    await assertEnds(stack);
  });

  it("warns, and still starts the legacy side, with the roles of release 0.1.0", async () => {
    const stack = await at("cutOver");
    stack.world.forbidden = /webhookconfigurations/;
    assert.deepEqual((await stack.plan("rollback")).warnings, ["rollback-webhooks-unread"]);
    await killAt(stack, "rollback", /PUT .*deployments\/gardener-scheduler/);
    assert.ok(stack.world.serving("legacy"));
  });

  it("stops the operator although it sees no Garden, so one that arrives late starts nothing", async () => {
    const stack = await at("prepare");
    const creation = await killAt(stack, "cutOver", /gardens\/example/);
    await assertEnds(stack);
    assert.equal(stack.world.answer(creation)[0], 200);
    assertServes(stack.world, "legacy");
    assert.deepEqual((await stack.plan("cutOver")).errors, ["garden-left"]);
  });

  it("starts again what a late write has stopped after its end", async () => {
    const stack = await at("prepare");
    const stop = await killAt(stack, "cutOver", /statefulsets\/etcd-main/);
    await assertEnds(stack);
    assert.equal(stack.world.answer(stop)[0], 200);
    assert.equal((await stack.plan("rollback")).urgent, true);
    await assertEnds(stack);
  });

  it("can be followed by a second attempt, for which the operator starts again", async () => {
    const stack = await at("prepare");
    await killAt(stack, "cutOver", /gardens\/example/);
    await assertEnds(stack);
    await stack.up("switch");
    assertServes(stack.world, "new");
  });

  const writes = {
    "a new Shoot": ["shoots", (garden) => garden.put(shoot("new"))],
    "an edited Shoot": ["shoots", (garden) => garden.patch(garden.list("shoots")[0], { spec: { purpose: "other" } })],
    "a deleted Shoot": ["shoots", (garden) => garden.remove(shoot("blue"))],
    "an edited Secret": ["secrets", (garden) => garden.put(secret("cloud", { token: "another" }))],
    "a new ClusterRole": ["clusterroles", (garden) => garden.put(object("rbac/v1", "ClusterRole", "new"))],
  };
  for (const [what, [resource, write]] of Object.entries(writes)) {
    it(`needs an approval after ${what} in the verified garden`, async () => {
      const stack = await at("cutOver");
      write(stack.world.newGarden);
      await assert.rejects(stack.up("rollback"), /would lose writes/);
      assert.ok(stack.world.serving("new"));
      const [{ reason }] = await stack.approve();
      assert.match(reason, new RegExp(`^the new garden's ${resource}\\S* were written since the verification`));
      await assertEnds(stack);
    });
  }

  it("needs one for a write that comes after it has begun", async () => {
    const stack = await at("cutOver");
    await killAt(stack, "rollback", /gardener-scheduler\?/);
    stack.world.newGarden.put(shoot("new"));
    await assert.rejects(stack.up("rollback"), /would lose writes/);
    assert.equal((await stack.approve()).length, 1);
    await assertEnds(stack);
  });

  it("needs one for a write up to the stop of kube-apiserver, which takes Secrets without gardener-apiserver", async () => {
    const stack = await at("cutOver");
    await killAt(stack, "rollback", /virtual-garden-kube-apiserver\?/);
    stack.world.serving("new").put(secret("cloud", { token: "another" }));
    await assert.rejects(stack.up("rollback"), /would lose writes/);
    const [{ reason }] = await stack.approve();
    assert.match(reason, /^the new garden's secrets were written/);
    await assertEnds(stack);
  });

  it("needs one for a Garden that was created by hand", async () => {
    const stack = await at("prepare");
    stack.world.answer(await killAt(stack, "cutOver", /statefulsets\/etcd-main/));
    stack.world.settle();
    stack.world.runtime.put(heldBack(exampleGarden, { dns: false }));
    await assert.rejects(stack.up("rollback"), /would lose writes/);
    assert.match((await stack.approve())[0].reason, /created by hand/);
    await assertEnds(stack);
  });

  it("needs one for a Garden that was switched to by hand, unverified, and is down now", async () => {
    const stack = await at("prepare");
    const { runtime } = stack.world;
    stack.world.answer(await killAt(stack, "cutOver", /gardens\/example/));
    assert.deepEqual(await stack.approve(), []);
    runtime.patch(runtime.list("gardens")[0], { spec: { dns: exampleGarden.spec.dns } });
    await assert.rejects(stack.up("rollback"), /would lose writes/);
    assert.match((await stack.approve())[0].reason, /DNS settings by hand/);
    await assertEnds(stack);
  });

  it("finds its way without its record, once ETCD is stopped", async () => {
    const stack = await at("prepare");
    await killAt(stack, "cutOver", /gardens\/example/);
    stack.world.runtime.remove(recordOf(stack.world));
    assert.equal((await stack.plan("rollback")).urgent, true);
    await assertEnds(stack);
  });

  it("needs an approval without its record, once there is a Garden", async () => {
    const stack = await at("switch");
    stack.world.runtime.remove(recordOf(stack.world));
    await assert.rejects(stack.up("rollback"), /would lose writes/);
    await stack.approve();
    await assertEnds(stack);
    assert.equal(stack.world.runtime.get("networkpolicies", "deny-all"), undefined);
  });

  it("is an error when the garden is down and the recorded workloads are gone too", async () => {
    const stack = await at("cutOver");
    const { runtime } = stack.world;
    for (const each of [recordOf(stack.world), runtime.get("secrets", "shootwright-migration-workloads-0")]) {
      runtime.remove(each);
    }
    assert.deepEqual((await stack.plan("rollback")).errors, ["rollback-refused"]);
    await assert.rejects(stack.up("rollback"), /is stopped or taken over/);
  });

  it("does nothing before the cut-over", async () => {
    const stack = await at("prepare");
    await stack.up("rollback", { intercept: assert.fail });
    assert.match((await stack.plan("rollback")).lines.at(-1), /nothing was stopped/);
  });
});
