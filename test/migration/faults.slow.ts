import assert from "node:assert/strict";
import { failure } from "./in-memory/memory-api";
import { assertServes, secretsWebhook } from "./in-memory/serving";
import { Stack } from "./in-memory/stack";
import { newFolder } from "./in-memory/stages";
import { shoot, World } from "./in-memory/world";
import { seeded } from "./model-world";

// SHOOTWRIGHT_FAULTS=all runs every case, in about ten minutes. A number chooses another sample, and another order of events.
const wanted = process.env.SHOOTWRIGHT_FAULTS;
const seed = Number(wanted) || 1;
const share = wanted === "all" ? 1 : 0.04;

/** Where each starts from, its own goal, and the goals that the next `up` may have. */
const phases = {
  "the cut-over": ["prepare", "cutOver", ["switch", "rollback"]],
  "the switch": ["cutOver", "switch", ["switch", "rollback"]],
  "the rollback before the switch": ["cutOver", "rollback", ["rollback"]],
  "the rollback after the switch": ["switch", "rollback", ["rollback"]],
  "the retirement": ["switch", "retire", ["retire"]],
  "the clearance for a second attempt": ["rollback", "clearance", ["switch", "rollback"]],
  "the second cut-over": ["again", "cutOver", ["switch", "rollback"]],
};

/** A late write is the last of a killed run. It arrives amid the writes of the next run, or after them. */
const faults = [
  "a cancel",
  "a kill",
  "a write that arrives amid the next run",
  "a write that arrives after the next run",
];
const dead = failure(418, "killed");

async function up(stack, goal, options?) {
  const { errors, consents, work } = await stack.plan(goal);
  assert.deepEqual(errors, []);
  stack.approved = consents.map(({ id }) => id);
  if (work.goal === "clearance" && goal !== "clearance") {
    await stack.up("clearance", options);
    await up(stack, goal, options);
  } else await stack.up(goal, options);
}

/** Runs up to the write of this number, and returns that if it is still under way. */
async function interrupt(stack, goal, fault, number) {
  const cancel = new AbortController();
  const writes = [];
  const intercept = (request) => {
    if (writes.push(request) !== number) return writes.length > number && dead;
    if (fault === "a cancel") return cancel.abort();
    if (fault === "a kill") stack.world.answer(request);
    return dead;
  };
  await up(stack, goal, { intercept, signal: cancel.signal }).catch((error) => {
    if (!/killed|cancelled/.test(error.message)) throw error;
  });
  assert.ok(writes.length >= number, "the run had fewer writes");
  if (fault === "a cancel") assert.deepEqual(writes.slice(number), [], "written after the cancel");
  return fault.startsWith("a write") ? writes[number - 1] : undefined;
}

async function play(world, goal, fault, number, next) {
  const stack = new Stack(world);
  const files = [...world.buckets.keys()];
  let late = await interrupt(stack, goal, fault, number);
  const deliver = () => {
    if (late) world.answer(late);
    late = undefined;
  };
  // Clients go on writing for as long as they can.
  if (goal === "cutOver") world.serving("legacy")?.put(shoot("meanwhile"));
  const intercept = () => void (fault.includes("amid") && world.random() < 0.3 && deliver());
  await up(stack, next, { intercept });
  if (fault.startsWith("a write")) {
    deliver();
    world.settle();
    await up(stack, next);
  }
  assert.deepEqual(
    files.filter((file) => !world.buckets.has(file)),
    [],
  );
  assertServes(world, next === "rollback" ? "legacy" : "new");
  if (next === "retire") assert.equal(world.legacy.get("statefulsets", "etcd-main"), undefined);
}

for (const separate of [false, true]) {
  describe(`a fault at a write of a migration ${separate ? "to another" : "within one"} cluster, in memory`, function () {
    this.timeout(1_200_000);
    const reached = {};

    before(async () => {
      const world = new World({ separate, seed });
      world.legacyGarden.put(secretsWebhook);
      for (const goal of ["prepare", "cutOver", "switch"]) {
        await new Stack(world).up(goal);
        reached[goal] = world.fork(seed);
      }
      await up(new Stack(world), "rollback");
      world.edits = newFolder;
      reached.rollback = world.fork(seed);
      await up(new Stack(world), "prepare");
      reached.again = world;
    });

    for (const [phase, [start, goal, nexts]] of Object.entries(phases)) {
      it(`leaves one garden serving all its objects: ${phase}`, async function () {
        let writes = 0;
        await up(new Stack(reached[start].fork(seed)), goal, { intercept: () => void writes++ });
        const random = seeded(seed + writes);
        const cases = Array.from({ length: writes }, (_, index) => index + 1)
          .flatMap((number) => faults.flatMap((fault) => nexts.map((next) => [fault, number, next, random()])))
          .sort((a, b) => a[3] - b[3]);
        const sample = cases.slice(0, Math.ceil(cases.length * share));
        const failures = [];
        for (const [fault, number, next] of sample) {
          await play(reached[start].fork(seed), goal, fault, number, next).catch((error) =>
            failures.push(`${fault} at write ${number}, and then ${next}: ${error.message}`),
          );
        }
        assert.deepEqual(failures, []);
        this.test.title += ` (${writes} writes, ${sample.length} of ${cases.length} cases)`;
      });
    }
  });
}
