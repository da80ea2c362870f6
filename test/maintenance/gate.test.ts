import assert from "node:assert/strict";
import { listOf, runCli } from "../cli/run-cli";
import { codesOf, inDays, profileWith, run, seedOf, shootWith } from "./example-garden";

const forecast = async (seed, manifests, flags = [], files = {}) => {
  const result = await run("forecast", seed, ["--check", "-o", "json", ...flags], manifests, files);
  return { status: result.status, ...result.json() };
};
const outcome = ({ status, pools }) => [status, ...new Set(pools.map(({ verdict }) => verdict))];
const day = (days) => inDays(days).slice(0, 10);
const expiring = (days) => profileWith({ images: { "1877.4.0": inDays(days), "1877.5.0": {} } });
const twoImages = profileWith({ images: { "1877.4.0": {}, "1877.5.0": {} } });
const hours = (from, to) =>
  [from, to].map(
    (offset) => `${new Date(Date.now() + offset * 3_600_000).toISOString().slice(11, 19).replaceAll(":", "")}+0000`,
  );

describe("the gate on a CloudProfile", () => {
  const fleet = Array.from({ length: 40 }, (_, index) => shootWith(`s${index}`));

  it("asks for one id for the rolls of 40 shoots, and gives each its date", async () => {
    const edit = profileWith({
      images: { "1877.4.0": inDays(10), "1877.5.0": {} },
      kubernetes: { "1.34.1": inDays(20), "1.35.0": {} },
    });
    const result = await forecast(seedOf(fleet, twoImages), [edit]);
    assert.deepEqual(outcome(result), [2, "roll"]);
    assert.deepEqual(
      result.pools[0].reasons.map(({ cause, date, after }) => [cause, date, after]),
      [
        ["maintenance", `${day(10)}T22:00:00Z`, "1877.5.0"],
        ["maintenance", `${day(20)}T22:00:00Z`, "1.35.0"],
      ],
    );
    const [id, ...others] = result.approvals.unapproved;
    assert.match(id, /^cloudprofile:local@/);
    assert.deepEqual(others, []);
    const { stdout } = await run("forecast", seedOf(fleet, twoImages), [], [edit]);
    assert.ok(stdout.includes(`- ${id} # 40 pools`), stdout);

    const approved = await forecast(seedOf(fleet, twoImages), [edit], ["--approve", id]);
    assert.deepEqual([approved.status, approved.approvals.usedUp], [0, []]);
    const partly = listOf([...seedOf(fleet.slice(0, 30), edit).items, ...seedOf(fleet.slice(30), twoImages).items]);
    assert.equal((await forecast(partly, [edit], ["--approve", id])).status, 0);
    assert.equal((await forecast(seedOf(fleet, twoImages), [expiring(5)], ["--approve", id])).status, 2);
  });

  const newer = profileWith({ images: { "1877.4.0": {}, "1877.5.0": {}, "1877.6.0": {} } });
  const patched = profileWith({ images: { "1877.4.0": {}, "1877.4.1": {}, "1877.5.0": {} } });
  const preview = profileWith({ images: { "1877.4.0": {}, "1877.5.0": { classification: "preview" } } });
  for (const [what, auto, before, after, expected] of [
    ["an expiry that stays", false, expiring(10), expiring(10), [0, "none"]],
    ["a postponed expiry", false, expiring(10), expiring(20), [0, "none"]],
    ["an expiry that goes", false, expiring(10), twoImages, [0, "none"]],
    ["an expiry brought forward", false, expiring(20), expiring(10), [2, "roll"]],
    ["an expiry years ahead", false, twoImages, expiring(3000), [2, "roll"]],
    ["a version that is removed", false, twoImages, profileWith({ images: { "1877.5.0": {} } }), [2, "roll"]],
    ["a new image without auto-update", false, profileWith(), twoImages, [0, "none"]],
    ["a new image with auto-update", true, profileWith(), twoImages, [2, "roll"]],
    ["a new preview", true, profileWith(), preview, [0, "none"]],
    ["another target for a roll that comes anyway", true, twoImages, newer, [0, "none"]],
    ["a patch that makes one roll two", true, twoImages, patched, [2, "roll"]],
    [
      "a new patch of Kubernetes",
      true,
      profileWith(),
      profileWith({ kubernetes: { "1.34.1": {}, "1.34.2": {} } }),
      [0, "none"],
    ],
  ]) {
    it(`${expected[0] ? "stops" : "passes"} ${what}`, async () => {
      assert.deepEqual(outcome(await forecast(seedOf([shootWith("shop", { auto })], before), [after])), expected);
    });
  }

  it("says from which day a roll is brought forward", async () => {
    const { pools } = await forecast(seedOf([shootWith()], expiring(20)), [expiring(10)]);
    assert.ok(pools[0].reasons[0].note.startsWith(`On ${day(10)}, brought forward from ${day(20)}:`));
  });

  it("believes the base over a Cluster's older copy", async () => {
    const files = { "base.json": listOf([expiring(10), shootWith()]) };
    const result = await forecast(
      seedOf([shootWith()], twoImages),
      [expiring(10), shootWith()],
      ["--base", "base.json"],
      files,
    );
    assert.deepEqual(outcome(result), [0, "none"]);
  });

  it("does not let the id of a Shoot's edit approve the profile's later roll", async () => {
    const larger = shootWith("shop", { edit: (_, pool) => Object.assign(pool.machine, { type: "large" }) });
    const seed = seedOf([shootWith()], twoImages);
    const [{ id }] = (await forecast(seed, [larger])).pools;
    assert.equal((await forecast(seed, [larger, twoImages], ["--approve", id])).status, 0);
    assert.equal((await forecast(seed, [larger, expiring(10)], ["--approve", id])).status, 2);
  });

  it("warns of a shoot that the edit leaves stuck", async () => {
    const result = await forecast(seedOf([shootWith()], profileWith()), [
      profileWith({ images: { "1877.4.0": inDays(3) } }),
    ]);
    assert.deepEqual([...outcome(result), codesOf(result)], [0, "none", ["stuck-on-version"]]);
  });

  it("says unknown where that Gardener's rules are not known", async () => {
    assert.deepEqual(outcome(await forecast(seedOf([shootWith()], twoImages, "1.80.0"), [expiring(10)])), [
      2,
      "unknown",
    ]);
  });
});

