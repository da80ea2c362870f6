import assert from "node:assert/strict";
import { readinessOf } from "../../features/nodes/plan/readiness";
import { timestampText } from "../../features/nodes/plan/timestamps";

const written = "2026-01-15T10:00:00.900Z";

function config({ annotations = {}, status = {}, operation = {} } = {}) {
  const lastOperation = { type: "Reconcile", state: "Succeeded", lastUpdateTime: "2026-01-15T10:00:00Z", ...operation };
  return {
    metadata: { name: "a", generation: 2, annotations: { "gardener.cloud/timestamp": written, ...annotations } },
    spec: { type: "gardenlinux" },
    status: { observedGeneration: 2, lastOperation, ...status },
  };
}

describe("the readiness of a config", () => {
  const cases = [
    ["success in the second of the write", {}, "ready"],
    ["success after a restore", { operation: { type: "Restore" } }, "ready"],
    ["success a second before the write", { operation: { lastUpdateTime: "2026-01-15T09:59:59Z" } }, "pending"],
    ["success for an older generation", { status: { observedGeneration: 1 } }, "pending"],
    ["success while the request still stands", { annotations: { "gardener.cloud/operation": "reconcile" } }, "pending"],
    ["no operation yet", { status: { lastOperation: undefined } }, "pending"],
    ["an operation under way", { operation: { state: "Processing" } }, "pending"],
    ["a migration's success", { operation: { type: "Migrate" } }, "pending"],
    ["an error beside a success", { status: { lastError: { description: "x" } } }, "error"],
    [
      "someone else's timestamp",
      { annotations: { "gardener.cloud/timestamp": "2026-01-15T10:00:00Z" } },
      "overwritten",
    ],
  ];
  for (const [title, change, state] of cases) {
    it(`is ${state} with ${title}`, () => assert.equal(readinessOf(config(change), written).state, state));
  }

  for (const [timestamp, state] of [
    [undefined, "ready"],
    ["yesterday 1", "pending"],
    ["2026-01-15 10:00:00.123456789 +0000 UTC", "ready"],
    ["2026-01-15 10:00:01 +0000 UTC", "pending"],
  ]) {
    it(`is ${state} with the timestamp ${timestamp}`, () => {
      assert.equal(readinessOf(config({ annotations: { "gardener.cloud/timestamp": timestamp } })).state, state);
    });
  }

  it("writes Go's default time format without trailing zeros", () => {
    assert.equal(timestampText(new Date("2025-03-04T05:06:10Z"), "go"), "2025-03-04 05:06:10 +0000 UTC");
    assert.equal(timestampText(new Date("2025-03-04T05:06:00.250Z"), "go"), "2025-03-04 05:06:00.25 +0000 UTC");
  });
});
