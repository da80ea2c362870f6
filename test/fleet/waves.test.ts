import assert from "node:assert/strict";
import fc from "fast-check";
import { nextStep } from "../../features/fleet/plan/waves";

const HOUR = 3_600_000;
const now = Date.parse("2027-01-04T12:00:00Z");
const written = new Date(now - HOUR).toISOString();

const queued = (shoot, wave, nodes = 4, more = {}) => ({ shoot, wave, queued: { nodes, ...more } });
const stored = (shoot, wave, state, more = {}, nodes = 4) => ({
  shoot,
  wave,
  stored: { nodes, generation: 2, written, now: { state, why: "", ...more } },
});
const done = (shoot, wave, ago = HOUR) => stored(shoot, wave, "done", { healthySince: now - ago });
const corrected = (member, nodes = 4) => ({ ...member, queued: { nodes } });

const start = (wave, ...shoots) => ({ next: "start", wave, shoots });
const halt = (wave, ...shoots) => ({ next: "halt", wave, shoots });
const wait = (wave, why, until?) => ({ next: "wait", wave, why, ...(until && { until }) });
const finish = { next: "finish" };

describe("the next step of a rollout", () => {
  const cases = {
    "finishes with nothing to do": [{}, [], finish],
    "starts the first wave that has a change": [{}, [queued("b", 1), queued("c", 2)], start(1, "b")],
    "starts all of a wave without bounds": [{}, [queued("b", 0), queued("a", 0), queued("c", 1)], start(0, "a", "b")],
    "keeps to maxShoots": [{ maxShoots: 2 }, [queued("a", 0), queued("b", 0), queued("c", 0)], start(0, "a", "b")],
    "counts those that roll": [
      { maxShoots: 2 },
      [stored("a", 0, "rolling"), queued("b", 0), queued("c", 0)],
      start(0, "b"),
    ],
    "fills maxNodes exactly": [
      { maxNodes: 8 },
      [queued("a", 0), queued("b", 0), queued("c", 0, 1)],
      start(0, "a", "b"),
    ],
    "lets a shoot above maxNodes go alone": [{ maxNodes: 8 }, [queued("a", 0, 9), queued("b", 0, 1)], start(0, "a")],
    "lets no small shoot overtake a large one": [
      { maxNodes: 8 },
      [stored("a", 0, "rolling"), queued("b", 0, 9), queued("c", 0, 1)],
      wait(0, "rolling"),
    ],
    "waits for the wave before": [{}, [stored("a", 0, "rolling"), queued("b", 1)], wait(0, "rolling")],
    "soaks from the last shoot that got healthy": [
      { soak: "2h" },
      [done("a", 0, 3 * HOUR), done("b", 0), queued("c", 1)],
      wait(0, "soak", now + HOUR),
    ],
    "goes on when the soak is over": [{ soak: "1h" }, [done("a", 0), queued("c", 1)], start(1, "c")],
    "soaks for nobody": [{ soak: "2h" }, [done("a", 0)], finish],
    "does not soak within a wave": [{ soak: "2h", maxShoots: 1 }, [done("a", 0), queued("b", 0)], start(0, "b")],
    "halts its own wave at a failure": [{}, [stored("a", 0, "failed"), queued("b", 0)], halt(0, "a")],
    "halts at a failure of the last shoot": [{}, [done("a", 0), stored("b", 1, "failed")], halt(1, "b")],
    "starts nothing beside a shoot that is failing": [
      {},
      [stored("a", 0, "failing"), queued("b", 0)],
      wait(0, "rolling"),
    ],
    "lets only the correction through": [
      { maxShoots: 2 },
      [corrected(stored("b", 0, "failed")), queued("a", 0)],
      start(0, "b"),
    ],
    "corrects one of two failed shoots, within the bound": [
      { maxShoots: 1 },
      [corrected(stored("a", 0, "failed")), corrected(stored("b", 0, "failed"))],
      start(0, "a"),
    ],
    "lets a stuck roll be reverted in the place that it has": [
      { maxShoots: 1 },
      [corrected(stored("b", 0, "rolling")), queued("a", 0)],
      start(0, "b"),
    ],
    "holds a correction that needs more nodes than are free": [
      { maxNodes: 8 },
      [stored("a", 0, "rolling"), corrected(stored("b", 0, "rolling"), 5)],
      wait(0, "rolling"),
    ],
    "does not let a failure halt an earlier wave": [{}, [queued("a", 0), stored("b", 1, "failed")], start(0, "a")],
    "tries a correction on the canary first": [
      {},
      [queued("a", 0), corrected(stored("b", 1, "failed"))],
      start(0, "a"),
    ],
    "passes over a shoot that may not be written": [
      {},
      [queued("a", 0, 4, { blocked: true }), queued("b", 0)],
      start(0, "b"),
    ],
    "keeps the next wave behind that shoot": [{}, [queued("a", 0, 4, { blocked: true }), queued("b", 1)], halt(0, "a")],
    "waits for a confined canary's window": [
      {},
      [stored("a", 0, "confined", { comes: true }), queued("b", 1)],
      wait(0, "deferred", now + 29 * HOUR),
    ],
    "does without it once another canary is done": [
      {},
      [stored("a", 0, "confined", { comes: true }), done("c", 0), queued("b", 1)],
      start(1, "b"),
    ],
    "does without it when the patience is over": [
      { patience: "1h" },
      [stored("a", 0, "confined", { comes: true }), queued("b", 1)],
      start(1, "b"),
    ],
    "keeps a confined shoot's place in the bounds": [
      { maxShoots: 1 },
      [stored("a", 0, "confined", { comes: true }), queued("b", 0)],
      wait(0, "deferred", now + 29 * HOUR),
    ],
    "puts confined shoots last": [
      { maxShoots: 1 },
      [queued("a", 0, 4, { inWindow: true }), queued("b", 0)],
      start(0, "b"),
    ],
    "waits for a canary that will wake up": [
      {},
      [stored("a", 0, "hibernated", { comes: true }), queued("b", 1)],
      wait(0, "deferred", now + 29 * HOUR),
    ],
    "does not wait for one that will not": [
      {},
      [stored("a", 0, "hibernated", { comes: false }), queued("b", 1)],
      start(1, "b"),
    ],
    "gives a hibernated shoot no place in the bounds": [
      { maxShoots: 1 },
      [stored("a", 0, "hibernated", { comes: true }), queued("b", 0)],
      start(0, "b"),
    ],
  };
  for (const [name, [first, members, expected]] of Object.entries(cases)) {
    it(name, () =>
      assert.deepEqual(nextStep([{ name: "canary", ...first }, { name: "second" }], members, now), expected),
    );
  }
});

