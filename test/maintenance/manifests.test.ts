import assert from "node:assert/strict";
import { listOf, runCli } from "../cli/run-cli";
import { codesOf, inDays, profileWith, run, seedOf, shootWith } from "./example-garden";

const CHECK = ["--check", "-o", "json"];
const twoImages = profileWith({ images: { "1877.4.0": {}, "1877.5.0": {} } });
const expiring = profileWith({ images: { "1877.4.0": inDays(10), "1877.5.0": {} } });
const bound = (edit, settings = {}) =>
  shootWith("shop", {
    ...settings,
    edit: (shoot) => {
      shoot.spec.credentialsBindingName = "local";
      edit?.(shoot.spec);
    },
  });
const noWindow = ({ maintenance }) => delete maintenance.timeWindow;
const noBlock = (spec) => delete spec.maintenance;
const seed = seedOf([bound()], twoImages);
const outcome = (result) => [result.status, ...result.json().pools.map(({ verdict }) => verdict)];

describe("a manifest without a maintenance window", () => {
  const base = { "base.json": listOf([bound()]) };
  for (const [what, manifests, expected] of [
    ["drops the block that kept auto-update off", [bound(noBlock)], [2, "roll"]],
    ["switches auto-update on", [bound(noWindow, { auto: true })], [2, "roll"]],
    ["comes with a profile that expires its image", [bound(noWindow), expiring], [2, "roll"]],
    ["changes nothing else", [bound(noWindow), twoImages], [0, "none"]],
  ]) {
    it(`gives ${expected[1]} if it ${what}`, async () => {
      for (const flags of [[], ["--base", "base.json"]]) {
        assert.deepEqual(outcome(await run("forecast", seed, [...CHECK, ...flags], manifests, base)), expected);
      }
      const files = { "base.json": listOf([bound(noWindow), twoImages]), "next.json": listOf(manifests) };
      assert.deepEqual(
        outcome(await runCli(["forecast", "next.json", "--base", "base.json", ...CHECK], files)),
        expected,
      );
    });
  }

  it("passes where the garden's defaults are stored already", async () => {
    const stored = seedOf([bound(undefined, { auto: true })], twoImages);
    assert.deepEqual(outcome(await run("forecast", stored, CHECK, [bound(noBlock)])), [0, "none"]);
  });

  it("has a calendar in the stored window", async () => {
    const result = await run("maintenance", seed, ["--until", "30d", "-o", "json"], [bound(noWindow), expiring]);
    assert.deepEqual(
      result.json().windows.map(({ begin, state }) => [begin, state]),
      [[`${inDays(10).slice(0, 10)}T22:00:00Z`, "Succeeded"]],
    );
  });

  it("is not summed up as harmless where the snapshot has no window either", async () => {
    const { stdout } = await run("forecast", seedOf([bound(noWindow)], twoImages), [], [expiring]);
    assert.match(stdout, /1 unchanged\. Maintenance is not known for 1 shoot\./);
  });
});

describe("a manifest's maintenance window", () => {
  for (const [begin, end, message] of [
    ["220000+0000", "223000+0000"],
    ["220000-0800", "130000+0100"],
    ["220000+0000", "222959+0000", /too short/],
    ["220000+0000", "040001+0000", /too long/],
    ["22:00", "230000+0000", /begin: "22:00" is not a time of day/],
    ["220000+0000", "240000+0000", /end: "240000\+0000" is not a time of day/],
    ["220000Z", "230000+0000", /begin: "220000Z" is not a time of day/],
    ["220000+0000", undefined, /end: is missing/],
  ]) {
    it(`is ${message ? "refused" : "taken"} from ${begin} to ${end}`, async () => {
      const { status, stderr } = await run("forecast", seed, CHECK, [bound(undefined, { window: [begin, end] })]);
      assert.equal(status, message ? 1 : 0);
      assert.match(stderr, message ?? /^$/);
    });
  }
});

describe("a profile's manifest", () => {
  const own = (metadata, spec) => ({ ...twoImages, kind: "NamespacedCloudProfile", metadata, spec });
  const parent = { parent: { kind: "CloudProfile", name: "local" } };
  for (const [field, profile] of [
    ["metadata.name", { ...expiring, metadata: {} }],
    ["metadata.namespace", own({ name: "own" }, parent)],
    ["spec.parent", own({ name: "own", namespace: "garden-dev" }, {})],
  ]) {
    it(`is an error without ${field}`, async () => {
      const { status, stderr } = await run("forecast", seed, CHECK, [profile]);
      assert.deepEqual([status, stderr.includes(`${field} is missing [missing-field]`)], [1, true], stderr);
    });
  }

  it("takes its namespace from -n", async () => {
    assert.equal(
      (await run("forecast", seed, [...CHECK, "-n", "garden-dev"], [own({ name: "own" }, parent)])).status,
      0,
    );
  });

  it("gets a warning for a misspelt field", async () => {
    const misspelt = profileWith({ images: { "1877.4.0": { expiratonDate: inDays(10) }, "1877.5.0": {} } });
    const report = (await run("forecast", seed, CHECK, [misspelt])).json();
    assert.deepEqual(codesOf(report), ["unknown-field"]);
    assert.equal(report.findings.find(({ code }) => code === "unknown-field").fix, "Did you mean expirationDate?");
  });

  it("is shown how to write an expiry", async () => {
    const { stderr } = await run("forecast", seed, CHECK, [profileWith({ images: { "1877.4.0": "2031-01-10" } })]);
    assert.match(stderr, /must be a time such as 2025-03-04T05:06:07Z/);
  });

  it("is not told that the key stays in a roll that it schedules", async () => {
    const { stdout } = await run("forecast", seed, [], [expiring]);
    assert.match(stdout, /^roll /m);
    assert.doesNotMatch(stdout, /key:/);
  });
});

describe("a hibernation schedule", () => {
  const scheduled = (schedule) => (spec) => Object.assign(spec, { hibernation: { schedules: [schedule] } });
  const nightly = scheduled({ start: "0 20 * * *" });
  for (const [what, before, after, warned] of [
    ["is the first", undefined, nightly, true],
    ["moves", nightly, scheduled({ start: "0 21 * * *" }), false],
    ["only wakes", undefined, scheduled({ end: "0 6 * * *" }), false],
  ]) {
    it(`${warned ? "is" : "is not"} said to remove nodes if it ${what}`, async () => {
      const { status, stdout } = await run("forecast", seedOf([bound(before)], twoImages), ["--check"], [bound(after)]);
      assert.deepEqual([status, /Hibernation removes/.test(stdout), /No node is/.test(stdout)], [0, warned, !warned]);
    });
  }
});
