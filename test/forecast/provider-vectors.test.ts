import assert from "node:assert/strict";
import { forecastFleet } from "../../features/forecast/plan/forecast-fleet";
import { liveFleetOf } from "../../features/forecast/plan/live-fleet";
import { version } from "../../gardener/version";
import { shootSchema } from "../../objects/shoot";
import { readVectors } from "../vectors/read-vectors";

const disruptions = (pools) => pools.map(({ verdict }) => (verdict === "live" ? "none" : verdict));

describe("forecasts computed by the provider extensions' own code", () => {
  const vectors = readVectors("providers");

  function assertAgree(cases, extensionsOf) {
    const actual = cases.map((vector) => {
      const manifests = vector.manifests.map((manifest) => ({ shoot: shootSchema.parse(manifest) }));
      const target = { gardenerVersion: version(vector.gardenerVersion), now: new Date(0) };
      const input = { live: liveFleetOf(vector.live.items), manifests };
      return [vector.name, disruptions(forecastFleet(input, { ...target, extensions: extensionsOf(vector) }).pools)];
    });
    assert.deepEqual(
      actual,
      cases.map(({ name, expected }) => [name, expected.pools.map(({ disruption }) => disruption)]),
    );
  }

  it("agrees on all 125", () => {
    assert.equal(vectors.length, 125);
    assertAgree(vectors, ({ extension: { type, version: next, previousVersion = next } }) => {
      return new Map([[type, { running: version(previousVersion), next: version(next) }]]);
    });
  });

  it("agrees on the edits when no release is named", () => {
    assertAgree(
      vectors.filter(({ extension }) => !extension.previousVersion),
      () => undefined,
    );
  });
});
