import assert from "node:assert/strict";
import path from "node:path";
import { parseDocuments } from "../../input/parse-documents";
import { listOf, liveShoot, runCli, shootNamed, verdictsOf } from "./run-cli";

const landscape = (more = {}) => ({
  apiVersion: "shootwright/v1",
  kind: "Landscape",
  gardenerVersion: "1.119.2",
  clusters: { eu: { snapshot: "eu.json" }, us: { snapshot: "us.json" } },
  seeds: [{ cluster: "eu", shoots: [{ manifests: ["shop.json"] }] }, { cluster: "us" }],
  ...more,
});
const files = {
  "env/landscape.json": landscape(),
  "env/eu.json": listOf(liveShoot("shop")),
  "env/us.json": listOf(liveShoot("blog")),
  "env/shop.json": shootNamed("shop", { machineType: "m5.xlarge" }),
  "blog.json": shootNamed("blog", { machineType: "m5.xlarge" }),
};
const run = (args, more = {}) => runCli([...args, "--landscape", "env/landscape.json"], { ...files, ...more });
const changes = (result) => verdictsOf(result.json()).filter((line) => !line.endsWith("none"));
const json = ["--check", "--output", "json"];
const example = path.resolve(__dirname, "../../landscapes/dev/offline.yaml");

describe("commands on a landscape", () => {
  for (const command of ["plan", "forecast"]) {
    it(`${command} fails --check until the id is in rolls.approved`, async () => {
      const refused = await run([command, ...json]);
      assert.deepEqual([refused.status, changes(refused)], [2, ["garden-dev/shop/cpu roll"]]);
      const rolls = { approved: refused.json().approvals.unapproved };
      assert.equal((await run([command, ...json], { "env/landscape.json": landscape({ rolls }) })).status, 0);
    });
  }

  it("plan prints JSON beside an error, with the other seeds' pools", async () => {
    const result = await run(["plan", ...json], { "env/us.json": "" });
    assert.deepEqual([result.status, changes(result)], [1, ["garden-dev/shop/cpu roll"]]);
    assert.deepEqual([result.json().credentials, result.json().networks, result.json().garden], [[], [], null]);
    assert.match(result.stderr, /us\.json.*snapshot-empty/);
  });

  it("forecast takes a version over the file's, for every seed", async () => {
    const result = await run(["forecast", "--gardener-version", "1.146.0", ...json]);
    assert.equal(changes(result).length, 4);
    assert.deepEqual(
      result.json().approvals.seeds.map(({ seed, pools }) => [seed, pools]),
      [
        ["eu", 2],
        ["us", 2],
      ],
    );
  });

  it("plan gates one gardenlet-owned seed's upgrade to 1.146, which rolls its pools on hash version 1", async () => {
    const planAt = (gardenerVersion, more = {}) => {
      const seeds = [{ cluster: "eu", gardenerVersion }, { cluster: "us" }];
      return run(["plan", ...json], { "env/landscape.json": landscape({ seeds, ...more }) });
    };
    const unchanged = await planAt("1.119.2");
    assert.deepEqual([unchanged.status, changes(unchanged)], [0, []]);
    const refused = await planAt("1.146.0");
    assert.deepEqual([refused.status, changes(refused)], [2, ["garden-dev/shop/cpu roll", "garden-dev/shop/gpu roll"]]);
    assert.equal((await planAt("1.146.0", { rolls: { approved: refused.json().approvals.unapproved } })).status, 0);
  });

  it("forecast finds the seed of a manifest from the command line, which replaces the file's own", async () => {
    const result = await run(["forecast", "blog.json", ...json]);
    assert.deepEqual([result.status, changes(result)], [2, ["garden-dev/blog/cpu roll"]]);
  });

  it("render prints the same configs and secret as YAML and as JSON", async () => {
    const { items } = (await runCli(["render", "--landscape", example, "-o", "json"])).json();
    const { status, stdout } = await runCli(["render", "--landscape", example]);
    assert.equal(status, 0);
    assert.deepEqual(
      parseDocuments(stdout, "output").value.map(({ value }) => value),
      items,
    );
    const secrets = items.filter(({ kind }) => kind !== "OperatingSystemConfig");
    assert.deepEqual(
      secrets.map(({ metadata }) => metadata.name),
      ["worker-pools-operatingsystemconfig-hashes"],
    );
    assert.ok(items.length > secrets.length);
  });

  it("render prints no object after an error", async () => {
    const { status, stdout, stderr } = await run(["render"], { "env/shop.json": "kind: [" });
    assert.deepEqual([status, stdout], [1, ""]);
    assert.match(stderr, /shop\.json/);
  });
});
