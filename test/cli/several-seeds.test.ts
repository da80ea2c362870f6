import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { dump } from "js-yaml";
import { listOf, liveShoot, runCli, shootNamed, verdictsOf } from "./run-cli";

const bigger = { machineType: "m5.xlarge" };
const on = (seedName, shoot) => ({ ...shoot, spec: { ...shoot.spec, seedName } });

function liveOn(seedName, name) {
  const [cluster, secret] = liveShoot(name);
  cluster.spec.shoot.status.seedName = seedName;
  return [cluster, secret];
}

const rolls = (result) =>
  result.json().pools.flatMap(({ verdict, seed, shoot }) => (verdict === "roll" ? `${seed} ${shoot}` : []));
const problems = (result) => result.json().findings.flatMap(({ severity, code }) => (severity === "info" ? [] : code));

describe("several kubeconfigs", () => {
  const seeds = { eu: liveOn("seed-eu", "shop"), us: liveOn("seed-us", "blog"), empty: [] };
  /** A stand-in for API servers, which answers lists under one path for each seed. */
  const server = createServer((request, response) => {
    const [, seed, ...rest] = request.url.split("?")[0].split("/");
    const items = seeds[seed]?.filter(({ kind }) => `${kind.toLowerCase()}s` === rest.at(-1));
    response.writeHead(items ? 200 : 403).end(JSON.stringify({ ...listOf(items), metadata: {} }));
  });
  before(() => once(server.listen(0, "127.0.0.1"), "listening"));
  after(() => server.close());

  function forecast(...args) {
    const names = [...Object.keys(seeds), "shut"];
    const kubeconfig = (current) => ({
      "current-context": current,
      contexts: names.map((name) => ({ name, context: { cluster: name } })),
      clusters: names.map((name) => ({
        name,
        cluster: { server: `http://127.0.0.1:${server.address().port}/${name}` },
      })),
    });
    return runCli(["forecast", "shoots.json", "--check", "-o", "json", ...args.flatMap((arg) => arg.split(" "))], {
      ...Object.fromEntries(names.map((name) => [name, kubeconfig(name)])),
      "shoots.json": [shootNamed("shop", bigger), shootNamed("blog", bigger)],
    });
  }

  for (const args of [
    "--kubeconfig eu --kubeconfig us",
    "--kubeconfig eu --kubeconfig us --kubeconfig ./eu",
    "--kubeconfig eu --context eu --context us",
    "--kubeconfig us --context eu --kubeconfig eu --context us",
  ]) {
    it(`are all read with ${args}`, async () => {
      const result = await forecast(args);
      assert.deepEqual([rolls(result), problems(result)], [["seed-eu garden-dev/shop", "seed-us garden-dev/blog"], []]);
      assert.deepEqual(
        result.json().approvals.seeds.map(({ seed }) => seed),
        ["seed-eu", "seed-us"],
      );
    }).timeout(30_000);
  }

  it("keep their forecasts beside one that cannot be read, whose shoots are not called new", async () => {
    const result = await forecast("--kubeconfig shut --kubeconfig eu");
    assert.deepEqual([result.status, problems(result)], [1, ["cluster-unreadable"]]);
    assert.deepEqual(verdictsOf(result.json()), ["garden-dev/shop/cpu roll", "garden-dev/shop/gpu none"]);
  });

  it("are each checked for being a seed", async () => {
    assert.deepEqual(problems(await forecast("--kubeconfig eu --kubeconfig us --kubeconfig empty")), [
      "no-live-shoots",
    ]);
  });

  it("do not share one context", async () => {
    assert.match((await forecast("--kubeconfig eu --kubeconfig us --context us")).stderr, /once for each/);
  });

  it("are refused, as any second file is, where one is taken", async () => {
    for (const args of [
      "snapshot --to a --kubeconfig eu --kubeconfig us",
      "snapshot --to a --kubeconfig eu --context eu --context us",
      "plan --landscape a --landscape b",
      "forecast --live a --approvals a --approvals b",
    ]) {
      const { status, stderr } = await runCli(args.split(" "));
      assert.equal(status, 1);
      assert.match(stderr, /is given twice/);
    }
  });
});