describe("the gate on a Shoot's maintenance settings", () => {
  const closed = hours(5, 6);
  const maintain = ({ metadata }) =>
    Object.assign(metadata, { annotations: { "gardener.cloud/operation": "maintain" } });
  for (const [what, profile, stored, manifest, expected] of [
    ["auto-update switched on, with a newer image", twoImages, {}, { auto: true }, [2, "roll"]],
    ["auto-update switched on, with none", profileWith(), {}, { auto: true }, [0, "none"]],
    ["auto-update switched off", twoImages, { auto: true }, {}, [0, "none"]],
    ["an unchanged Shoot that rolls tonight anyway", twoImages, { auto: true }, { auto: true }, [0, "none"]],
    ["the annotation, with a newer image", twoImages, { auto: true }, { auto: true, edit: maintain }, [2, "roll"]],
    ["the annotation, with nothing to do", twoImages, {}, { edit: maintain }, [0, "none"]],
    ["a window moved onto the present", twoImages, { auto: true }, { auto: true, window: hours(-1, 1) }, [2, "roll"]],
    ["a window moved elsewhere", twoImages, { auto: true }, { auto: true, window: hours(2, 3) }, [0, "none"]],
    [
      "a window moved so that only its unused end is now",
      twoImages,
      { auto: true },
      { auto: true, window: hours(-1, 0.2) },
      [0, "none"],
    ],
  ]) {
    it(`${expected[0] ? "stops" : "passes"} ${what}`, async () => {
      const [before, after] = [stored, manifest].map((settings) => shootWith("shop", { window: closed, ...settings }));
      const result = await forecast(seedOf([before], profile), [after]);
      assert.deepEqual(outcome(result), expected);
      const approve = result.approvals.unapproved.flatMap((id) => ["--approve", id]);
      assert.equal((await forecast(seedOf([before], profile), [after], approve)).status, 0);
    });
  }

  it("counts the waiting rotation that the annotation starts", async () => {
    const waiting = ({ metadata }) =>
      Object.assign(metadata, { annotations: { "maintenance.gardener.cloud/operation": "rotate-ca-start" } });
    const seed = seedOf([shootWith("shop", { edit: waiting })], profileWith());
    assert.deepEqual(outcome(await forecast(seed, [shootWith("shop", { edit: maintain })])), [2, "roll"]);
  });
});

describe("a manifest behind maintenance", () => {
  const maintained = (edit) =>
    shootWith("shop", {
      edit: (shoot, pool) => {
        shoot.status = { lastMaintenance: { triggeredTime: inDays(-1) } };
        edit(shoot, pool);
      },
    });
  const image = maintained((_, pool) => Object.assign(pool.machine.image, { version: "1877.5.0" }));
  const kubernetes = maintained(({ spec }) => Object.assign(spec.kubernetes, { version: "1.34.2" }));
  for (const [what, stored, profile, message, line] of [
    ["an image", image, twoImages, /conflict.*downgrades the pool/, 'version: "1877.5.0"'],
    [
      "an expired image",
      image,
      expiring(-2),
      /conflict.*is refused, since 1877.4.0 has expired/,
      'version: "1877.5.0"',
    ],
    [
      "Kubernetes",
      kubernetes,
      profileWith({ kubernetes: { "1.34.1": {}, "1.34.2": {} } }),
      /is refused, since Kubernetes cannot/,
      'version: "1.34.2"',
    ],
  ]) {
    it(`is told what an apply does to ${what}, and the line to write`, async () => {
      const pin = (await forecast(seedOf([stored], profile), [shootWith()])).findings.find(
        ({ code }) => code === "pin-behind",
      );
      assert.match(pin.message, message);
      assert.ok(pin.fix.includes(line), pin.fix);
    });
  }

  it("is not told so of a downgrade that the change itself makes", async () => {
    const { status: _, ...base } = image;
    const result = await forecast(seedOf([image], twoImages), [shootWith()], ["--base", "base.json"], {
      "base.json": base,
    });
    assert.deepEqual([...outcome(result), codesOf(result)], [2, "roll", []]);
  });
});

describe("the plan's week ahead", () => {
  const landscape =
    "apiVersion: shootwright/v1\nkind: Landscape\ngardenerVersion: 1.155.2\nclusters: {eu: {snapshot: seed.json}}\nseeds: [{cluster: eu}]\n";
  for (const [days, lines] of [
    [
      3,
      [
        `Maintenance rolls 1 pool in 1 shoot (3 nodes) in the next seven days, from ${day(3)}. See shootwright maintenance --until 7d.`,
      ],
    ],
    [9, []],
  ]) {
    it(`has ${lines.length} line for a roll in ${days} days, and needs no approval`, async () => {
      const files = { "landscape.yaml": landscape, "seed.json": seedOf([shootWith()], expiring(days)) };
      const { status, stdout, stderr } = await runCli(["plan", "--landscape", "landscape.yaml", "--check"], files);
      assert.equal(status, 0, stderr);
      assert.deepEqual(
        stdout.split("\n").filter((line) => line.startsWith("Maintenance")),
        lines,
      );
    });
  }
});
