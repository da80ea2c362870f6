import assert from "node:assert/strict";
import { planNetwork } from "../../features/networks/plan/plan-network";
import { rolloutOf } from "../../features/shared/plan/rollout";
import { workloadSchema } from "../../objects/workload";
import { daemonSet, dual, live, release, single } from "./fixtures";

const done = [3, 3, 3, 0, 2, 2];
const rolling = [6, 5, 5, 1, 2, 2];
const actions = ({ master, node }) => `${master}/${node}`;
const S = (status = [], more = {}) => ({ mode: "single", status, ...more });
const D = (status = [], more = {}) => ({ mode: "dual", status, ...more });
const at = (version, status = [], hung = false) => S(status, { version, hung });
const ours = (mark) => ({ more: { "shootwright/rollout": mark } });

/** Upstream lets a workload through, or does not. One that has nothing to change is `none` here either way. */
function assertAgrees(plan, upstream) {
  const [master, node] = upstream.split("/");
  for (const [action, allowed] of [
    [plan.master, master],
    [plan.node, node],
  ]) {
    assert.notEqual(action, allowed === "U" ? "hold" : "update");
  }
}

describe("the cases of cluster-network-operator's tests", () => {
  // Name, master, node, the ConfigMap, wanted, upstream's answer, ours.
  for (const [name, master, node, config, wanted, upstream, expected] of [
    ["no annotations", {}, {}, single, single, "U/U", "update/update"],
    ["no change", S([3, 3, 3, 0, 1, 2]), S(), single, single, "U/U", "none/none"],
    ["a conversion begins", S(), S(), single, dual, "U/hold", "update/hold"],
    ["masters done", D([3, 3, 3, 0, 1, 2]), S(), dual, dual, "U/U", "none/update"],
    ["masters rolling", D([3, 3, 2, 1, 1, 2]), S(), dual, dual, "U/hold", "none/hold"],
    ["nodes ahead", S(done), D(), dual, dual, "U/hold", "update/none"],
    ["nodes ahead of the ConfigMap too", S(done), D(), single, dual, "U/hold", "update/hold"],
  ]) {
    it(`IP family: ${name}`, () => {
      const plan = planNetwork(wanted, live(master, node, config));
      assert.equal(actions(plan), expected);
      assertAgrees(plan, upstream);
    });
  }

  const old = at("1.9.9");
  for (const [name, master, node, version, upstream, expected] of [
    ["steady", at("2.0.0"), at("2.0.0"), "2.0.0", "U/U", "none/none"],
    ["an upgrade begins", old, old, "2.0.0", "hold/U", "hold/update"],
    ["nodes not observed", old, at("2.0.0", [6, 6, 6, 0, 2, 1]), "2.0.0", "hold/U", "hold/none"],
    ["nodes rolling", old, at("2.0.0", rolling), "2.0.0", "hold/U", "hold/none"],
    ["nodes hung early", old, at("2.0.0", [6, 4, 5, 1, 2, 2], true), "2.0.0", "hold/U", "hold/none"],
    ["nodes hung late", old, at("2.0.0", rolling, true), "2.0.0", "U/U", "update/none"],
    ["nodes done", old, at("2.0.0", [6, 6, 6, 0, 2, 2]), "2.0.0", "U/U", "update/none"],
    ["no nodes", old, at("2.0.0", [0, 0, 0, 0, 2, 2]), "2.0.0", "U/U", "update/none"],
    ["a downgrade begins", old, old, "1.8.9", "U/hold", "update/hold"],
    ["masters not observed", at("1.8.9", [6, 6, 6, 0, 2, 1]), old, "1.8.9", "U/hold", "none/hold"],
    ["masters rolling", at("1.8.9", [6, 0, 5, 1, 2, 2]), old, "1.8.9", "U/hold", "none/hold"],
    ["masters hung early", at("1.8.9", [3, 1, 2, 1, 2, 2], true), old, "1.8.9", "U/hold", "none/hold"],
    ["masters hung late", at("1.8.9", [3, 3, 2, 1, 2, 2], true), old, "1.8.9", "U/hold", "none/hold"],
  ]) {
    it(`version: ${name}`, () => {
      const plan = planNetwork({ ...single, release: release(version) }, live(master, node));
      assert.equal(actions(plan), expected);
      assertAgrees(plan, upstream);
    });

    // Upstream's own objects are like this.
    it(`version: ${name}, without a mode annotation`, () => {
      const bare = live({ ...master, mode: "" }, { ...node, mode: "" });
      const plan = planNetwork({ ...single, release: release(version) }, bare);
      assert.equal(actions(plan), upstream.replaceAll("U", "update"));
    });
  }

  it("a conversion takes precedence over an upgrade", () => {
    const plan = planNetwork({ ...dual, release: release("2.0.0") }, live(old, old));
    assert.deepEqual([actions(plan), plan.move.change], ["update/hold", "conversion"]);
  });

  for (const [status, progressing] of [
    [[0, 0, 0, 0, 1, 1], false],
    [[3, 3, 3, 0, 1, 1], false],
    [[3, 3, 0, 0, 1, 1], true],
    [[3, 3, 2, 1, 1, 1], true],
    [[3, 2, 3, 0, 1, 1], true],
    [[3, 3, 3, 0, 2, 1], true],
  ]) {
    it(`a DaemonSet at ${status} is ${progressing ? "progressing" : "done"}`, () => {
      assert.equal(rolloutOf(workloadSchema.parse(daemonSet("any", { status }))).progressing, progressing);
    });
  }
});

