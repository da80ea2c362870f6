import assert from "node:assert/strict";
import { Workspace } from "../../sandbox/pulumi/workspace";
import { startSeed } from "../../sandbox/seed/seed";
import { furnishShoot } from "../../sandbox/seed/shoot-namespace";
import { cloudProfile, keys, owned, shoot, TestLandscape } from "../nodes/fixtures";
import { seedView } from "../nodes/seed-view";

describe("GardenerLandscape in a program of one's own", function () {
  this.timeout(180_000);
  this.bail(true);
  const landscape = new TestLandscape();
  let seed;
  let stack;
  const urns = () => JSON.parse(stack.readState()).checkpoint.latest.resources.map(({ urn }) => urn);

  before(async () => {
    [seed, stack] = await Promise.all([
      startSeed({ controllers: [] }),
      Workspace.create({ landscape: landscape.file }),
    ]);
    await furnishShoot(seed.client, { shoot: shoot(), cloudProfile });
    const seeds = [{ cluster: "eu", shoots: [owned(["shop"])] }];
    landscape.write({ clusters: { eu: { kubeconfig: seed.kubeconfig } }, seeds }, shoot());
  });
  after(() => Promise.all([stack?.remove(), seed?.stop()]));

  it("applies the landscape, and gives its outputs", async () => {
    stack.setProgram(`async () => ({ pools: (await shootwright.GardenerLandscape.create("prod")).pools })`);
    await stack.up();
    assert.deepEqual(await seedView(seed).names(), [`${keys.v2}-init`, `${keys.v2}-original`]);
    const { cpu } = (await stack.outputs()).pools["garden-dev/shop"];
    const { status } = await seedView(seed).config(`${keys.v2}-init`);
    assert.deepEqual(cpu, { key: keys.v2, hashVersion: 2, userDataSecret: status.cloudConfig.secretRef.name });
  });

  it("hands over to runLandscapeStack with no other change", async () => {
    stack.setProgram("shootwright.runLandscapeStack");
    const { changes } = await stack.preview();
    assert.deepEqual(
      changes.map(({ op, name }) => `${op} ${name}`),
      ["delete prod"],
    );
  });

  it("fails the run, deletes nothing and lets nothing more be declared when its refusal is caught", async () => {
    const before = urns();
    landscape.write({}, shoot("shop", { type: "m5.xlarge" }));
    for (const afterwards of ["", `new shootwright.OvnNetwork("late", { cluster: "eu" })`]) {
      stack.setProgram(`() => shootwright.GardenerLandscape.create("prod").catch(() => { ${afterwards} })`);
      const { status, output } = await stack.tryUp();
      assert.notEqual(status, 0);
      assert.equal(output.match(/garden-dev\/shop\/cpu@/g).length, 1, output);
      assert.deepEqual(urns().sort(), before.sort());
    }
    assert.deepEqual(await seedView(seed).names(), [`${keys.v2}-init`, `${keys.v2}-original`]);
  });
});
