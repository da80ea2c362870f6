import assert from "node:assert/strict";
import { basisOf, changedSince, hasRecord } from "../../features/nodes/plan/basis";
import { owned, shoot } from "./fixtures";
import { applied, bundles, cluster, plan } from "./offline-plan";

describe("a shoot whose configs name a stack", () => {
  /** The stacks that wrote its two configs, the second a day after the first. */
  async function writtenBy(...stacks) {
    const here = await applied();
    for (const [index, { metadata }] of here.filter(({ kind }) => kind === "OperatingSystemConfig").entries()) {
      metadata.annotations["gardener.cloud/timestamp"] = `2026-01-0${index + 1}T00:00:00Z`;
      metadata.annotations["shootwright/stack"] = stacks[index];
    }
    return here;
  }
  const asked = async (here, stack, shoots = [owned(["shop"])]) =>
    (await plan({ here }, { shoots }, undefined, stack)).sections.seeds.consents.map(
      ({ id, reason }) => `${id} ${reason}`,
    );

  it("needs an approval to go to another, and none if release 0.1.0 wrote them", async () => {
    const here = await writtenBy("p/a", "p/a");
    assert.deepEqual(await asked(here, "p/a"), []);
    assert.match((await asked(here, "p/b")).join(), /^take-over:garden-dev\/shop@\w+ .* from stack p\/a/);
    assert.notDeepEqual(await asked(here, "p/b"), await asked(here, "p/c"));
    assert.deepEqual(await asked(await writtenBy(), "p/b"), []);
  });

  it("has configs that know each other for the work of one run, and not those of another machine type", async () => {
    const configs = (await applied()).filter(({ kind }) => kind === "OperatingSystemConfig");
    for (const [type, own] of [
      [undefined, true],
      ["m5.xlarge", false],
    ]) {
      const { nodes } = await plan({ here: [cluster(), ...bundles] }, undefined, shoot("shop", type && { type }));
      const { provision, reconcile } = nodes.pools[0];
      const known = configs.flatMap((config) => [provision, reconcile].map(({ record }) => hasRecord(config, record)));
      assert.deepEqual(known, Array(4).fill(own));
    }
  });

  it("belongs to the last writer while a take-over is unfinished", async () => {
    const here = await writtenBy("p/a", "p/b");
    assert.deepEqual([(await asked(here, "p/a")).length, (await asked(here, "p/b")).length], [1, 0]);
  });

  it("is not handed back by another without saying whose it is", async () => {
    const shoots = [{ ...owned(["shop"]), owner: "gardenlet" }];
    assert.match((await asked(await writtenBy("p/a", "p/a"), "p/b", shoots)).join(), /^hand-back:.* from stack p\/a/);
  });

  it("must be listed by that stack alone", async () => {
    const errors = async (here, stack) => (await plan({ here }, { shoots: [owned([])] }, undefined, stack)).errors;
    const [named, unnamed] = [await writtenBy("p/a", "p/a"), await writtenBy()];
    assert.deepEqual(await errors(named, "p/b"), []);
    for (const [here, stack] of [[named, "p/a"], [named], [unnamed, "p/b"]]) {
      assert.deepEqual(await errors(here, stack), ["configs-without-manifest"]);
    }
  });
});

describe("a plan's basis", () => {
  const labels = { "shootwright/owner": "stack" };
  const config = (name, marks = {}, more = {}) => ({
    metadata: { name, uid: name, labels, annotations: { "shootwright/applied": "r", ...marks }, ...more },
  });
  const [a, b] = [config("a"), config("b")];
  const retired = (name) => config(name, { "shootwright/applied": undefined });
  const unmarked = (name) => config(name, {}, { labels: {}, annotations: {} });

  for (const [what, live, changed] of [
    ["the extension has answered", [config("a", {}, { resourceVersion: "9" }), b], undefined],
    ["a stale config was retired", [a, retired("b")], undefined],
    ["a stale config has gone", [a], undefined],
    ["a stranger's config has come", [a, b, unmarked("c")], undefined],
    ["a config of another key has come", [a, b, config("c")], "c"],
    ["another config was rewritten", [a, config("b", { "shootwright/spec-digest": "x" })], "b"],
    ["another config was handed back", [a, unmarked("b")], "b"],
    ["the config has gone", [b], "a"],
    ["the config is going", [config("a", {}, { deletionTimestamp: "now" }), b], "a"],
    ["the config was made anew", [config("a", {}, { uid: "new" }), b], "a"],
    ["the config was retired", [retired("a"), b], "a"],
    ["the config was taken over", [config("a", { "shootwright/stack": "p/b" }), b], "a"],
  ]) {
    it(`${changed ? "forbids" : "allows"} a write after ${what}`, () => {
      assert.equal(changedSince(basisOf([a, b], "p/a"), live, { name: "a" }), changed);
    });
  }
});
