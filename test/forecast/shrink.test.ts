import assert from "node:assert/strict";
import { checkApprovals } from "../../features/forecast/plan/gate";
import { impactOf } from "../../features/forecast/plan/impact";
import { zoneAmount } from "../../gardener/zone-shares";
import { summaryOf } from "../../planner/report/summary";
import { change, codes, KEY_2, machine, set } from "./example-seed";

const size = (minimum, maximum, zones) => ({
  "pool.minimum": minimum,
  "pool.maximum": maximum,
  "pool.zones": [...zones],
});
/** By zone, named as AWS, GCP and OpenStack name them. */
const names = (counts, zoneText = (index) => `z${index + 1}`) =>
  counts.flatMap((count, index) =>
    Array.from({ length: count }, (_, n) => `shoot--dev--shop-cpu-${zoneText(index)}-7c9d5-${index}x${n}`),
  );
const resize = (before, after, machines = undefined) =>
  change(set(after), { given: set(before), extra: machines?.map((name) => machine(name, KEY_2)) });
const gateOf = ({ pools }, approved = []) => checkApprovals([{ seed: "eu", pools }], approved);
const summary = (forecast) => summaryOf({ ...forecast, gate: gateOf(forecast) });

describe("a lower maximum", () => {
  const unplaced = (count) => names([count], () => "x");
  const rows = [
    ["below the Machines", size(2, 8, "a"), size(2, 3, "a"), names([7]), 4],
    ["of zero", size(2, 6, "a"), size(0, 0, "a"), names([6]), 6],
    ["at the Machines", size(2, 8, "a"), size(2, 3, "a"), names([3]), 0],
    ["below one zone's Machines, and not the pool's", size(2, 8, "ab"), size(2, 6, "ab"), names([1, 4]), 1],
    ["whose remainder goes to the fuller zone", size(2, 8, "ab"), size(2, 5, "ab"), names([3, 2]), 0],
    ["whose remainder goes to the emptier zone", size(2, 8, "ab"), size(2, 5, "ab"), names([2, 3]), 1],
    ["by added zones", size(3, 3, "a"), size(3, 3, "abc"), names([3]), 2],
    ["by an added zone, though the pool's rises", size(1, 4, "a"), size(2, 6, "ab"), names([4]), 1],
    ["that added zones leave alone", size(3, 3, "a"), size(9, 9, "abc"), names([3]), 0],
    ["by Azure's names", size(2, 8, "31"), size(2, 5, "31"), names([2, 3], (index) => `z${"31"[index]}`), 1],
    ["by Alibaba Cloud's names", size(2, 8, "ab"), size(2, 5, "ab"), names([2, 3], (index) => "ab"[index]), 1],
    ["with the surge of a roll", size(2, 4, "a"), size(2, 3, "a"), names([5]), 1],
    ["that stays, with the surge of a roll", size(2, 4, "a"), size(1, 4, "a"), names([5]), 0],
    ["below Machines of unknown zones", size(2, 8, "ab"), size(2, 4, "ab"), unplaced(7), 3],
    ["above Machines of unknown zones", size(2, 8, "ab"), size(2, 6, "ab"), unplaced(5), "may"],
    ["below the old minimum", size(4, 4, "a"), size(2, 3, "a"), undefined, 1],
    ["below a zone's old minimum", size(3, 3, "a"), size(3, 3, "abc"), undefined, 2],
    ["above the old minimum", size(2, 8, "a"), size(2, 3, "a"), undefined, "may"],
    ["of a hibernated shoot", { ...size(4, 4, "a"), "status.hibernated": true }, size(2, 3, "a"), undefined, 0],
  ];
  for (const [name, before, after, machines, lost] of rows) {
    it(`${name} ${lost === "may" ? "may take some" : `takes ${lost}`}`, () => {
      const forecast = resize(before, after, machines);
      assert.deepEqual(
        [forecast.verdict, codes(forecast), gateOf(forecast).unapproved.length],
        [lost > 0 ? "shrink" : "none", lost === "may" ? ["may-shrink"] : [], Number(lost > 0)],
      );
      assert.equal(/No node is/.test(summary(forecast)), lost === 0);
      if (lost > 0) assert.match(forecast.reasons.at(-1).note, new RegExp(`\\b${lost} running node`));
    });
  }

  it("goes by the old minimum where only other shoots' Machines were saved", () => {
    const other = { ...machine("m", KEY_2), metadata: { name: "m", namespace: "shoot--dev--other" } };
    const verdict = (minimum, status = {}) => {
      const given = set({ ...size(minimum, 4, "a"), status: { lastOperation: { state: "Succeeded" }, ...status } });
      return change(set(size(0, 1, "a")), { given, extra: [other] }).verdict;
    };
    assert.deepEqual([verdict(3), verdict(0), verdict(3, { hibernated: true })], ["shrink", "none", "none"]);
  });

  it("keeps its id while the autoscaler works, and not when it is lowered further", () => {
    const id = (maximum, running) => resize(size(2, 8, "a"), size(2, maximum, "a"), names([running])).id;
    assert.equal(id(3, 7), id(3, 5));
    assert.notEqual(id(3, 7), id(2, 7));
  });

  it("is not covered by the approval of a roll alone, but covers that", () => {
    const roll = (running) =>
      resize(size(2, 8, "a"), { ...size(2, 3, "a"), "pool.volume.size": "60Gi" }, names([running]));
    assert.deepEqual([roll(7).verdict, roll(7).reasons.at(-1).field], ["roll", "spec.provider.workers[cpu].maximum"]);
    assert.equal(gateOf(roll(7), [roll(3).id]).unapproved.length, 1);
    assert.equal(gateOf(roll(3), [roll(7).id]).unapproved.length, 0);
  });
});

