import assert from "node:assert/strict";
import fc from "fast-check";
import { planNetwork } from "../../features/networks/plan/plan-network";
import { dual, release, single } from "./fixtures";
import { SimulatedCluster } from "./simulated-cluster";

const role = fc.constantFrom("master", "node");
const target = fc
  .tuple(fc.constantFrom(single, dual), fc.constantFrom("1.0.0", "2.0.0", "3.0.0"))
  .map(([networks, version]) => ({ ...networks, release: release(version) }));

// The planner has no memory, so any pause between two of its turns is a killed run.
const event = fc.oneof(
  { weight: 8, arbitrary: fc.constant({ is: "turn" }) },
  { weight: 14, arbitrary: fc.record({ is: fc.constant("pod"), role }) },
  { weight: 8, arbitrary: fc.record({ is: fc.constant("status"), role }) },
  { weight: 1, arbitrary: fc.record({ is: fc.constant("stick"), role, stuck: fc.boolean() }) },
  { weight: 1, arbitrary: fc.constant({ is: "turn after a long wait" }) },
  { weight: 1, arbitrary: fc.record({ is: fc.constant("edit"), target }) },
);

const start = fc.record({
  masterKind: fc.constantFrom("DaemonSet", "Deployment"),
  masters: fc.integer({ min: 1, max: 3 }),
  nodes: fc.integer({ min: 0, max: 5 }),
  dualStack: fc.boolean(),
  annotated: fc.boolean(),
});

function simulate({ dualStack, annotated, ...size }, first, events, seen) {
  const mode = dualStack ? "dual" : "single";
  const cluster = new SimulatedCluster({ ...size, networks: dualStack ? dual : single, mode: annotated ? mode : "" });
  const stuck = { master: false, node: false };
  let wanted = first;
  const turn = (stalled) => {
    const plan = planNetwork(wanted, cluster.read(), stalled);
    if (plan.write) cluster.apply(plan.write, stalled);
    if (plan.write) seen.add(`${plan.write.to} ${plan.move.change}`);
    return plan;
  };
  for (const each of events) {
    if (each.is === "turn") turn(false);
    else if (each.is === "pod") cluster.advance(each.role, stuck[each.role]);
    else if (each.is === "status") cluster[each.role].report();
    else if (each.is === "stick") stuck[each.role] = each.stuck;
    else if (each.is === "edit") wanted = each.target;
    else {
      cluster.node.report();
      turn(stuck.node && cluster.node.pods.some(({ ready }) => !ready));
    }
  }
  for (let round = 0; round < 100; round++) {
    for (const name of ["master", "node"]) {
      cluster.advance(name, false);
      cluster[name].report();
    }
    const { move, write } = turn(false);
    if (move.do === "nothing" && !write && cluster.isAtRest()) return cluster.assertAt(wanted);
  }
  assert.fail("the target was not reached once nothing was stuck");
}

describe("slow, stuck and interrupted rollouts, with the target edited on the way", () => {
  it("never put nodes ahead of masters, never overlap a conversion and an upgrade, and end at the target", () => {
    const seen = new Set();
    const events = fc.array(event, { maxLength: 160, size: "max" });
    fc.assert(
      fc.property(start, target, events, (...run) => simulate(...run, seen)),
      { seed: 7, numRuns: Number(process.env.SIMULATION_RUNS ?? 200) },
    );
    for (const write of [
      "config conversion",
      "master conversion",
      "node conversion",
      "master release",
      "node release",
    ]) {
      assert.ok(seen.has(write), `no run came to ${write}`);
    }
  });
});
