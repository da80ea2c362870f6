import assert from "node:assert/strict";
import { isStored, mergedShoot } from "../../features/forecast/plan/differs";
import { listOf, runCli } from "../cli/run-cli";
import { all, clusterOf, codesIn, larger, manifestOf, outcomes, profile, seedOf, storedOf } from "./garden-objects";

/** `forecast --check` of the manifests against these objects of a garden, and of a seed. */
async function forecast(manifests, live, flags = [], files = {}) {
  const args = ["forecast", ...(manifests.length > 0 ? ["new.json"] : []), "--live", "live.json", "--check", ...flags];
  const result = await runCli([...args, "-o", "json"], {
    "new.json": listOf(manifests),
    "live.json": listOf([profile, ...live]),
    ...files,
  });
  return { status: result.status, ...result.json() };
}

const confined = (shoot) => {
  shoot.spec.maintenance.confineSpecUpdateRollout = true;
};
const labelled = (_, pool) => {
  pool.labels = { tier: "web" };
};
const reserving = (_, pool) => {
  pool.kubernetes = { kubelet: { kubeReserved: { cpu: "200m" } } };
};

describe("a forecast from the garden's objects", () => {
  it("judges edits, new Shoots and deletions, and says that the model admitted them", async () => {
    const manifests = [
      manifestOf("big", larger),
      manifestOf("same"),
      manifestOf("tier", labelled),
      manifestOf("fresh"),
    ];
    const live = ["big", "same", "tier", "gone"].map((name) => storedOf(name));
    const base = listOf(["big", "same", "tier", "gone", "long-gone"].map((name) => manifestOf(name)));
    const result = await forecast(manifests, live, ["--base", "base.json"], { "base.json": base });
    assert.deepEqual(outcomes(result).sort(), [
      "big/a roll",
      "fresh/a create",
      "gone/a remove",
      "same/a none",
      "tier/a live",
    ]);
    assert.deepEqual([result.status, codesIn(result)], [2, ["admission-modelled"]]);
    assert.deepEqual(result.admission, {
      dryRun: [],
      model: ["garden-dev/big", "garden-dev/fresh", "garden-dev/tier"],
    });
    assert.deepEqual([...new Set(result.pools.map(({ seed }) => seed))], ["eu", null]);
  });

  it("gives the ids that the seed gives, from 1.146", async () => {
    const [garden, seed] = [[storedOf("shop")], [clusterOf(storedOf("shop"))]];
    const ids = [];
    for (const live of [garden, seed, [...garden, ...seed]])
      ids.push((await forecast([manifestOf("shop", larger)], live)).approvals.unapproved);
    assert.equal(ids[0].length, 1);
    assert.deepEqual(ids, [ids[0], ids[0], ids[0]]);
  });

  it("does not call a Shoot new whose project kubectl did not print", async () => {
    const other = manifestOf("shop", (shoot) => Object.assign(shoot.metadata, { namespace: "garden-prod" }));
    const result = await forecast([other], [storedOf("blog")]);
    assert.deepEqual([result.status, outcomes(result)], [2, ["blog/a none", "shop/a unknown"]]);
  });

  it("suggests the Shoot that a manifest without a namespace may mean", async () => {
    const bare = manifestOf("shop", (shoot) => Object.assign(shoot.metadata, { namespace: undefined }));
    const { status, findings } = await forecast([bare], [storedOf("shop")]);
    assert.deepEqual([status, findings.length], [2, 1]);
    assert.match(findings[0].message, /did you mean garden-dev\/shop/);
  });

  it("takes the next Gardener from the Seed, and fails on a garden without Shoots", async () => {
    const upgraded = await forecast([], [storedOf("shop"), seedOf("eu", "1.151.0"), seedOf("us", "1.153.0")]);
    assert.deepEqual(
      upgraded.pools[0].reasons.map(({ before, after }) => [before, after]),
      [["1.150.0", "1.151.0"]],
    );
    const empty = await forecast([], []);
    assert.deepEqual([empty.status, codesIn(empty)], [1, ["no-live-shoots"]]);
  });

  it("before 1.146 is what both hash versions give, and otherwise unknown with the way to tell", async () => {
    const live = ["big", "same", "kubelet"].map((name) => storedOf(name, undefined, { gardener: "1.140.5" }));
    const result = await forecast(
      [manifestOf("big", larger), manifestOf("same"), manifestOf("kubelet", reserving)],
      live,
    );
    assert.deepEqual(outcomes(result), ["big/a roll", "kubelet/a unknown", "same/a none"]);
    assert.ok(codesIn(result).includes("hash-versions-not-read"));
    assert.match(result.pools[1].reasons[0].note, /only its seed tells/);
    assert.deepEqual(
      result.pools.map(({ key }) => key.before),
      [null, null, null],
    );
    const approved = await forecast([manifestOf("kubelet", reserving)], live, ["--approve", result.pools[1].id]);
    assert.equal(approved.status, 0);
    assert.deepEqual(outcomes(await forecast([], live.slice(0, 1), ["--gardener-version", "1.146.0"])), [
      "big/a unknown",
    ]);
  });

  it("shows a change that gardenlet has not taken up as under way", async () => {
    const ahead = storedOf("shop", larger);
    ahead.metadata.generation = 2;
    const result = await forecast([manifestOf("shop", larger)], [ahead]);
    assert.deepEqual(
      [result.status, outcomes(result), codesIn(result)],
      [0, ["shop/a none underway"], ["reconcile-pending"]],
    );
  });
});

