import assert from "node:assert/strict";

export function vectorFlags({ gardenerVersion, featureGates }) {
  const gates = Object.entries(featureGates).flatMap(([name, on]) => ["--feature-gate", `${name}=${on}`]);
  return ["--gardener-version", gardenerVersion, ...gates, "--output", "json", "--check"];
}

const sorted = (items) => items.toSorted((a, b) => `${a.shoot} ${a.pool}`.localeCompare(`${b.shoot} ${b.pool}`));

/** Compares a run with `vectorFlags` to what Gardener's own code did. */
export function assertAgrees({ name, expected }, { status, stdout, stderr }) {
  const output = JSON.parse(stdout);
  if (expected.error) {
    assert.equal(status, 1, name);
    assert.ok(
      output.findings.some(({ severity }) => severity === "error"),
      name,
    );
    return;
  }
  const pools = output.pools.map(({ shoot, pool, verdict, key, hashVersion }) => {
    return { shoot, pool, disruption: verdict === "live" ? "none" : verdict, key, hashVersion };
  });
  const disrupts = expected.pools.some(({ disruption }) => ["roll", "drain", "remove"].includes(disruption));
  assert.deepEqual(
    { name, stderr, status, pools: sorted(pools), shoots: sorted(output.shoots) },
    { name, stderr: "", status: disrupts ? 2 : 0, pools: sorted(expected.pools), shoots: sorted(expected.shoots) },
  );
}