describe("the version table, towards 2.0.0", () => {
  for (const [master, node, expected, warning] of [
    ["2.0.0", "1.0.0", "none/update", "inconsistent"],
    ["3.0.0", "1.0.0", "update/update", "inconsistent"],
    ["3.0.0", "2.0.0", "update/none", "inconsistent"],
    ["1.0.0", "3.0.0", "update/update", "inconsistent"],
    ["2.0.0", "3.0.0", "none/update"],
    ["2.0.0-0.ci-2021-01-10-200841", "2.0.0-0.ci-2021-01-10-200841", "hold/update"],
    ["10.0.0", "10.0.0", "update/hold"],
    ["latest", "1.0.0", "update/update", "unknown"],
    ["", "", "update/update", "unknown"],
  ]) {
    it(`masters at "${master}", nodes at "${node}"`, () => {
      const plan = planNetwork({ ...single, release: release("2.0.0") }, live(at(master, done), at(node, done)));
      assert.equal(actions(plan), expected);
      assert.equal(plan.problems.map(({ code }) => code).join(), warning ? `ovn-versions-${warning}` : "");
    });
  }

  for (const [status, expected] of [
    [[100, 90, 99, 1, 2, 2], "update"],
    [[100, 89, 99, 1, 2, 2], "hold"],
    [[19, 17, 18, 1, 2, 2], "hold"],
    [[6, 6, 0, 6, 2, 2], "hold"],
    [[6, 6, 6, 0, 3, 2], "hold"],
  ]) {
    it(`nodes stalled at ${status}: masters ${expected}`, () => {
      const plan = planNetwork({ ...single, release: release("2.0.0") }, live(at("1.0.0"), at("2.0.0", status)), true);
      assert.equal(plan.master, expected);
    });
  }
});

