import assert from "node:assert/strict";
import { wantsColour } from "../../cli/terminal";
import { listOf, liveShoot, machineOf, runCli, shootNamed, verdictsOf } from "./run-cli";

const edited = shootNamed("shop", { machineType: "m5.xlarge" });
const files = { "live.json": listOf([...liveShoot("shop"), ...liveShoot("blog")]), "shop.json": edited };
const forecast = (args, more = {}, options = {}) =>
  runCli(["forecast", "--live", "live.json", ...args], { ...files, ...more }, options);
const codesOf = (result) => result.json().findings.map(({ severity, code }) => `${severity} ${code}`);
const running = ["--gardener-version", "1.119.2"];

describe("shootwright forecast", () => {
  it("shows the roll, its reason and its nodes, and folds the quiet pools", async () => {
    const machines = [0, 1, 2].map((index) => machineOf("shop", "cpu", index));
    const { status, stdout, stderr } = await forecast(["shop.json", "--live", "m.json", ...running], {
      "m.json": machines,
    });
    assert.deepEqual([status, stderr], [0, ""]);
    assert.match(stdout, /^roll +garden-dev\/shop +cpu +3\n.*machine\.type: m5\.large -> m5\.xlarge$/m);
    assert.match(stdout, /^4 pools in 2 shoots: 1 to roll \(3 nodes\), 3 unchanged\.$/m);
    assert.doesNotMatch(stdout, /blog/);
    assert.match((await forecast(["shop.json", "--all"])).stdout, /^none +garden-dev\/blog +gpu +2-5$/m);
  });

  it("passes --check once the printed lines are approved, and not for a further edit", async () => {
    const refused = await forecast(["shop.json", "--check"]);
    assert.equal(refused.status, 2);
    const lines = refused.stdout.match(/^ {2}- .*\n/gm).join("");
    const args = ["shop.json", "--check", "--approvals", "approved.yaml"];
    assert.equal((await forecast(args, { "approved.yaml": lines })).status, 0);
    assert.equal((await forecast(["shop.json", "--check", "--approve", lines.split(" ")[3]])).status, 0);

    const further = shootNamed("shop", { machineType: "m5.2xlarge" });
    const later = await forecast(args, { "approved.yaml": lines, "shop.json": further });
    assert.equal(later.status, 2);
    assert.match(later.stdout, /match nothing any more/);
  });

  it("sums an upgrade by shoot, and one id approves all of it", async () => {
    const fleet = { "live.json": Array.from({ length: 11 }, (_, index) => liveShoot(`s${index}`)).flat() };
    const args = ["--gardener-version", "1.146.0", "--check"];
    const { status, stdout } = await forecast(args, fleet);
    assert.equal(status, 2);
    assert.equal(stdout.match(/^roll +garden-dev\/s\d+ +cpu, gpu +4-10$/gm).length, 11);
    const ids = [...stdout.matchAll(/^ {2}- (\S+)/gm)].map(([, id]) => id);
    assert.match(ids.join(" "), /^seed:seed-eu@\w+$/);
    assert.equal((await forecast([...args, "--approve", ids[0]], fleet)).status, 0);
  });

  it("takes the running version where none is given, and says so", async () => {
    const result = await forecast(["--feature-gate", "NewWorkerPoolHash=true", "-o", "json"]);
    assert.match(result.json().findings.at(-1).message, /1\.119\.2/);
    assert.match(result.json().shoots[0].poolHashes, /currentVersion: 1\n.*\n +1: .*\n +2: /);
  });

  it("fails --check on a manifest without a live Shoot, unless it is said to be new", async () => {
    const added = { "new.json": shootNamed("new") };
    assert.equal((await forecast(["new.json", "--check"], added)).status, 2);
    for (const name of ["garden-dev/new", "all"]) {
      const result = await forecast(["new.json", "--check", "--new", name, "-o", "json"], added);
      assert.equal(result.status, 0);
      assert.ok(verdictsOf(result.json()).includes("garden-dev/new/cpu create"));
    }
  });

  it("finds a deleted Shoot with --base, also when it was the last", async () => {
    const trees = { "old/shop.json": shootNamed("shop"), "new/README.md": "" };
    const result = await forecast(["new", "--base", "old", "-o", "json"], trees);
    assert.deepEqual(
      verdictsOf(result.json()).filter((line) => !line.endsWith("none")),
      ["garden-dev/shop/cpu remove", "garden-dev/shop/gpu remove"],
    );
  });

  it("reads manifests or live state from standard input, and takes a namespace", async () => {
    const stdin = JSON.stringify({ ...edited, metadata: { name: "shop" } });
    const piped = await forecast(["-", "-n", "garden-dev", "-o", "json"], {}, { stdin });
    assert.ok(verdictsOf(piped.json()).includes("garden-dev/shop/cpu roll"));
    const live = { stdin: JSON.stringify(files["live.json"]) };
    const other = await runCli(["forecast", "shop.json", "--live", "-", "-o", "json"], files, live);
    assert.deepEqual(other.json().pools, piped.json().pools);
  });

  it("reports the rest of the fleet beside a corrupt secret", async () => {
    const live = { "live.json": listOf([...liveShoot("shop"), ...liveShoot("blog", "pools: {")]) };
    const result = await forecast(["shop.json", "--check", "-o", "json"], live);
    assert.equal(result.status, 1);
    assert.deepEqual(verdictsOf(result.json()), ["garden-dev/shop/cpu roll", "garden-dev/shop/gpu none"]);
    assert.match(result.stderr, /^error: .*garden-dev\/blog/);
    const { stdout } = await forecast([], live);
    assert.match(stdout, /incomplete/);
    assert.doesNotMatch(stdout, /No node is replaced/);
  });

  it("prints JSON for bad input too, with the problems of every file", async () => {
    const bad = { "shop.json": JSON.stringify(edited).replace('"1.33.4"', "1.30"), "live.json": "" };
    const result = await forecast(["shop.json", "--approvals", "absent", "-o", "json"], bad);
    assert.equal(result.status, 1);
    assert.deepEqual(codesOf(result), ["error wrong-type", "error file-unreadable", "error snapshot-empty"]);
    assert.match(result.stderr, /^error: shop\.json:1:\d+: .*spec\.kubernetes\.version .* 1\.30 /);
  });

  it("never takes the wrong file or an unreadable kubeconfig for a quiet seed", async () => {
    const wrong = await forecast([...running, "-o", "json"], { "live.json": edited });
    assert.deepEqual([wrong.status, codesOf(wrong)], [1, ["error no-live-shoots"]]);
    const absent = await runCli(["forecast", "--kubeconfig", "absent", "-o", "json"]);
    assert.deepEqual([absent.status, codesOf(absent)], [1, ["error cluster-unreadable"]]);
  });

  it("uses colour on a terminal only", async () => {
    assert.ok((await forecast(["shop.json"], {}, { colour: true })).stdout.includes("\u001b[31mroll"));
    assert.ok(!(await forecast(["shop.json"])).stdout.includes("\u001b"));
    const tty = { isTTY: true };
    assert.deepEqual(
      [wantsColour(tty, {}), wantsColour(tty, { NO_COLOR: "1" }), wantsColour({}, {})],
      [true, false, false],
    );
  });
});