describe("the manifests of other seeds", () => {
  const fleet = (settings = {}) => Array.from({ length: 20 }, (_, index) => shootNamed(`s${index}`, settings));
  const pinned = (shoots) => shoots.map((shoot, index) => on(index % 2 ? "seed-us" : "seed-ap", shoot));
  const forecast = (shoots, args = [], base = undefined) =>
    runCli(
      ["forecast", "now.json", "--live", "eu.json", "--check", ...(base ? ["--base", "base.json"] : []), ...args],
      {
        "eu.json": listOf(liveShoot("shop")),
        "now.json": [shootNamed("shop"), ...shoots],
        "base.json": [shootNamed("shop"), ...(base ?? [])],
      },
    );

  for (const [name, shoots, said] of [
    ["that name their seed", pinned(fleet()), /20 shoots are not on this seed, but on seed-ap, seed-us /],
    ["that name none", fleet(), /20 shoots are not on this seed /],
    ["also a single one", [on("seed-us", shootNamed("blog"))], /1 shoot is not on this seed, but on seed-us /],
  ]) {
    it(`get one line and no advice to call them new: ${name}`, async () => {
      for (const output of ["table", "markdown"]) {
        const { status, stdout } = await forecast(shoots, ["-o", output]);
        assert.equal(status, 2);
        assert.match(stdout, said);
        assert.doesNotMatch(stdout, /\bnew\b|No node is replaced/);
        assert.ok(stdout.split("\n").length < 10, stdout);
      }
    });
  }

  it("are not made new by --new all, but by their name", async () => {
    const verdict = async (value) =>
      (await forecast([on("seed-us", shootNamed("blog"))], ["-o", "json", "--new", value]))
        .json()
        .pools.find(({ shoot }) => shoot === "garden-dev/blog");
    const { verdict: withAll, seed } = await verdict("all");
    assert.deepEqual([withAll, seed, (await verdict("garden-dev/blog")).verdict], ["unknown", "seed-us", "create"]);
  });

  it("stop nobody where the base shows that they do not change", async () => {
    const { status, stdout } = await forecast(fleet(), [], fleet());
    assert.equal(status, 0);
    assert.match(stdout, /20 shoots are not on this seed/);
  });

  it("are unknown where one changes or is deleted, and told from one that is added", async () => {
    const open = async (shoots, base, args = []) => {
      const { pools } = (await forecast(shoots, ["-o", "json", ...args], base)).json();
      return verdictsOf({ pools: pools.filter(({ pool, verdict }) => pool === "cpu" && verdict !== "none") }).sort();
    };
    const edited = [shootNamed("s0", bigger), ...fleet().slice(1), shootNamed("fresh")];
    assert.deepEqual(await open(edited, fleet(), ["--new", "all"]), [
      "garden-dev/fresh/cpu create",
      "garden-dev/s0/cpu unknown",
    ]);
    assert.deepEqual(await open(pinned(fleet()).slice(0, 19), pinned(fleet())), ["garden-dev/s19/cpu unknown"]);
  });
});

describe("a landscape's plan", () => {
  const plan = (files, args = []) =>
    runCli(["plan", "--landscape", "l.json", "--check", "-o", "json", ...args], {
      "l.json": {
        apiVersion: "shootwright/v1",
        kind: "Landscape",
        gardenerVersion: "1.119.2",
        clusters: { eu: { snapshot: "eu.json" }, us: { snapshot: "us.json" } },
        seeds: [{ cluster: "eu", shoots: [{ manifests: ["shoots"] }] }, { cluster: "us" }],
      },
      "eu.json": listOf([...liveShoot("shop"), ...liveShoot("wiki")]),
      "us.json": listOf(liveOn("seed-us", "blog")),
      "base/shop.json": shootNamed("shop"),
      "base/wiki.json": shootNamed("wiki"),
      "none/README.md": "",
      ...files,
    });
  const removed = (result) => verdictsOf(result.json()).filter((each) => each.endsWith("cpu remove"));

  it("sees a deleted manifest with --base, also the last one", async () => {
    const one = await plan({ "shoots/shop.json": shootNamed("shop") }, ["--base", "base"]);
    assert.deepEqual([one.status, removed(one)], [2, ["garden-dev/wiki/cpu remove"]]);
    const all = await plan({ "shoots/README.md": "" }, ["--base", "base"]);
    assert.deepEqual([all.status, removed(all).length], [2, 2]);
  });

  it("says that a base is absent or empty", async () => {
    const files = { "shoots/shop.json": shootNamed("shop") };
    assert.deepEqual(problems(await plan(files, ["--base", "nope"])), ["no-such-file"]);
    assert.deepEqual(problems(await plan(files, ["--base", "none"])), ["no-manifests"]);
  });

  it("names each pool's seed as the landscape does", async () => {
    assert.deepEqual(rolls(await plan({ "shoots/shop.json": shootNamed("shop", bigger) })), ["eu garden-dev/shop"]);
  });

  it("names the seed of a shoot that is listed under another", async () => {
    const result = await plan({ "shoots/blog.json": shootNamed("blog", bigger) });
    assert.equal(result.status, 2);
    assert.match(result.stdout, /1 shoot is not on this seed, but on us/);
  });

  for (const [fault, text, code] of [
    ["a schema error", dump(shootNamed("wiki")).replace("1.33.4", "1.30"), "wrong-type"],
    ["a syntax error", `${dump(shootNamed("wiki"))}a: [`, "input-syntax"],
  ]) {
    it(`and a forecast show the other files' rolls beside ${fault}, which is no deletion`, async () => {
      const files = { "shoots/shop.json": shootNamed("shop", bigger), "shoots/wiki.yaml": text };
      const args = ["forecast", "shoots", "--live", "eu.json", "--base", "base", "-o", "json"];
      const live = {
        "eu.json": listOf([...liveShoot("shop"), ...liveShoot("wiki")]),
        "base/a.json": shootNamed("wiki"),
      };
      for (const result of [await plan(files, ["--base", "base"]), await runCli(args, { ...files, ...live })]) {
        assert.deepEqual([result.status, problems(result), rolls(result).length, removed(result)], [1, [code], 1, []]);
        if (code === "wrong-type") assert.doesNotMatch(verdictsOf(result.json()).join(), /wiki/);
      }
    });
  }
});
