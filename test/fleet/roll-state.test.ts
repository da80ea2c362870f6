import assert from "node:assert/strict";
import { rollState } from "../../features/fleet/plan/roll-state";

const now = Date.parse("2027-01-04T12:00:00Z");
const at = (time) => `2027-01-04T${time}Z`;
const condition = (status, more = {}) => [
  { type: "EveryNodeReady", status, lastTransitionTime: at("10:00:00"), ...more },
];
const operation = (state) => ({ state, description: `is ${state}`, lastUpdateTime: at("11:00:00") });
const asleep = (schedules = []) => ({
  spec: { hibernation: { enabled: true, schedules } },
  status: { hibernated: true },
});

/** A Shoot that has reconciled generation 5 and is healthy, but for what is given. */
function stateOf({ metadata = {}, spec = {}, status = {}, roll = {} }) {
  const settled = { observedGeneration: 5, lastOperation: operation("Succeeded"), conditions: condition("True") };
  const shoot = { metadata: { name: "a", generation: 5, ...metadata }, spec, status: { ...settled, ...status } };
  return rollState(shoot, { nodes: 4, generation: 5, written: at("09:00:00"), ...roll }, now);
}

describe("where a stored change stands", () => {
  const noted = { healthySince: at("10:30:00.000") };
  const quota = [{ description: "out of quota" }];
  const cases = {
    "is done from the end of the second of its reconcile": [{}, "done", Date.parse(at("11:00:01"))],
    "is not done by the success of the generation before": [{ status: { observedGeneration: 4 } }, "rolling"],
    "is not done when gardenlet has only begun": [{ status: { lastOperation: operation("Processing") } }, "rolling"],
    "is not done before its conditions are": [{ status: { conditions: condition("Progressing") } }, "rolling"],
    "is failing by a false condition": [
      { status: { conditions: condition("False", { message: "no node" }) } },
      "failing",
      "EveryNodeReady is False: no node",
    ],
    "is failing while gardenlet retries": [{ status: { lastOperation: operation("Error") } }, "failing", "is Error"],
    "is failing during the retry too": [
      { status: { lastOperation: operation("Processing"), lastErrors: quota } },
      "failing",
      "out of quota",
    ],
    "has failed, in gardenlet's words": [
      { status: { lastOperation: operation("Failed"), lastErrors: quota } },
      "failed",
      "out of quota",
    ],
    "has not failed for good once it is corrected": [
      { metadata: { generation: 6 }, status: { lastOperation: operation("Failed") } },
      "failing",
    ],
    "is confined while both generations agree": [{ roll: { generation: 6, inWindow: true } }, "confined"],
    "is done once its window has passed": [{ roll: { inWindow: true } }, "done"],
    "rolls while a maintenance that it asked for is due": [{ roll: { generation: 6 } }, "rolling"],
    "is not done while it is hibernated": [asleep(), "hibernated"],
    "is not done before a manual in-place update": [
      { status: { inPlaceUpdates: { pendingWorkerUpdates: { manualInPlaceUpdate: ["web"] } } } },
      "manual",
    ],
    "is not awaited where gardenlet is kept away": [
      { metadata: { annotations: { "shoot.gardener.cloud/ignore": "true" } }, status: { observedGeneration: 4 } },
      "ignored",
    ],
    "stays done, and soaks on, through a later reconcile": [
      { roll: noted, status: { lastOperation: operation("Processing") } },
      "done",
      Date.parse(at("10:30:00")),
    ],
    "soaks anew after an illness": [
      { roll: noted, status: { conditions: condition("True", { lastTransitionTime: at("11:40:00") }) } },
      "done",
      Date.parse(at("11:40:01")),
    ],
    "is failing when it falls ill later": [{ roll: noted, status: { conditions: condition("False") } }, "failing"],
    "stays done when it hibernates later": [{ ...asleep(), roll: noted }, "done"],
    "rolls while it is being deleted": [{ metadata: { deletionTimestamp: at("11:00:00") } }, "rolling"],
  };
  for (const [name, [shoot, state, detail]] of Object.entries(cases)) {
    it(name, () => {
      const found = stateOf(shoot);
      assert.equal(found.state, state);
      if (detail) assert.equal(found.why ?? found.healthySince, detail);
    });
  }

  it("expects a hibernated shoot back only if a schedule wakes it", () => {
    const schedules = [[], [{ start: "0 18 * * *" }], [{ start: "0 18 * * *", end: "0 7 * * *" }]];
    assert.deepEqual(
      schedules.map((each) => stateOf(asleep(each)).comes),
      [false, false, true],
    );
  });
});
