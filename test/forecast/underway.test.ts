import assert from "node:assert/strict";
import fc from "fast-check";
import { checkApprovals } from "../../features/forecast/plan/gate";
import { summaryOf } from "../../planner/report/summary";
import { reportText } from "../../planner/report/text";
import { listOf, runCli } from "../cli/run-cli";
import { annotate, cluster, forecastOf, KEY_1, set, settled, storedShoot, worker } from "./example-seed";
import { reconcileStates } from "./stand-in-gardenlet";

const bigger = set({ "pool.volume.size": "60Gi" });
const harmless = set({ "kubelet.maxPods": 200 });
const gateOf = ({ pools }, approved = []) => checkApprovals([{ seed: "eu", pools }], approved);
const standing = (forecast) =>
  forecast.pools.map(({ verdict, underway }) => `${verdict}${underway ? " underway" : ""}`).join();
const operation = (type, state) => set({ "status.lastOperation": { type, state } });

describe("a change that is under way", () => {
  const states = (edit, settings = {}) => reconcileStates(storedShoot(), storedShoot(edit), settings);

  it("is shown from the Cluster's write to the last old Machine, and its approval is kept until then", () => {
    const forecasts = states(bigger).map((objects) => forecastOf(objects, [storedShoot(bigger)]));
    assert.deepEqual(forecasts.map(standing), [
      "roll",
      "roll underway",
      "roll underway",
      "none underway",
      "none underway",
      "none",
    ]);
    const [{ id }] = forecasts[0].pools;
    assert.deepEqual(
      forecasts.map((forecast) => gateOf(forecast, [id]).usedUp),
      [[], [], [], [], [], [id]],
    );
    for (const forecast of forecasts.slice(1, -1)) {
      const report = { ...forecast, gate: gateOf(forecast) };
      assert.doesNotMatch(summaryOf(report), /No node is/);
      assert.match(reportText(report), /garden-dev\/shop +cpu +\d+ +under way/);
    }
  });

  it("is shown for a lower maximum and a removed pool too", () => {
    assert.equal(standing(forecastOf(states(set({ "pool.maximum": 3 }))[1])), "shrink underway");
    assert.equal(standing(forecastOf(states(set({ "pool.name": "general" }))[1])), "create,remove underway");
  });

  it("does not hide a further change or the way back, each of which keeps one id throughout", () => {
    for (const manifest of [storedShoot(set({ "pool.volume.size": "70Gi" })), storedShoot()]) {
      const forecasts = states(bigger)
        .slice(1)
        .map((objects) => forecastOf(objects, [manifest]));
      assert.deepEqual([...new Set(forecasts.map(standing))], ["roll"]);
      assert.equal(new Set(forecasts.map(({ pools }) => pools[0].id)).size, 1);
    }
  });

  it("does not hide what an upgrade adds", () => {
    const inFlight = states(harmless, { hashes: "v1" })[1];
    assert.equal(standing(forecastOf(inFlight, [], { to: "1.146.0" })), "roll");
  });
});

describe("a shoot that a change does not disrupt", () => {
  const behind = (state) => reconcileStates(storedShoot(), storedShoot(bigger), { state })[1];
  const deleting = set({ "metadata.deletionTimestamp": "2026-01-01T00:00:00Z" });
  const lost = (...edits) => [cluster(storedShoot(...edits)), worker(KEY_1)];
  const occasions = {
    "beside another's manifest": (objects) =>
      forecastOf(objects, [storedShoot(set({ "metadata.name": "other" }))], { newShoots: "all" }),
    "with no manifest at all": (objects) => forecastOf(objects),
    "with the same manifest": (objects, edit) => forecastOf(objects, [storedShoot(edit)]),
    "with a harmless edit": (objects, edit) => forecastOf(objects, [storedShoot(edit, harmless)]),
    "in an upgrade": (objects) => forecastOf(objects, [], { to: "1.141.0" }),
  };
  const all = Object.keys(occasions);
  const rows = [
    ["reconciling", behind("Processing"), bigger, []],
    ["retried after an error", behind("Error"), bigger, []],
    ["failed", behind("Failed"), bigger, ["in an upgrade"]],
    ["behind its Cluster for no known reason", behind("Succeeded"), bigger, all.slice(3)],
    ["being restored", [cluster(storedShoot(operation("Restore", "Processing")))], undefined, ["in an upgrade"]],
    ["migrated away", [cluster(storedShoot(operation("Migrate", "Succeeded")))], undefined, ["in an upgrade"]],
    ["being deleted", [cluster(storedShoot(deleting))], undefined, []],
    ["without its secret", lost(), undefined, all.slice(1)],
    [
      "waiting for a rotation",
      [cluster(storedShoot(annotate("rotate-ca-start"))), settled(storedShoot())[1]],
      undefined,
      [],
    ],
  ];
  for (const [name, objects, edit, asking] of rows) {
    it(`and that is ${name} needs approval ${asking.length > 0 ? `only ${asking.join(", ")}` : "never"}`, () => {
      const gates = Object.entries(occasions).map(([occasion, run]) => [occasion, gateOf(run(objects, edit))]);
      assert.deepEqual(
        gates.map(([, gate]) => gate.pending.length),
        [1, 1, 1, 1, 1],
      );
      assert.deepEqual(
        gates.filter(([, gate]) => gate.unapproved.length > 0).map(([occasion]) => occasion),
        asking,
      );
    });
  }

  it("is untouched by a manifest that the base has just so", () => {
    assert.equal(standing(forecastOf(lost(), [storedShoot()], { base: [storedShoot()] })), "roll underway");
  });

  it("is not rolled by an upgrade, nor asked about again, once it is being deleted", () => {
    const objects = settled(storedShoot(), "v1").with(0, cluster(storedShoot(deleting)));
    assert.equal(standing(forecastOf(objects, [], { to: "1.146.0" })), "remove underway");
    assert.equal(standing(forecastOf(objects, [], { base: [storedShoot()] })), "remove underway");
  });
});

