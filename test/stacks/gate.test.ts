import assert from "node:assert/strict";
import { consentTo } from "../../features/shared/plan/consent";
import { checkLandscapeApprovals, passageThroughGate } from "../../planner/gate";

const consent = consentTo("hand-back", "a/b", "why", ["1"]);
const fine = { findings: [], work: {} };
const broken = { findings: [{ severity: "error" }], work: undefined };
const urgent = { ...fine, urgent: true };
const asking = { ...fine, consents: [consent] };

function pass(sections, preview, approved = []) {
  const consents = Object.values(sections).flatMap((section) => section.consents ?? []);
  const { declare, fail } = passageThroughGate(
    Object.entries(sections),
    checkLandscapeApprovals([], consents, approved),
    preview,
  );
  return `${declare.join(" ")}${fail ? "!" : ""}`;
}

describe("the gate, where ! is a run that fails at its end", () => {
  for (const [title, sections, inPreview, inUpdate] of [
    ["nothing amiss", { a: fine, b: urgent }, "a b", "a b"],
    ["an error", { a: fine, b: broken }, "!", "!"],
    ["a missing approval", { a: fine, b: asking }, "a b", "!"],
    ["an error beside urgent work", { a: fine, b: broken, c: urgent }, "a c", "c!"],
    ["a missing approval beside urgent work", { b: asking, c: urgent }, "b c", "c!"],
    ["urgent work that lacks its own approval", { c: { ...asking, urgent: true } }, "c", "!"],
  ]) {
    it(`declares "${inPreview}" in a preview and "${inUpdate}" in an update with ${title}`, () => {
      assert.deepEqual([pass(sections, true), pass(sections, false)], [inPreview, inUpdate]);
    });
  }

  it("lets an approval cover only its own facts, and reports it used up when they change", () => {
    assert.equal(pass({ b: asking }, false, [consent.id]), "b");
    const later = checkLandscapeApprovals([], [consentTo("hand-back", "a/b", "why", ["2"])], [consent.id]);
    assert.deepEqual([later.usedUp, later.openConsents.length], [[consent.id], 1]);
  });
});
