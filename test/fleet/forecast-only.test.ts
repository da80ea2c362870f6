import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { listOf, runCli } from "../cli/run-cli";
import {
  clusterOf,
  codesIn,
  larger,
  manifestOf,
  outcomes,
  profile,
  seedOf,
  storedOf,
} from "../forecast/garden-objects";
import { scratchFolder, writeFiles } from "../support/scratch";

const on = (seed, shoot) => ({
  ...shoot,
  spec: { ...shoot.spec, seedName: seed },
  status: { ...shoot.status, seedName: seed },
});
const stored = [storedOf("shop"), on("us", storedOf("blog")), on("asia", storedOf("wiki"))];

function plan(sections, files = {}, command = ["plan"]) {
  const clusters = Object.fromEntries(["garden", "west", "east"].map((name) => [name, { snapshot: `${name}.json` }]));
  const fleet = { cluster: "garden", manifests: ["shoots/"], apply: false, ...sections.fleet };
  return runCli([...command, "--landscape", "landscape.yaml", "--check", "-o", "json"], {
    "landscape.yaml": { apiVersion: "shootwright/v1", kind: "Landscape", clusters, ...sections, fleet },
    "garden.json": listOf([profile, seedOf("eu", "1.150.0"), ...stored]),
    "west.json": listOf([clusterOf(stored[0])]),
    "east.json": listOf([clusterOf(stored[1])]),
    "shoots/all.json": listOf(["shop", "blog", "wiki", "fresh"].map((name) => manifestOf(name, larger))),
    ...files,
  });
}

const placed = ({ pools }) => pools.map(({ shoot, seed, verdict }) => `${shoot} ${seed} ${verdict}`).sort();
const seeds = [{ cluster: "west" }, { cluster: "east", gardenerVersion: "1.150.0" }];

