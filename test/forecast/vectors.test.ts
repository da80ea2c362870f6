import assert from "node:assert/strict";
import { forecastFleet } from "../../features/forecast/plan/forecast-fleet";
import { liveFleetOf } from "../../features/forecast/plan/live-fleet";
import { shootName } from "../../features/forecast/plan/pool-view";
import { planOwnedShoot } from "../../features/nodes/plan/plan-owned";
import { version } from "../../gardener/version";
import { shootSchema } from "../../objects/shoot";
import { readVectors } from "../vectors/read-vectors";

const byName = (left, right) => `${left.shoot}/${left.pool}`.localeCompare(`${right.shoot}/${right.pool}`);

function assertAgrees(forecasts, { name, expected }) {
  const errors = forecasts.flatMap(({ findings }) => findings).filter(({ severity }) => severity === "error");
  assert.deepEqual(
    errors.map(({ code }) => code),
    expected.error ? ["pool-hashes-corrupt"] : [],
    `${name}: ${errors[0]?.message}`,
  );
  if (expected.error) return;
  const pools = forecasts.flatMap((forecast) => forecast.pools);
  const actual = {
    name,
    pools: pools
      .map(({ shoot, pool, verdict, key, hashVersion }) => ({
        shoot,
        pool,
        disruption: verdict === "live" ? "none" : verdict,
        key,
        hashVersion,
      }))
      .sort(byName),
    shoots: forecasts.flatMap(({ shoots }) => shoots).sort(byName),
  };
  assert.deepEqual(actual, { name, pools: expected.pools.toSorted(byName), shoots: expected.shoots.toSorted(byName) });
  for (const { verdict, reasons } of pools)
    assert.ok(verdict === "none" || reasons.length > 0, `${name} has no reason`);
}

describe("forecasts computed by Gardener's own code", () => {
  const cases = [...readVectors("forecasts"), ...readVectors("forecasts-1.155")].map((vector) => ({
    vector,
    live: liveFleetOf(vector.live.items),
    manifests: vector.manifests.map((manifest) => ({ shoot: shootSchema.parse(manifest) })),
    target: { gardenerVersion: version(vector.gardenerVersion), featureGates: vector.featureGates, now: new Date(0) },
  }));

  it("agrees on all 349 for shoots that gardenlet owns", () => {
    assert.equal(cases.length, 349);
    for (const { vector, live, manifests, target } of cases) {
      assertAgrees([forecastFleet({ live, manifests }, target)], vector);
    }
  });

  it("agrees on all 349 for shoots that the stack takes over", () => {
    for (const { vector, live, manifests, target } of cases) {
      const plans = live.shoots.map((shoot) => {
        const manifest = manifests.find((it) => shootName(it.shoot) === shootName(shoot.shoot)) ?? shoot;
        // Before 1.97 and from 1.146 there is no secret to show that the shoot has nodes.
        const operatingSystemConfigs = ["some-other-config"];
        return planOwnedShoot({ live: shoot, manifest, records: {}, operatingSystemConfigs, adopt: false }, target);
      });
      assertAgrees(
        plans.map(({ forecast }) => forecast),
        vector,
      );
    }
  });
});
