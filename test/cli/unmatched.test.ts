import assert from "node:assert/strict";
import { listOf, liveShoot, runCli, shootNamed } from "./run-cli";

const landscape = (group = {}, approved = []) => ({
  apiVersion: "shootwright/v1",
  kind: "Landscape",
  gardenerVersion: "1.119.2",
  clusters: { eu: { snapshot: "eu.json" } },
  seeds: [{ cluster: "eu", shoots: [{ manifests: ["fresh.json"], ...group }] }],
  rolls: { approved },
});
const files = { "eu.json": listOf(liveShoot("shop")), "fresh.json": shootNamed("fresh") };

describe("a manifest without a live Shoot", () => {
  const forecast = (args, more = {}) =>
    runCli(["forecast", "fresh.json", "--live", "eu.json", "--check", ...args], { ...files, ...more });

  it("is approved neither by its ids nor by the seed's", async () => {
    const more = { "shop.json": shootNamed("shop", { machineType: "m5.xlarge" }) };
    const { approvals } = (await forecast(["shop.json", "-o", "json"], more)).json();
    const ids = [...approvals.unapproved, ...approvals.seeds.map(({ id }) => id)];
    const approve = ["shop.json", ...ids.flatMap((id) => ["--approve", id])];
    const { status, stdout } = await forecast(approve, more);
    assert.equal(status, 2);
    assert.doesNotMatch(stdout, /Every disruption is approved/);
    assert.equal((await forecast([...approve, "--new", "garden-dev/fresh"], more)).status, 0);
  });

  it("gets the flag that declares it new, in place of an id", async () => {
    for (const output of ["table", "markdown"]) {
      const { stdout } = await forecast(["-o", output]);
      assert.match(stdout, /^ {2}--new garden-dev\/fresh$/m);
      assert.doesNotMatch(stdout, /@[\da-f]{8}/);
    }
  });

  it("must be listed as new in a landscape", async () => {
    const plan = (file, ...args) =>
      runCli(["plan", "--landscape", "l.json", "--check", ...args], { ...files, "l.json": file });
    const { unapproved } = (await plan(landscape(), "-o", "json")).json().approvals;
    const { status, stdout } = await plan(landscape({}, unapproved));
    assert.equal(status, 2);
    assert.match(stdout, /the list `new` .*\n {2}- garden-dev\/fresh\n/);
    assert.equal((await plan(landscape({ new: ["garden-dev/fresh"] }))).status, 0);
  });
});
