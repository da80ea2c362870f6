import assert from "node:assert/strict";
import path from "node:path";
import { listOf, liveShoot, runCli, shootNamed, verdictsOf } from "./run-cli";

const landscape = (eu = ["shoots"], us = []) => ({
  apiVersion: "shootwright/v1",
  kind: "Landscape",
  gardenerVersion: "1.119.2",
  clusters: { eu: { snapshot: "eu.json" }, us: { snapshot: "us.json" } },
  seeds: Object.entries({ eu, us }).map(([cluster, patterns]) => ({
    cluster,
    shoots: patterns.map((pattern) => ({ manifests: [pattern] })),
  })),
});
const edited = shootNamed("shop", { machineType: "m5.xlarge" });
const withoutNamespace = (shoot) => ({ ...shoot, metadata: { name: shoot.metadata.name } });
const files = {
  "l.json": landscape(),
  "eu.json": listOf(liveShoot("shop")),
  "us.json": listOf(liveShoot("blog")),
  "shoots/shop.json": edited,
  "old/shop.json": shootNamed("shop"),
};
const roll = "garden-dev/shop/cpu roll";
const both = (shoot, verdict) => [`${shoot}/cpu ${verdict}`, `${shoot}/gpu ${verdict}`];

async function forecast(args, more = {}, file = "l.json") {
  const result = await runCli(["forecast", "--landscape", file, "--check", "-o", "json", ...args], {
    ...files,
    ...more,
  });
  return [result.status, ...verdictsOf(result.json()).filter((line) => !line.endsWith("none"))];
}

describe("forecast flags beside a landscape's own manifests", () => {
  it("keep those manifests", async () => {
    for (const args of [
      ["--new", "garden-dev/fresh"],
      ["--new", "all"],
      ["-n", "garden-dev"],
      ["--base", "old"],
    ]) {
      assert.deepEqual(await forecast(args), [2, roll], args.join(" "));
    }
  });

  it("declare one of them new", async () => {
    for (const name of ["garden-dev/fresh", "all"]) {
      const result = await forecast(["--new", name], { "shoots/fresh.json": shootNamed("fresh") });
      assert.deepEqual(result, [2, ...both("garden-dev/fresh", "create"), roll]);
    }
  });

  it("declare one new that has no namespace", async () => {
    const result = await forecast(["--new", "all"], { "shoots/fresh.json": withoutNamespace(shootNamed("fresh")) });
    assert.deepEqual(result, [2, ...both("/fresh", "create"), roll]);
  });

  it("give them a namespace", async () => {
    assert.deepEqual(await forecast(["-n", "garden-dev"], { "shoots/shop.json": withoutNamespace(edited) }), [2, roll]);
  });

  it("find a deleted Shoot on any seed, and doubt one without a namespace", async () => {
    const blog = shootNamed("blog");
    const removed = await forecast(["--base", "old"], { "old/blog.json": blog });
    assert.deepEqual(removed, [2, roll, ...both("garden-dev/blog", "remove")]);
    for (const manifests of [[], ["shoots"]]) {
      const doubted = await forecast([...manifests, "--base", "old"], { "old/blog.json": withoutNamespace(blog) });
      assert.deepEqual(doubted, [2, roll, ...both("/blog", "unknown")]);
    }
  });

  it("take no manifest for deleted that is unreadable, or listed under another seed", async () => {
    assert.deepEqual(await forecast(["--base", "old"], { "shoots/shop.json": "kind: Shoot\nspec: [" }), [1]);
    const moved = await forecast(["--base", "old", "--new", "all"], { "l.json": landscape([], ["shoots"]) });
    assert.deepEqual(moved, [0, ...both("garden-dev/shop", "create")]);
  });

  it("fail on a base that is not there", async () => {
    assert.deepEqual(await forecast(["--base", "missing"]), [1, roll]);
  });

  it("change nothing for shoots that the stack owns", async () => {
    const example = path.resolve(__dirname, "../../landscapes/dev/offline.yaml");
    const args = ["--base", path.join(path.dirname(example), "shoots"), "--new", "all", "-n", "other"];
    assert.deepEqual(await forecast(args, {}, example), await forecast([], {}, example));
  });
});