describe("a fleet with apply: false", () => {
  it("takes a project's first Shoot as new once it is declared, though kubectl's output lacks the project", async () => {
    const first = { ...manifestOf("first"), metadata: { namespace: "garden-new", name: "first" } };
    const verdict = async (fleet, command?) => {
      const result = await plan({ fleet }, { "shoots/all.json": listOf([first]) }, command);
      return [result.status, result.json().pools.find(({ shoot }) => shoot === "garden-new/first").verdict];
    };
    assert.deepEqual(await verdict({}), [2, "unknown"]);
    assert.deepEqual(await verdict({ new: ["garden-new/first"] }), [0, "create"]);
    for (const name of ["garden-new/first", "all"]) {
      assert.deepEqual(await verdict({}, ["forecast", "--new", name]), [0, "create"]);
    }
  });

  it("warns that fleet.delete has no effect", async () => {
    const warns = async (fleet) => codesIn((await plan({ fleet })).json()).includes("fleet-not-applied");
    assert.deepEqual([await warns({ delete: ["garden-dev/old"] }), await warns({})], [true, false]);
  });

  it("points to {kustomize: FOLDER} when a kustomization is listed as plain files", async () => {
    const { stderr } = await plan({}, { "shoots/kustomization.yaml": "resources: [all.json]\nnamePrefix: x-\n" });
    assert.match(stderr, /kustomization-ignored.*\n.*\{kustomize: FOLDER\}/);
  });

  it("lists the shoots of a shared row by name, whatever their seeds", async () => {
    const names = [..."abcdefghijklmnop"];
    const shoots = names.map((name, index) => on(index % 2 ? "eu" : "us", storedOf(name)));
    const { stdout } = await runCli(["forecast", "shoots.json", "--live", "garden.json"], {
      "garden.json": listOf([profile, ...shoots]),
      "shoots.json": listOf(names.map((name) => manifestOf(name, larger))),
    });
    assert.ok(stdout.includes(`garden-dev: ${names.join(", ")}`), stdout);
  });

  it("is forecast from the garden alone, and gated", async () => {
    const result = await plan({});
    assert.deepEqual(placed(result.json()), [
      "garden-dev/blog us roll",
      "garden-dev/fresh null create",
      "garden-dev/shop eu roll",
      "garden-dev/wiki asia roll",
    ]);
    assert.equal(result.status, 2);
    assert.equal((await plan({ rolls: { approved: result.json().approvals.unapproved } })).status, 0);
  });

  it("is matched to the listed seeds by itself, in plan and in forecast", async () => {
    for (const command of [["plan"], ["forecast"], ["forecast", "shoots/"]]) {
      assert.deepEqual(placed((await plan({ seeds }, {}, command)).json()), [
        "garden-dev/blog east roll",
        "garden-dev/fresh null create",
        "garden-dev/shop west roll",
        "garden-dev/wiki asia roll",
      ]);
    }
  });

  it("forecasts an upgrade of every seed that the garden knows, without a manifest", async () => {
    const result = await plan({ gardenerVersion: "1.151.0", fleet: { manifests: [] } });
    assert.deepEqual([result.status, outcomes(result.json())], [0, ["wiki/a live", "shop/a live", "blog/a live"]]);
  });

  it("shares a manifest with a seed's own list, but refuses a second one", async () => {
    const own = { seeds: [{ cluster: "west", gardenerVersion: "1.150.0", shoots: [{ manifests: ["own.json"] }] }] };
    const same = await plan(own, { "own.json": manifestOf("shop", larger) });
    assert.deepEqual(
      [same.status, placed(same.json()).filter((it) => it.includes("shop"))],
      [2, ["garden-dev/shop west roll"]],
    );
    const other = await plan(own, { "own.json": manifestOf("shop") });
    assert.deepEqual([other.status, codesIn(other.json()).includes("shoot-listed-twice")], [1, true]);
  });

  it("calls no shoot unchanged whose manifest or garden cannot be read", async () => {
    const noGarden = await plan({ seeds }, { "garden.json": "" });
    assert.deepEqual([noGarden.status, outcomes(noGarden.json())], [1, []]);
    const broken = await plan(
      {},
      { "shoots/all.json": manifestOf("shop", (_, pool) => Object.assign(pool, { maximum: "x" })) },
    );
    assert.deepEqual([broken.status, outcomes(broken.json())], [1, ["wiki/a none", "blog/a none"]]);
    const empty = await plan({}, { "shoots/all.json": listOf([]) });
    assert.deepEqual([empty.status, codesIn(empty.json())], [1, ["no-manifests"]]);
  });

  it("says what to install where nothing can render a kustomization", async () => {
    const { PATH } = process.env;
    process.env.PATH = scratchFolder();
    try {
      const result = await plan({ fleet: { manifests: [{ kustomize: "shoots" }, { kustomize: "absent" }] } });
      assert.deepEqual([result.status, codesIn(result.json())], [1, ["kustomize-missing", "kustomize-failed"]]);
      assert.match(result.stderr, /landscape\.yaml:\d+:\d+: kustomize shoots: neither kustomize nor kubectl/);
    } finally {
      process.env.PATH = PATH;
    }
  });

  it("is what init writes for a garden, and plans as it is written", async () => {
    const folder = scratchFolder({ "garden.kubeconfig": "" });
    assert.equal(
      (await runCli(["init", folder, "--garden-kubeconfig", path.join(folder, "garden.kubeconfig")])).status,
      0,
    );
    const landscape = path.join(folder, "landscapes/dev/landscape.yaml");
    assert.match(
      readFileSync(landscape, "utf8"),
      /garden: \{kubeconfig: "..\/..\/garden.kubeconfig"\}[\s\S]*apply: false/,
    );
    writeFiles(folder, { "garden.json": JSON.stringify(listOf([profile, storedOf("shop")])) });
    const result = await runCli([
      "plan",
      "--landscape",
      landscape,
      "--snapshot",
      `garden=${folder}/garden.json`,
      "-o",
      "json",
    ]);
    assert.deepEqual([result.status, outcomes(result.json())], [0, ["shop/a none"]]);
  });
});