describe("an edit that confineSpecUpdateRollout holds", () => {
  const held = storedOf("shop", all(confined, larger), { writtenAt: "2026-12-02T09:00:00Z" });
  const onSeed = clusterOf(storedOf("shop", confined));

  it("is unknown and under way from the garden alone, and needs approval when a change releases it", async () => {
    const kept = await forecast([manifestOf("shop", all(confined, larger))], [held]);
    assert.deepEqual([kept.status, outcomes(kept), codesIn(kept)], [0, ["shop/a unknown underway"], ["edits-held"]]);
    const released = await forecast([manifestOf("shop", larger)], [held]);
    assert.deepEqual([released.status, outcomes(released)], [2, ["shop/a unknown"]]);
  });

  it("is only a notice where the spec is older than the last reconcile", async () => {
    const result = await forecast([manifestOf("shop", confined)], [storedOf("shop", confined)]);
    assert.deepEqual([result.status, outcomes(result), codesIn(result)], [0, ["shop/a none"], ["edits-may-be-held"]]);
  });

  it("is a roll under way with the seed, which a revert calls off and a further edit does not excuse", async () => {
    const kept = await forecast([manifestOf("shop", all(confined, larger))], [held, onSeed]);
    assert.deepEqual([kept.status, outcomes(kept)], [0, ["shop/a roll underway"]]);
    assert.deepEqual(
      kept.pools[0].reasons.map(({ before, after }) => [before, after]),
      [["small", "large"]],
    );
    assert.ok(codesIn(kept).includes("edits-held"));
    assert.deepEqual(outcomes(await forecast([manifestOf("shop", confined)], [held, onSeed])), ["shop/a none"]);
    const further = await forecast([manifestOf("shop", all(confined, larger, reserving))], [held, onSeed]);
    assert.deepEqual([further.status, outcomes(further)], [2, ["shop/a roll"]]);
  });
});

describe("--base alone", () => {
  const base = listOf([profile, manifestOf("big"), manifestOf("same"), manifestOf("gone")]);
  const next = listOf([profile, manifestOf("big", larger), manifestOf("same"), manifestOf("fresh")]);
  const run = (...args) =>
    runCli([...args, "--base", "base.json", "-o", "json"], { "base.json": base, "new.json": next });

  it("stands for the live Shoots", async () => {
    const result = await run("forecast", "new.json", "--check", "--gardener-version", "1.150.0");
    assert.deepEqual(outcomes(result.json()), ["big/a roll", "fresh/a create", "gone/a remove", "same/a none"]);
    assert.deepEqual([result.status, codesIn(result.json())], [2, ["base-as-live"]]);
  });

  it("warns that it assumes a Gardener version, and deletes nothing without manifests", async () => {
    const result = (await run("forecast")).json();
    assert.deepEqual(outcomes(result), ["big/a none", "gone/a none", "same/a none"]);
    assert.deepEqual(codesIn(result), ["base-as-live", "version-assumed"]);
  });
});