describe("approved changes on several shoots", () => {
  const edits = {
    none: {},
    volume: { "pool.volume.size": "60Gi" },
    hasty: { "pool.machine.type": "m5.xlarge", "pool.maxUnavailable": "50%" },
    minor: { "spec.kubernetes.version": "1.34.1" },
    provider: { "pool.providerConfig": { volume: { iops: 4000 } } },
    maximum: { "pool.maximum": 3 },
    zone: { "pool.zones": ["a", "b", "c"] },
    both: { "pool.machine.image.version": "1877.5.0", "pool.maximum": 2 },
    rename: { "pool.name": "general" },
    live: { "kubelet.maxPods": 200 },
  };
  const shoot = fc.record({
    edit: fc.constantFrom(...Object.keys(edits)),
    hashes: fc.constantFrom("v1+2", "v2"),
    state: fc.constantFrom("Processing", "Processing", "Error", "Failed"),
  });
  const turns = [0, 1, 2].flatMap((index) => Array(5).fill(index));
  const scenario = fc.record({
    shoots: fc.tuple(shoot, shoot, shoot),
    to: fc.constantFrom("1.140.5", "1.146.0"),
    bySeed: fc.boolean(),
    order: fc.shuffledSubarray(turns, { minLength: turns.length }),
  });

  it("pass --check in each state of their reconciles, in which a further roll does not", async function () {
    this.timeout(120_000);
    const property = fc.asyncProperty(scenario, async ({ shoots, to, bySeed, order }) => {
      const made = (index, ...more) => storedShoot(set({ "metadata.name": `s${index}` }), ...more);
      const wanted = shoots.map(({ edit }, index) => made(index, set(edits[edit])));
      const states = shoots.map((settings, index) => reconcileStates(made(index), wanted[index], { ...settings, to }));
      const at = [0, 0, 0];
      const live = () => states.flatMap((each, index) => each[at[index]]);
      const base = shoots.map((_, index) => made(index));
      const typed = (items) =>
        listOf(items.map((it) => ({ apiVersion: "core.gardener.cloud/v1beta1", kind: "Shoot", ...it })));
      const check = (approved) =>
        runCli(
          [
            "forecast",
            "new.json",
            "--base",
            "old.json",
            "--live",
            "live.json",
            "--gardener-version",
            to,
            "--check",
            "-o",
            "json",
          ].concat(approved.flatMap((id) => ["--approve", id])),
          { "new.json": typed(wanted), "old.json": typed(base), "live.json": listOf(live()) },
        );

      const { unapproved, seeds } = (await check([])).json().approvals;
      const approved = bySeed ? seeds.map(({ id }) => id) : unapproved;
      for (const index of order) {
        at[index] += 1;
        const { status, stdout, stderr } = await check(approved);
        assert.equal(status, 0, `at ${at}: ${stderr}${stdout}`);
        const further = wanted.with(
          index,
          made(index, set(edits[shoots[index].edit]), set({ "pool.volume.type": "io2" })),
        );
        const isNewPool = shoots[index].edit === "rename" && at[index] < 3;
        if (!isNewPool)
          assert.equal(gateOf(forecastOf(live(), further, { to, base }), approved).unapproved.length, 1, `at ${at}`);
      }
      assert.deepEqual((await check(approved)).json().approvals.usedUp, approved);
    });
    await fc.assert(property, { seed: 20260102, numRuns: 12, endOnFailure: true });
  });
});
