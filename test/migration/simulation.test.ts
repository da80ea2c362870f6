import assert from "node:assert/strict";
import { ModelWorld, seeded } from "./model-world";

const seeds = (count) => Array.from({ length: count }, (_, seed) => seed + 1);
const worldOf = (seed, options = {}) => new ModelWorld(seeded(seed), { sameCluster: seed % 2 === 0, ...options });

function assertLegacyRuns(world, seed) {
  world.meddling = false;
  assert.equal(world.run("rollback").kind, "done", `seed ${seed}`);
  for (let count = 0; count < 30; count++) world.passTime();
  for (const { name, replicas, adopted, fenced } of Object.values(world.legacy)) {
    assert.deepEqual(
      { replicas, adopted, fenced },
      { replicas: 1, adopted: false, fenced: false },
      `${name}, seed ${seed}`,
    );
  }
  assert.ok(!world.newEtcd?.pods, `seed ${seed}`);
}

// The model itself asserts that two ETCDs never run, that no write is lost, and that nothing adopted is stopped.
describe("the cut-over and the rollback, in a model world", () => {
  it("reaches the Garden though Jobs fail, and then leaves the operator's Deployments alone", () => {
    for (const seed of seeds(40)) {
      const world = worldOf(seed, { flakyJobs: true });
      assert.equal(world.run("cutOver").kind, "done", `seed ${seed}`);
      for (let count = 0; count < 20; count++) assert.equal(world.step("cutOver").kind, "done");
    }
  });

  it("can be killed after any step, and rolled back from there", () => {
    for (const seed of seeds(2)) {
      for (let steps = 0, afterGarden = 0; afterGarden < 25; steps++) {
        const world = worldOf(seed);
        for (let count = 0; count < steps; count++) world.step("cutOver");
        if (world.garden) afterGarden++;
        assertLegacyRuns(world, seed);
      }
    }
  });

  it("goes forward no more once a rollback has begun, wherever that was killed", () => {
    for (const steps of seeds(40)) {
      const world = worldOf(2);
      world.run("cutOver");
      world.run("rollback", steps);
      assert.equal(world.step("cutOver").kind, "refuse");
      assertLegacyRuns(world, steps);
    }
  });

  it("loses no write when a pipeline keeps restoring the replicas: it gets through, or asks for a rollback", () => {
    const outcomes = seeds(120).map((seed) => {
      const world = worldOf(seed);
      world.meddling = true;
      const { kind, why } = world.run("cutOver");
      if (kind === "refuse") assert.match(why, /may thus lack data/);
      for (let count = 0; count < 10; count++) world.step("cutOver");
      assertLegacyRuns(world, seed);
      return kind;
    });
    assert.deepEqual(new Set(outcomes), new Set(["done", "refuse"]));
  });

  it("would let two ETCDs run without the fence, which shows that the model can tell", () => {
    assert.throws(() => {
      for (const seed of seeds(50)) {
        const world = worldOf(seed, { fenceHolds: false });
        world.run("cutOver");
        world.meddling = true;
        for (let count = 0; count < 200; count++) world.passTime();
      }
    }, /two ETCDs run at once/);
  });
});