describe("maintenance without a seed", () => {
  // The profile's strategy for alpha is `patch`, and 1.1.1 is the newest of 1.1 that is not deprecated.
  const behind = (_, pool) => {
    pool.machine.image.version = "1.1.0";
  };
  const fleet = { cluster: "garden", manifests: ["shop.json"], apply: false };
  const files = {
    "garden.json": listOf([profile, storedOf("shop", behind)]),
    "shop.json": manifestOf("shop", behind),
    "profile.json": profile,
    "landscape.yaml": {
      apiVersion: "shootwright/v1",
      kind: "Landscape",
      clusters: { garden: { snapshot: "garden.json" } },
      fleet,
    },
  };

  for (const source of ["--live garden.json", "--landscape landscape.yaml", "--base shop.json --base profile.json"]) {
    it(`plays the windows from ${source}`, async () => {
      const result = await runCli(
        ["maintenance", ...source.split(" "), "--at", "2027-01-03T22:10:00Z", "-o", "json"],
        files,
      );
      assert.equal(result.status, 0, result.stderr);
      const pools = result.json().windows.flatMap((window) => window.pools);
      assert.deepEqual(
        pools.map(({ verdict, imageVersion }) => [verdict, imageVersion]),
        [["roll", { before: "1.1.0", after: "1.1.1" }]],
      );
    });
  }
});

describe("whether a manifest differs from the stored Shoot", () => {
  const kubelet = (settings) => (_, pool) => Object.assign(pool, { kubernetes: { kubelet: settings } });
  const pool = (settings) => (_, it) => Object.assign(it, settings);
  const cases = [
    [
      "a quantity in another spelling",
      kubelet({ kubeReserved: { cpu: "100m" } }),
      kubelet({ kubeReserved: { cpu: 0.1 } }),
      true,
    ],
    [
      "a duration in another spelling",
      kubelet({ evictionPressureTransitionPeriod: "4m0s" }),
      kubelet({ evictionPressureTransitionPeriod: "4m" }),
      true,
    ],
    [
      "a label that only looks like a quantity",
      pool({ labels: { cpu: "1000m" } }),
      pool({ labels: { cpu: "1" } }),
      false,
    ],
    [
      "a volume's size, which is hashed as text",
      pool({ volume: { size: "1Gi" } }),
      pool({ volume: { size: "1024Mi" } }),
      false,
    ],
    ["a field that is dropped", labelled, undefined, false],
    [
      "a key that is dropped from a providerConfig",
      pool({ providerConfig: { a: 1, b: 2 } }),
      pool({ providerConfig: { a: 1 } }),
      false,
    ],
  ];
  it("is not so for annotations that kubectl apply leaves alone", () => {
    const manifest = manifestOf("shop");
    // As kubectl writes it, with an empty block of annotations.
    const applied = JSON.stringify({ ...manifest, metadata: { ...manifest.metadata, annotations: {} } });
    const annotations = { "kubectl.kubernetes.io/last-applied-configuration": applied, "by/hand": "yes" };
    const stored = storedOf("shop");
    Object.assign(stored.metadata, { annotations, managedFields: undefined });
    assert.equal(isStored(mergedShoot(stored, { shoot: manifest }, undefined), stored), true);
  });

  for (const [name, before, after, same] of cases) {
    it(`is ${same ? "not " : ""}so for ${name}`, () => {
      const stored = storedOf("shop", before);
      assert.equal(isStored(mergedShoot(stored, { shoot: manifestOf("shop", after) }, undefined), stored), same);
    });
  }
});

describe("a base without a Shoot, as the only source", () => {
  it("fails the check until the manifests are declared new", async () => {
    const files = { "shop.json": manifestOf("shop", larger), "old.json": listOf([profile]) };
    const check = async (...flags) => {
      const result = await runCli(
        ["forecast", "shop.json", "--base", "old.json", "--check", "-o", "json", ...flags],
        files,
      );
      return [result.status, outcomes(result.json())];
    };
    assert.deepEqual(await check(), [2, ["shop/a unknown"]]);
    assert.deepEqual(await check("--new", "all"), [0, ["shop/a create"]]);
  });
});