describe("an edit that may cost nodes or pods", () => {
  const manager = (fields) => ({ "pool.machineControllerManager": fields });
  const taint = (effect, value = "a") => ({ "pool.taints": [{ key: "team", value, effect }] });
  const inPlace = { "pool.updateStrategy": "AutoInPlaceUpdate" };
  const rows = [
    [{}, manager({ nodeConditions: ["DiskPressure", "MemoryPressure"] }), "stricter-node-health"],
    [manager({ nodeConditions: ["DiskPressure"] }), manager({ nodeConditions: [] }), "stricter-node-health"],
    [{}, manager({ machineHealthTimeout: "2m" }), "stricter-node-health"],
    [inPlace, manager({ disableHealthTimeout: false }), "stricter-node-health"],
    [{}, manager({ nodeConditions: ["DiskPressure"], machineHealthTimeout: "600s" })],
    [inPlace, manager({ machineHealthTimeout: "2m" })],
    [{}, taint("NoExecute"), "taint-evicts-pods"],
    [taint("NoExecute"), taint("NoExecute", "b"), "taint-evicts-pods"],
    [taint("NoExecute"), taint("NoExecute")],
    [{}, taint("NoSchedule")],
    [{}, { "spec.hibernation.enabled": true }, "hibernates"],
  ];

  it("gets a warning, needs no approval, and is not summed up as harmless", () => {
    for (const [before, after, code] of rows) {
      const forecast = resize(before, after);
      assert.deepEqual(
        [codes(forecast), gateOf(forecast).pending, /No node is/.test(summary(forecast))],
        [code ? [code] : [], [], !code],
        JSON.stringify(after),
      );
    }
  });
});

describe("the impact of a disruption", () => {
  const three = { minimum: 9, maximum: 9, zones: ["a", "b", "c"] };
  const impact = (verdict, before, edit, counts, provider = "aws") => {
    const machines = counts && names(counts).map((name) => ({ name, pool: "cpu" }));
    return Object.values(impactOf(verdict, { provider, before, after: { ...before, ...edit }, machines }));
  };

  // Worked out by hand from upstream's rules, as nodes, surge, unavailable and rounds.
  it("follows each zone's share of maxSurge and maxUnavailable", () => {
    for (const [edit, expected, provider] of [
      [{}, [9, 1, 2, 3]],
      [{}, [9, 3, 0, 3], "local"],
      [{ maxSurge: 3 }, [9, 3, 0, 3]],
      [{ maxSurge: 4, maxUnavailable: 2 }, [9, 4, 2, 3]],
      [{ maxSurge: 30 }, [9, 9, 0, 1]],
      [{ maxSurge: "50%" }, [9, 6, 0, 2]],
      [{ maxSurge: 0, maxUnavailable: "50%" }, [9, 0, 3, 3]],
      [{ maxSurge: 0, maxUnavailable: "10%" }, [9, 0, 3, 3]],
      [{ maxSurge: 0, maxUnavailable: "100%" }, [9, 0, 9, 1]],
      [{ updateStrategy: "AutoInPlaceUpdate" }, [9, 0, 3, 3]],
      [{ minimum: 6, maximum: 6, maxSurge: 3 }, [9, 3, 3, 2]],
    ]) {
      assert.deepEqual(impact("roll", three, edit, [3, 3, 3], provider), expected, JSON.stringify(edit));
    }
  });

  it("weights a percentage by the zone's share, and rounds it up", () => {
    const weighted = (percent, total, count) =>
      Array.from({ length: count }, (_, index) => zoneAmount(percent, total, { index, count }));
    assert.deepEqual(weighted("25%", 5, 2), ["30%", "20%"]);
    assert.deepEqual(weighted("25%", 4, 3), ["38%", "19%", "19%"]);
  });

  it("counts the Machines of each zone, or else the maximum", () => {
    assert.deepEqual(impact("roll", { ...three, minimum: 0, maximum: 30 }, {}, [1, 5, 0]), [6, 1, 1, 5]);
    assert.deepEqual(impact("unknown", { minimum: 1, maximum: 4 }, {}), [4, 1, 0, 4]);
    assert.deepEqual(impact("roll", three, {}, []), [0, 0, 0, 0]);
  });

  it("is all at once for a removal or a shrink, and nothing for a quiet pool", () => {
    assert.deepEqual(impact("remove", three, {}, [3, 3, 2]), [8, 0, 8, 1]);
    assert.deepEqual(impact("shrink", three, { minimum: 4, maximum: 4 }, [3, 3, 3]), [5, 0, 5, 1]);
    assert.deepEqual(impact("live", three, {}, [3, 3, 3]), [0, 0, 0, 0]);
  });

  it("is part of each pool's forecast", () => {
    const { impact } = resize(size(4, 4, "ab"), { "pool.volume.size": "60Gi" }, names([2, 2]));
    assert.deepEqual(impact, { nodes: 4, surge: 1, unavailable: 1, rounds: 2 });
  });
});
