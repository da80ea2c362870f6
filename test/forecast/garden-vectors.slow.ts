import assert from "node:assert/strict";
import { listOf, runCli } from "../cli/run-cli";
import { vectorFlags } from "../cli/vector-case";
import { readVectors } from "../vectors/read-vectors";

const vectors = [...readVectors("forecasts"), ...readVectors("forecasts-1.155")].filter((it) => !it.expected.error);
const clustersOf = (vector) => vector.live.items.filter(({ kind }) => kind === "Cluster").map(({ spec }) => spec);
const minorOf = (text) => Number(text.split(".")[1]);
const runsFrom146 = (vector) => clustersOf(vector).every(({ shoot }) => minorOf(shoot.status.gardener.version) >= 146);

async function fromGarden(vector) {
  const specs = clustersOf(vector);
  const profiles = new Map(specs.map(({ cloudProfile }) => [cloudProfile.metadata.name, cloudProfile]));
  const garden = listOf([...specs.map(({ shoot }) => shoot), ...profiles.values()]);
  const args = [
    "forecast",
    ...(vector.manifests.length > 0 ? ["-"] : []),
    "--live",
    "garden.json",
    ...vectorFlags(vector),
  ];
  const result = await runCli(args, { "garden.json": garden }, { stdin: JSON.stringify(vector.manifests) });
  assert.notEqual(result.status, 1, `${vector.name}: ${result.stderr}`);
  const { pools } = result.json();
  return vector.expected.pools.map((expected) => {
    const { verdict, key } = pools.find((it) => it.shoot === expected.shoot && it.pool === expected.pool);
    return {
      name: `${vector.name} ${expected.pool}`,
      expected,
      key,
      disruption: verdict === "live" ? "none" : verdict,
    };
  });
}

describe("Gardener's own results, reduced to their Shoots and CloudProfiles", function () {
  this.timeout(120_000);

  it("are met exactly from 1.146, with their keys", async () => {
    const exact = vectors.filter(runsFrom146);
    assert.ok(exact.length > 50);
    for (const vector of exact) {
      for (const { name, expected, key, disruption } of await fromGarden(vector)) {
        assert.deepEqual([name, disruption, key], [name, expected.disruption, expected.key]);
      }
    }
  });

  it("leave a lost secret open where nothing is changed, and ask for no approval", async () => {
    const vector = vectors.find(({ name }) => name === "v1.140.5/secret/lost-v1-gate-on");
    const garden = listOf(clustersOf(vector).flatMap(({ shoot, cloudProfile }) => [shoot, cloudProfile]));
    const args = ["forecast", "--live", "garden.json", "--check", ...vectorFlags(vector)];
    const result = await runCli(args, { "garden.json": garden });
    const verdicts = result.json().pools.map(({ verdict, underway }) => `${verdict} ${underway}`);
    assert.deepEqual([result.status, ...verdicts], [0, "unknown true", "unknown true"]);
  });

  it("are met or unknown before that, and mostly met", async () => {
    const pools = [];
    for (const vector of vectors.filter((it) => !runsFrom146(it))) pools.push(...(await fromGarden(vector)));
    const known = pools.filter(({ disruption }) => disruption !== "unknown");
    const wrong = known.filter(({ expected, disruption }) => disruption !== expected.disruption);
    assert.deepEqual(
      wrong.map(({ name }) => name),
      [],
    );
    assert.ok(known.length > pools.length * 0.7);
    const wrongKeys = known.filter(({ expected, key }) => key.before !== null && key.before !== expected.key.before);
    assert.deepEqual(
      wrongKeys.map(({ name }) => name),
      [],
    );
  });
});
