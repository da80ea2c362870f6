import assert from "node:assert/strict";
import { compareEdits, disagreementsOf, isDefect } from "../../sandbox/oracle/compare";
import { forecastOf } from "../../sandbox/oracle/forecast-of";
import { GardenerError, Oracle } from "../../sandbox/oracle/oracle";
import { playEdit } from "../../sandbox/oracle/play-edit";
import { randomEdit } from "../../sandbox/oracle/random-edit";
import { readVectors } from "../vectors/read-vectors";

describe("the oracle", () => {
  let oracle;
  before(async () => {
    oracle = await Oracle.start();
  });
  after(() => oracle?.stop());

  it("gives the keys that were recorded from Gardener 1.155.2", async () => {
    for (const { name, live, expected } of readVectors("forecasts-1.155")) {
      for (const { shoot, cloudProfile } of live.items
        .filter(({ kind }) => kind === "Cluster")
        .map(({ spec }) => spec)) {
        const path = `${shoot.metadata.namespace}/${shoot.metadata.name}`;
        const recorded = expected.pools.filter((pool) => pool.shoot === path && pool.key.before);
        if (recorded.length === 0) continue;
        const { pools } = await oracle.reconcile(shoot, cloudProfile);
        const keys = pools.map(({ key }) => key).sort();
        assert.deepEqual(keys, recorded.map(({ key }) => key.before).sort(), name);
      }
    }
  });

  it("agrees with the forecast on 300 random edits", async () => {
    const { pools, refused, disagreements } = await compareEdits(oracle, 1, 300);
    assert.deepEqual(disagreements.filter(isDefect), []);
    const unknown = disagreements.filter(({ fault }) => fault === "unknown");
    assert.ok(unknown.length <= 6, JSON.stringify(unknown));
    for (const [outcome, count] of Object.entries({ ...pools, refused: refused.total })) {
      assert.ok(count >= 10, `only ${count} times ${outcome}`);
    }
  });

  it("reports a forecast that misses a roll, and one that cries wolf", async () => {
    const found = new Set();
    for (let seed = 1; seed <= 20; seed++) {
      const edit = randomEdit(seed);
      const played = await playEdit(oracle, edit);
      if (!played) continue;
      const forecast = forecastOf(edit, played);
      const pools = forecast.pools.map((pool) => ({ ...pool, verdict: pool.verdict === "roll" ? "none" : "roll" }));
      for (const { fault } of disagreementsOf(played, { ...forecast, pools })) found.add(fault);
    }
    assert.ok(found.has("missed roll") && found.has("false alarm"), [...found].join());
  });

  it("goes on answering after a Shoot that Gardener's code cannot reconcile", async () => {
    const { cloudProfile } = randomEdit(1);
    const shoot = { spec: { kubernetes: { version: "latest" } } };
    await assert.rejects(
      oracle.reconcile(shoot, cloudProfile),
      (error) => error instanceof GardenerError && /semantic version/i.test(error.message),
    );
    assert.ok(
      (await oracle.gardenRoles()).some(({ metadata }) => metadata.name === "gardener.cloud:system:project-viewer"),
    );
  });
});
