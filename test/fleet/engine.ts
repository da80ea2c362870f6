import assert from "node:assert/strict";
import { eventually } from "../../sandbox/eventually";
import { Workspace } from "../../sandbox/pulumi/workspace";
import { Project } from "./project";
import { assertOneByOne } from "./rollouts";

/** The cases follow one another, as one rollout. */
export function describeEngine(world) {
  const names = ["c1", "c2", "p1", "p2", "p3"];
  let project;
  let workspace;
  const newStack = async () => {
    await workspace?.remove();
    workspace = await Workspace.create({ landscape: project.file });
  };

  before(async () => {
    project = await new Project(world, "engine", names).exist();
    const canary = { name: "canary", match: { purpose: "development" }, maxShoots: 1 };
    project.fleet = { waves: [canary, { name: "production", maxNodes: 3 }] };
    project.save();
    await newStack();
    await workspace.up();
  });
  after(() => workspace?.remove());

  it("shows each changed field beside its forecast, and writes nothing without approval", async () => {
    project.bump();
    project.save();
    await world.garden.audit.clear();
    const { output } = await workspace.must("preview", "--diff");
    const shown =
      /Shoot garden-engine\/p1.*\n.*image.version: 1877.8.0 => 1877.9.0"\n.*roll of pool web, 2 nodes, in wave production/;
    assert.match(output, shown);
    assert.match((await workspace.tryUp()).output, /Nothing was written/);
    assert.deepEqual(await world.garden.audit.writes("member"), []);
  });

  it("keeps the order and the bounds through a kill and a Ctrl-C in each wave", async () => {
    await project.approve();
    project.save();
    for (const [index, signal] of ["SIGKILL", "SIGINT", "SIGKILL", "SIGINT"].entries()) {
      const shoot = project.id(names[index]);
      world.seed.stall(shoot);
      const up = workspace.spawn(["up", "--yes", "--skip-preview"]);
      await eventually(`the roll of ${shoot}`, async () => up.hasEnded() || (await project.rolled()).length > index);
      assert.ok(!up.hasEnded(), up.output());
      await up.kill(signal);
      await workspace.run("cancel", "--yes");
      await world.seed.recover(shoot);
      await world.seed.settled();
      assert.deepEqual(await project.rolled(), names.slice(0, index + 1));
    }
  });

  it("finishes with its state lost, and then changes nothing", async () => {
    await newStack();
    assert.match((await workspace.up()).output, /Rollout: 5 of 5 shoots and 10 of 10 nodes done/);
    await assertOneByOne(project, names);
    await world.garden.audit.clear();
    await workspace.up("--refresh", "--expect-no-changes");
    const requests = await world.garden.audit.requests("member");
    assert.deepEqual(
      requests.filter(({ verb, resource }) => resource && verb !== "list"),
      [],
    );
    assert.doesNotMatch(workspace.readState(), /garden-engine\/p/);
  });

  it("only releases the Shoots on destroy", async () => {
    const before = await Promise.all(names.map(project.read));
    await workspace.destroy();
    for (const { metadata, spec } of before) {
      const after = await project.read(metadata.name);
      assert.deepEqual([after.spec, after.metadata.generation], [spec, metadata.generation]);
      assert.equal(after.metadata.annotations?.["shootwright/stack"], undefined);
    }
  });
}