describe("the command line", () => {
  const mistakes = {
    "": /Usage/,
    forcast: /Did you mean forecast/,
    forecast: /--live FILE/,
    "forecast --live a --kubeconfig b": /cannot be used with/,
    "forecast --live a --context b": /needs --kubeconfig/,
    "forecast - --live -": /only one/,
    "forecast --live a --output xml": /table, json, markdown/,
    "forecast --live a --gardener-version latest": /such as 1\.140\.5/,
    "forecast --live a --feature-gate NewWorkerPoolHash": /NAME=true/,
    "forecast --live a --feature-gate NewWorkerpoolHash=true": /Did you mean NewWorkerPoolHash/,
    "forecast --live a --new shop": /NAMESPACE\/NAME/,
    plan: /--landscape/,
  };
  for (const [line, message] of Object.entries(mistakes)) {
    it(`refuses "${line}" with status 1`, async () => {
      const { status, stdout, stderr } = await runCli(line.split(" ").filter(Boolean));
      assert.deepEqual([status, stdout], [1, ""]);
      assert.match(stderr, message);
    });
  }

  it("has help with examples, and a version", async () => {
    for (const command of [[], ["forecast"], ["plan"], ["render"]]) {
      const { status, stdout } = await runCli([...command, "--help"]);
      assert.equal(status, 0);
      assert.match(stdout, /Examples:/);
    }
    assert.equal((await runCli(["--version"])).stdout, `${require("../../package.json").version}\n`);
  });
});