describe("conversions and upgrades exclude each other", () => {
  const [v1, v2] = [{ version: "1.0.0" }, { version: "2.0.0" }];
  const hung = { hung: true };
  const both = { ...dual, release: release("2.0.0") };
  // Name, master, node, the ConfigMap, wanted, the actions, the change that is written next.
  for (const [name, master, node, config, wanted, expected, change] of [
    ["nodes convert at the live version", D(done, v1), S(done, v1), dual, both, "hold/update", "conversion"],
    ["an upgrade waits for converting nodes", D(done, v1), D(rolling, v1), dual, both, "hold/hold"],
    ["also if they hang", D(done, v1), D(rolling, { ...v1, ...hung }), dual, both, "hold/hold"],
    ["then it begins", D(done, v1), D(done, v1), dual, both, "hold/update", "release"],
    ["a conversion waits for upgrading nodes", S(done, v1), S(rolling, v2), single, both, "hold/hold"],
    ["the upgrade goes on", S(done, v1), S(done, v2), single, both, "update/hold", "release"],
    ["a conversion waits for upgrading masters", S(rolling, v2), S(done, v2), single, both, "hold/hold"],
    ["and for hung nodes", S(done, v2), S(rolling, { ...v2, ...hung }), single, both, "hold/hold"],
    ["and for someone else's upgrade", S(done, v1), S(done, v2), single, dual, "hold/hold"],
    [
      "the operator's overlap ends with the conversion",
      D(done, v2),
      S(done, v1),
      dual,
      both,
      "none/update",
      "conversion",
    ],
    ["hung masters hold the nodes", D([3, 3, 2, 1, 2, 2], hung), S(done), dual, dual, "none/hold"],
    ["so do masters without a pod", D([0, 0, 0, 0, 2, 2]), S(done), dual, dual, "none/hold"],
    ["a missing annotation is read from the ConfigMap", {}, {}, single, dual, "update/hold", "conversion"],
    ["on the way back too", {}, {}, dual, single, "update/hold", "conversion"],
    ["masters catch up with rolling nodes at once", S(done), D(rolling), dual, dual, "update/none", "conversion"],
    ["stuck masters can be turned back", D(rolling), S(done), dual, single, "update/hold", "conversion"],
    ["rolling nodes cannot", D(done, ours("conversion")), D(rolling, ours("conversion")), dual, single, "hold/hold"],
    [
      "hung nodes can",
      D(done, ours("conversion")),
      D([6, 1, 5, 1, 2, 2], { ...ours("conversion"), ...hung }),
      dual,
      single,
      "update/hold",
      "conversion",
    ],
    [
      "a conversion waits for someone else's upgrade, though the last rollout of ours was a conversion",
      S(rolling, { ...v2, ...ours("conversion 1.0.0") }),
      S(done, { ...v2, ...ours("conversion 1.0.0") }),
      single,
      dual,
      "hold/hold",
    ],
    [
      "an upgrade waits for someone else's conversion, though the last rollout of ours was a release",
      D(done, { ...v1, ...ours("release single-stack") }),
      D(rolling, { ...v1, ...ours("release single-stack") }),
      dual,
      both,
      "hold/hold",
    ],
    [
      "a release of ours that is stuck on the masters can be taken back",
      D(rolling, { ...v2, ...ours("release dual-stack") }),
      D(done, { ...v2, ...ours("release dual-stack") }),
      dual,
      { ...dual, release: release("1.0.0") },
      "update/hold",
      "release",
    ],
    [
      "a broken release can be overtaken",
      D(done, v1),
      D(rolling, { version: "1.5.0" }),
      dual,
      both,
      "hold/update",
      "release",
    ],
  ]) {
    it(name, () => {
      const plan = planNetwork(wanted, live(master, node, config));
      assert.deepEqual([actions(plan), plan.move.change], [expected, change]);
    });
  }
});

describe("a Deployment", () => {
  for (const [name, status, progressing] of [
    ["is done", { replicas: 2, updatedReplicas: 2, availableReplicas: 2 }, false],
    ["has old pods that are ready", { replicas: 3, updatedReplicas: 2, availableReplicas: 3 }, true],
    ["has a pod that is not ready", { replicas: 2, updatedReplicas: 2, availableReplicas: 1 }, true],
    ["has no pods yet", {}, true],
    ["has a terminating pod", { replicas: 2, updatedReplicas: 2, availableReplicas: 2, terminatingReplicas: 1 }, true],
  ]) {
    it(name, () => {
      const object = { kind: "Deployment", metadata: { name: "any" }, spec: { replicas: 2 }, status };
      assert.equal(rolloutOf(workloadSchema.parse(object)).progressing, progressing);
    });
  }
});
