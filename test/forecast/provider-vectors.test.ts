import assert from "node:assert/strict";
import { forecastFleet } from "../../features/forecast/plan/forecast-fleet";
import { liveFleetOf } from "../../features/forecast/plan/live-fleet";
import { version } from "../../gardener/version";
import { shootSchema } from "../../objects/shoot";
import { listOf, runCli } from "../cli/run-cli";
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

describe("ids that release 0.1.0 printed for a provider's edits", () => {
  const encrypted = (pool, value) => Object.assign(pool.volume, { encrypted: value });
  const table = [
    ["was unknown, and is a roll", "alicloud/data-volume-added/k8s-1.35", () => {}, "bb60586a"],
    ["was unknown, and is a roll", "gcp/nested-virtualization-on/k8s-1.35", () => {}, "67c0cce8"],
    [
      "leaves out what a webhook keeps",
      "alicloud/config-added/k8s-1.35",
      (stored, edited) => {
        encrypted(stored, true);
        encrypted(edited, undefined).size = "77Gi";
      },
      "1a944475",
    ],
  ];
  for (const [about, name, amend, digest] of table) {
    it(`approves ${name}, which ${about}`, async () => {
      const vector = readVectors("providers").find((each) => each.name === name);
      const { live, manifests } = JSON.parse(JSON.stringify(vector).replaceAll("1.155.2", "1.149.3"));
      amend(live.items[0].spec.shoot.spec.provider.workers[0], manifests[0].spec.provider.workers[0]);
      const status = async (...args) =>
        (
          await runCli(["forecast", "a.json", "--live", "b.json", "--check", ...args], {
            "a.json": listOf(manifests),
            "b.json": live,
          })
        ).status;
      assert.deepEqual([await status(), await status("--approve", `garden-dev/shop/cpu@${digest}`)], [2, 0]);
    });
  }
});
