import assert from "node:assert/strict";
import { deployerOf, redirectsOf } from "../../features/migration/plan/stored-addresses";
import { targetGardenOf } from "../../features/migration/plan/target-garden";
import { legacyHost } from "../../sandbox/migration/legacy-objects";
import { assertServes } from "./in-memory/serving";
import { at } from "./in-memory/stages";
import { object } from "./in-memory/world";
import { exampleGarden } from "./legacy-case";

const newAddress = "https://api.garden.example.org";
const connection = (gardenClusterAddress) => ({ config: { gardenClientConnection: { gardenClusterAddress } } });
const patchChild = ({ world: { legacyGarden } }, patch) =>
  legacyGarden.patch(legacyGarden.get("managedseeds", "child"), patch);

describe("the garden's address in the objects that deploy gardenlets", () => {
  const cases = [
    // The gardenlet's settings, the legacy host, whether it is listed, and then whether it is renewed, if it is written.
    [{}, legacyHost, false, [true]],
    [{}, legacyHost, true, []],
    [{}, "gardener.garden.example.org", false, []],
    [connection("https://internal.example.org:443"), "api.garden.example.org", false, [true]],
    [connection(legacyHost), legacyHost, true, [false]],
    [connection("https://API.garden.example.org:443/"), legacyHost, false, []],
    [{ bootstrap: "None" }, legacyHost, false, []],
    [{ bootstrap: "None", ...connection(`https://${legacyHost}`) }, legacyHost, false, [false]],
  ];
  for (const [gardenlet, host, listed, expected] of cases) {
    it(`gives ${JSON.stringify(expected)} for ${JSON.stringify(gardenlet)} from ${host}${listed ? ", listed" : ""}`, () => {
      const deployer = deployerOf("ManagedSeed", { metadata: { name: "eu" }, spec: { gardenlet } });
      const from = { gardenlets: listed ? [{ cluster: "eu" }] : [], mayBeMissing: [] };
      const target = targetGardenOf(exampleGarden, "1.140.5");
      assert.deepEqual(
        redirectsOf([deployer], { from, target, legacyHost: host }).map(({ renew }) => renew),
        expected,
      );
    });
  }

  it("is announced, and replaced at the switch in the new garden alone", async () => {
    const stack = await at("prepare");
    const { world } = stack;
    const template = { spec: { gardenlet: connection(`https://${legacyHost}`) } };
    const set = object("seedmanagement.gardener.cloud/v1alpha1", "ManagedSeedSet", "many", "garden");
    world.legacyGarden.put({ ...set, spec: { template } });
    const { errors, findings } = await stack.plan("switch");
    assert.deepEqual(errors, []);
    assert.deepEqual(
      findings.filter(({ code }) => /^(garden-address|managed-seed)/.test(code)).map(({ subject }) => subject),
      ["Gardenlet soil", "ManagedSeedSet many", "managed seeds"],
    );
    const stored = (garden) =>
      ["gardenlets", "managedseeds", "managedseedsets"].map((each) => garden.list(each)[0].spec);
    const before = stored(world.legacyGarden);
    await stack.up("switch");
    assertServes(world, "new");
    assert.deepEqual(stored(world.newGarden), [
      connection(newAddress),
      { gardenlet: { bootstrap: "BootstrapToken", ...connection(newAddress) } },
      { template: { spec: { gardenlet: connection(newAddress) } } },
    ]);
    assert.deepEqual(stored(world.legacyGarden), before);
  });

  const unmovable = {
    "does not bootstrap": { spec: { gardenlet: { bootstrap: "None" } } },
    "waits for its Shoot": { status: { conditions: [{ type: "ShootReconciled", status: "False" }] } },
  };
  for (const [what, patch] of Object.entries(unmovable)) {
    it(`asks for the kubeconfig of a managed seed that ${what}`, async () => {
      const stack = await at("prepare");
      patchChild(stack, patch);
      const { errors, findings } = await stack.plan("cutOver");
      assert.deepEqual(errors, ["host-name-changes"]);
      assert.match(findings.find(({ code }) => code === errors[0]).fix, /^The gardenlet of child needs/);
    });
  }

  it("leaves a managed seed alone that is not waited for", async () => {
    const stack = await at("cutOver");
    stack.from = { mayBeMissing: ["seeds.core.gardener.cloud/child"] };
    await stack.up("switch");
    assert.equal(stack.world.childServer, legacyHost);
  });

  it("has a rollback bring the managed seeds back, once", async () => {
    const stack = await at("switch");
    assert.equal(stack.world.childServer, newAddress);
    await stack.approve();
    await stack.up("rollback");
    assertServes(stack.world, "legacy");
    await stack.up("rollback", { intercept: assert.fail });
  });

  it("ends a rollback although a managed seed is not in the legacy garden", async () => {
    const stack = await at("switch");
    stack.world.legacyGarden.remove(stack.world.legacyGarden.get("managedseeds", "child"));
    await stack.approve();
    await stack.up("rollback");
    assert.equal((await stack.plan("rollback")).stage, "rolled-back");
  });
});
