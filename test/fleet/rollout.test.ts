import assert from "node:assert/strict";
import { rolloutOf } from "../../features/fleet/plan/rollout";
import { storedOf } from "../forecast/garden-objects";

const MINUTE = 60_000;
const written = Date.parse("2027-01-04T12:00:00Z");
const after = (minutes) => written + minutes * MINUTE;
const iso = (minutes) => new Date(after(minutes)).toISOString();
const waves = [{ name: "canary", match: { shoot: "c" }, soak: "30m" }];
const production = new Map([["garden-dev/p", { action: "update", queued: { wave: 1, nodes: 4 } }]]);

/** It has reconciled, by a clock that is a month behind. */
function canary(roll = {}, conditions = []) {
  const shoot = storedOf("c");
  const mark = { roll: { nodes: 4, generation: 1, written: iso(0), ...roll } };
  shoot.metadata.annotations = { "shootwright/rollout": JSON.stringify(mark) };
  return { ...shoot, status: { ...shoot.status, conditions } };
}

const at = (minutes, marked, writes = production, more = {}) =>
  rolloutOf({ waves, writes, marked, now: after(minutes), ...more });

describe("the soak of a canary", () => {
  it("begins no earlier than its write, or than when it was last seen rolling", () => {
    assert.equal(at(10, [canary()]).step.until, after(30));
    const seen = at(10, [canary()], production, { seenBusy: new Map([["garden-dev/c", after(9)]]) });
    assert.deepEqual([seen.step.until, seen.notes.get("garden-dev/c").healthySince], [after(39), iso(9)]);
  });

  it("outlasts its own rollout, and holds one that follows at once", () => {
    const closed = at(10, [canary({ healthySince: iso(5) })], new Map()).notes.get("garden-dev/c");
    assert.equal(at(11, [canary(closed)], new Map()).notes.size, 0);
    assert.equal(at(20, [canary(closed)]).step.until, after(35));
  });

  it("is the last of it: a later illness holds up the same rollout, but not another", () => {
    const ill = [{ type: "EveryNodeReady", status: "False" }];
    assert.equal(at(60, [canary({ healthySince: iso(5) }, ill)]).step.next, "wait");
    assert.equal(at(60, [canary({ healthySince: iso(5), closed: true }, ill)]).step.next, "start");
  });
});
