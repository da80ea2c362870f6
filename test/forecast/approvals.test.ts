import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { checkApprovals } from "../../features/forecast/plan/gate";
import { isShut } from "../../planner/gate";
import { reportMarkdown } from "../../planner/report/markdown";
import { approvalLines } from "../../planner/report/text";
import { runCli } from "../cli/run-cli";
import { change, cluster, forecastOf, set, settled, storedShoot } from "./example-seed";
import { releasedEdits } from "./released-edits";

const gateOf = ({ pools }, approved = [], seed = "eu") => checkApprovals([{ seed, pools }], approved);
const bigger = { "pool.volume.size": "60Gi" };

describe("the ids that the first release printed", () => {
  const released = JSON.parse(readFileSync(join(__dirname, "../fixtures/released-ids.json"), "utf8"));
  for (const [name, make] of Object.entries(releasedEdits)) {
    it(`still approve ${name}`, async () => {
      const { args, files } = make();
      const { pools, seed } = released[name];
      const open = await runCli(args, files);
      assert.deepEqual([open.status, open.json().approvals.unapproved], [2, pools], open.stderr);
      assert.equal((await runCli([...args, "--approve", seed], files)).status, 0);
    });
  }
});

describe("the id of a disruption", () => {
  const manager = "pool.machineControllerManager";

  it("changes with each setting of its pace, which the reasons show", () => {
    const paces = [
      ["pool.maxUnavailable", "100%"],
      ["pool.maxUnavailable", 1],
      ["pool.maxSurge", "100%"],
      [`${manager}.machineDrainTimeout`, "1s"],
      [`${manager}.maxEvictRetries`, 1],
    ];
    const ids = paces.map(([path, value]) => {
      const { id, reasons } = change(set({ ...bigger, [path]: value }));
      const { field, after } = reasons.at(-1);
      assert.deepEqual([field, after], [path.replace("pool", "spec.provider.workers[cpu]"), String(value)]);
      return id;
    });
    assert.equal(new Set([change(set(bigger)).id, ...ids]).size, paces.length + 1);
  });

  it("changes with the pace where the keys are not known", () => {
    const id = (edit) => forecastOf([cluster(storedShoot())], [storedShoot(set(edit))], { to: "2.0.0" }).pools[0].id;
    assert.notEqual(id({ "pool.maxUnavailable": "100%" }), id({}));
  });

  it("stays for a duration in other units", () => {
    const given = set({ [`${manager}.machineDrainTimeout`]: "1h30m0s" });
    assert.equal(
      change(set({ ...bigger, [`${manager}.machineDrainTimeout`]: "90m" }), { given }).id,
      change(set(bigger)).id,
    );
  });

  it("tells a rename from a removal, and from another rename", () => {
    const other = (shoot, pool) => shoot.spec.provider.workers.push({ ...pool, name: "gpu" });
    const both = storedShoot(other);
    const edits = [
      (shoot) => shoot.spec.provider.workers.shift(),
      set({ "pool.name": "a" }),
      set({ "pool.name": "b" }),
    ];
    const ids = edits.map(
      (edit) =>
        forecastOf(settled(both), [storedShoot(other, edit)], { base: [both] }).pools.find(
          ({ verdict }) => verdict === "remove",
        ).id,
    );
    assert.equal(new Set(ids).size, 3);
  });
});

describe("an approval that has served", () => {
  const step = (from, to) =>
    forecastOf(settled(storedShoot(set(from))), [storedShoot(set(to))], { base: [storedShoot(set(from))] });
  const approvalsOf = (forecast) => gateOf(forecast).unapproved.map(({ id }) => id);
  const [few, many] = [1, 5].map((count) => ({ "pool.minimum": count, "pool.maximum": count }));

  for (const [name, from, to] of [
    ["a roll", {}, bigger],
    ["a roll at another pace", {}, { ...bigger, "pool.maxUnavailable": 2 }],
    ["a roll that shrinks", many, { ...few, ...bigger }],
    [
      "a drain",
      { "pool.updateStrategy": "AutoInPlaceUpdate" },
      { "pool.updateStrategy": "AutoInPlaceUpdate", "kubelet.kubeReserved.cpu": "100m" },
    ],
    ["a shrink", many, few],
    ["a rename", {}, { "pool.name": "general" }],
  ]) {
    it(`must go before ${name} is undone, since it would serve again`, () => {
      const [there, back] = [step(from, to), step(to, from)];
      assert.equal(isShut(gateOf(back, approvalsOf(back))), false);
      for (const old of [approvalsOf(there)[0], gateOf(there).seedIds[0].id]) {
        assert.equal(isShut(gateOf(there, [old])), false);
        const gate = gateOf(back, [old, ...approvalsOf(back)]);
        assert.deepEqual([isShut(gate), gate.revived, gate.usedUp], [true, [old], []]);
        assert.match(approvalLines({ ...back, gate }).join("\n"), new RegExp(`Remove them first:\n  ${old}`));
      }
    });
  }

  it("stops no other change", () => {
    const onward = step(bigger, { "pool.volume.size": "70Gi" });
    const old = approvalsOf(step({}, bigger));
    const gate = gateOf(onward, [...old, ...approvalsOf(onward)]);
    assert.deepEqual([isShut(gate), gate.usedUp], [false, old]);
  });
});

describe("the id of a seed", () => {
  const roll = change(set(bigger));
  const fleet = (count, digest = "1") => ({
    ...roll,
    pools: Array.from({ length: count }, (_, n) => ({ ...roll.pools[0], shoot: `a/${n}`, id: `a/${n}/cpu@${digest}` })),
  });
  const [{ id }] = gateOf(fleet(3000)).seedIds;

  it("covers any part of its set, and nothing else", () => {
    assert.deepEqual(gateOf(fleet(7), [id]).unapproved, []);
    assert.equal(gateOf(fleet(3001), [id]).unapproved.length, 1);
    assert.equal(gateOf(fleet(3000, "2"), [id]).unapproved.length, 3000);
    assert.equal(gateOf(fleet(7), [id], "us").unapproved.length, 7);
  });

  it("covers only the whole set without its marks", () => {
    const [digest] = id.split("_");
    assert.deepEqual(
      [3000, 2999].map((count) => gateOf(fleet(count), [digest]).unapproved.length),
      [0, 2999],
    );
  });

  it("is whole in a pull request comment", () => {
    const comment = reportMarkdown({ ...fleet(3000), gate: gateOf(fleet(3000)) });
    assert.ok(comment.includes(id) && comment.length < 65_536);
  });
});
