import assert from "node:assert/strict";
import { eventually } from "../../sandbox/eventually";
import { peakOf } from "../../sandbox/garden/roll-record";
import { OLD, Project } from "./project";

const canary = { name: "canary", match: { purpose: "development" } };
const statesOf = ({ entries }) => Object.fromEntries(Object.entries(entries).map(([name, it]) => [name, it.state]));

/** By the server's record: each shoot rolled once, one at a time, and in this order. */
export async function assertOneByOne(project, names) {
  assert.deepEqual(await project.rolled(), names);
  assert.equal(peakOf(await project.record()).shoots, 1);
}

export async function approvedBump(world, name, shoots, waves, edit = (_) => {}) {
  const project = new Project(world, name, shoots);
  project.fleet = { waves };
  edit(project);
  await project.adopted();
  project.bump();
  await project.approve();
  return project;
}

export function describeRollouts(world) {
  it("soaks the canary, keeps to maxNodes, and lets a larger shoot go alone", async () => {
    const waves = [
      { ...canary, soak: "1h" },
      { name: "production", maxNodes: 4 },
    ];
    const project = await approvedBump(world, "waves", ["c", "p1", "p2", "p3"], waves, (it) => {
      it.pool("p3").maximum = 5;
    });
    await project.up();
    assert.match(project.log, /1 of 4 shoots and 2 of 11 nodes done; wave canary soaks until/);
    assert.deepEqual(await project.rolled(), ["c"]);

    project.fleet.waves[0].soak = "1s";
    await project.up();
    const [first, p1, p2, p3] = await project.record();
    assert.deepEqual([first.shoot, p3.shoot], [project.id("c"), project.id("p3")]);
    assert.ok(p3.from > Math.max(p1.to, p2.to));
    const after = await project.plan();
    assert.deepEqual([after.work.pending, after.entries.p3.wave], [undefined, "production"]);
    assert.equal((await project.read("p1")).metadata.annotations["shootwright/rollout"], undefined);
  });

  it("halts at a failed canary with gardenlet's error, applies quiet edits, and lets the revert through", async () => {
    const project = await approvedBump(world, "halt", ["c1", "c2", "p", "q"], [{ ...canary, maxShoots: 1 }]);
    Object.assign(project.pool("q"), { maximum: 3 }).machine.image.version = OLD;
    world.seed.fail(project.id("c1"), { description: "out of quota" });
    for (const _ of ["first run", "next run"])
      await assert.rejects(project.up(), /garden-halt\/c1: it has failed.*out of quota/);
    assert.deepEqual([await project.rolled(), (await project.stored("q")).maximum], [["c1"], 3]);
    const status = await project.cli("status");
    assert.equal(status.status, 1);
    assert.match(status.stdout, /wave canary is halted by garden-halt\/c1[\s\S]*c1 failed: out of quota/);

    await world.seed.recover(project.id("c1"));
    for (const name of ["c1", "c2", "p"]) project.pool(name).machine.image.version = OLD;
    await project.approve();
    await project.up();
    assert.deepEqual(
      (await project.record()).map(({ outcome }) => outcome),
      ["Failed", "Succeeded"],
    );
    await world.seed.settled();
    assert.equal((await project.cli("status")).stdout, "No rollout is under way.\nThe garden has every manifest.\n");
  });

  it("ends well when its time is up, fails on a canary that stays ill, and goes on from live state", async () => {
    const project = await approvedBump(world, "time", ["c", "p"], [canary]);
    project.fleet.timeout = "0s";
    world.seed.stall(project.id("c"));
    await project.up();
    assert.match(
      project.log,
      /0 of 2 shoots and 0 of 4 nodes done[\s\S]*pending: garden-time\/p\nThe rollout is not finished/,
    );
    assert.deepEqual(statesOf(await project.plan()), { c: "rolling", p: "pending" });
    assert.equal((await project.cli("status", "--timeout", "0s")).status, 2);

    await world.seed.recover(project.id("c"));
    world.seed.sicken(project.id("c"));
    await world.seed.settled();
    await assert.rejects(project.up(), /garden-time\/c: it is failing.*EveryNodeReady is False/);
    assert.deepEqual(await project.rolled(), ["c"]);

    await world.seed.recover(project.id("c"));
    world.seed.stall(project.id("p"));
    await project.up();
    const waiting = project.cli("status", "--wait", "--timeout", "1m", "-o", "json");
    await world.seed.recover(project.id("p"));
    const { status, json } = await waiting;
    assert.deepEqual([status, json().fleet.rollout.nodes], [0, { done: 4, total: 4 }]);
  });

  it("waits for a confined canary's window without idling, and takes no hibernated shoot for done", async () => {
    const waves = [{ name: "asleep", match: { shoot: "h" } }, canary];
    const project = await approvedBump(world, "later", ["h", "c", "p"], waves, ({ shoots }) => {
      shoots.h.spec.hibernation = { enabled: true };
      shoots.c.spec.maintenance.confineSpecUpdateRollout = true;
    });
    await project.up();
    assert.match(project.log, /wave asleep: the next wave starts, though no node here runs the change/);
    assert.deepEqual(statesOf(await project.plan()), { h: "hibernated", c: "confined", p: "pending" });

    await project.annotate("c", { "gardener.cloud/operation": "maintain" });
    await eventually("the window", async () => (await project.record())[1].outcome === "Succeeded");
    await project.up();
    const after = await project.plan();
    assert.deepEqual([statesOf(after), after.work.pending], [{ h: "hibernated", c: "done", p: "done" }, undefined]);
  });

  it("is mended by the next run after a stop before each of its writes", async () => {
    const project = await approvedBump(
      world,
      "stop",
      ["c", "p1", "p2"],
      [canary, { name: "production", maxShoots: 1 }],
    );
    const stoppedAt = new Set();
    for (let isOver = false; !isOver; ) {
      const stop = new AbortController();
      const onProgress = (message) => {
        if (/waiting|^Rollout|^applied/.test(message) || stoppedAt.has(message)) return;
        stoppedAt.add(message);
        stop.abort();
      };
      isOver = await project.apply(await project.plan(), { signal: stop.signal, onProgress }).then(
        () => true,
        (error) => assert.equal(error.name, "Cancelled", error.message),
      );
    }
    assert.ok(stoppedAt.has("wave production: starting garden-stop/p2"), [...stoppedAt].join("\n"));
    await assertOneByOne(project, ["c", "p1", "p2"]);
  });

  it("keeps the bound between two runs at once, also where they would start different shoots", async () => {
    const names = ["p1", "p2", "p3", "p4"];
    const one = await approvedBump(world, "two", names, [{ name: "all", maxShoots: 1 }]);
    const other = Object.assign(new Project(world, "two", names), { fleet: one.fleet, rolls: one.rolls });
    other.bump("p2", "p3", "p4");
    const plans = [await one.plan(), await other.plan()];
    const results = await Promise.allSettled([one.apply(plans[0]), other.apply(plans[1])]);
    const errors = results.flatMap(({ reason }) => reason?.message ?? []);
    assert.ok(errors.length < 2, errors.join("\n"));
    for (const message of errors) assert.match(message, /a later run of this stack is applying it/);
    await one.up();
    assert.deepEqual((await one.rolled()).sort(), names);
    assert.equal(peakOf(await one.record()).shoots, 1);
  });
}