describe("a rollout in any order of events", () => {
  const bound = (max) => fc.option(fc.integer({ min: 1, max }), { nil: undefined });
  const waves = fc.array(fc.record({ maxShoots: bound(3), maxNodes: bound(20), soakHours: fc.nat(2) }), {
    maxLength: 3,
  });
  const shoots = fc.array(
    fc.record({ wave: fc.nat(3), nodes: fc.nat(25), fate: fc.constantFrom("good", "good", "fails", "confined") }),
    { maxLength: 12 },
  );

  it("keeps the bounds and the order of the waves, and ends once each failure is corrected", () => {
    const property = fc.property(waves, shoots, fc.infiniteStream(fc.nat()), (drawn, fleet, dice) => {
      const listed = drawn.map((wave, index) => ({
        ...wave,
        name: `w${index}`,
        soak: `${wave.soakHours}h`,
        patience: "9999h",
      }));
      const world = fleet.map((it, index) => ({
        ...it,
        shoot: `s${index}`,
        wave: Math.min(it.wave, listed.length),
        queued: true,
      }));
      let time = now;
      const memberOf = ({ shoot, wave, nodes, queued, state, healthySince }) => ({
        shoot,
        wave,
        queued: queued ? { nodes } : undefined,
        stored: state && { nodes, generation: 2, written, now: { state, healthySince, comes: state === "confined" } },
      });
      const pickOf = (some) => some[dice.next().value % some.length];
      const write = (shoot) => {
        for (const earlier of world.filter(({ wave }) => wave < shoot.wave)) {
          const hasProof = world.some(({ wave, state }) => wave === earlier.wave && state === "done");
          if (earlier.state === "confined" && hasProof) continue;
          assert.deepEqual([earlier.queued, earlier.state], [false, "done"]);
          assert.ok(time >= earlier.healthySince + listed[earlier.wave].soakHours * HOUR, "the soak was cut short");
        }
        assert.ok(
          shoot.state === "failed" || !world.some(({ wave, state }) => wave === shoot.wave && state === "failed"),
        );
        Object.assign(shoot, { queued: false, state: shoot.fate === "confined" ? "confined" : "rolling" });
      };
      const advance = (shoot) => {
        if (shoot.state === "confined") shoot.state = "rolling";
        else Object.assign(shoot, { state: shoot.fate === "fails" ? "failed" : "done", healthySince: time });
      };
      for (let round = 0; ; round++) {
        assert.ok(round < 500, "the rollout does not end");
        const step = nextStep(listed, world.map(memberOf), time);
        if (step.next === "finish") break;
        const named = (name) => world.find(({ shoot }) => shoot === name);
        // A run may be killed after any of its writes.
        if (step.next === "start") write(named(pickOf(step.shoots)));
        if (step.next === "halt") Object.assign(named(pickOf(step.shoots)), { queued: true, fate: "good" });
        const busy = world.filter(({ state }) => state === "rolling" || state === "confined");
        for (const [index, { maxShoots = Infinity, maxNodes = Infinity }] of listed.entries()) {
          const own = busy.filter(({ wave }) => wave === index);
          assert.ok(own.length <= maxShoots);
          assert.ok(own.length === 1 || own.reduce((sum, { nodes }) => sum + nodes, 0) <= maxNodes);
        }
        if (busy.length > 0 && dice.next().value % 2 === 0) advance(pickOf(busy));
        time += HOUR / 2;
      }
      assert.deepEqual(
        world.filter(({ queued, state }) => queued || !["done", "confined"].includes(state)),
        [],
      );
    });
    fc.assert(property, { seed: 20, numRuns: 300 });
  });
});
