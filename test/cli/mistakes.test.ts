import assert from "node:assert/strict";
import { dump } from "js-yaml";
import { edited } from "../garden/garden-case";
import { listOf, liveShoot, runCli, shootNamed } from "./run-cli";

const version = ["--gardener-version", "1.119.2", "--check", "-o", "json"];
const findingsOf = (result) =>
  result.json().findings.map(({ code, location }) => [code, location?.file, location?.line]);

describe("a mistake in a landscape file", () => {
  const landscape = (cluster, manifests = "shop.json") => `apiVersion: shootwright/v1
kind: Landscape
gardenerVersion: 1.119.2
clusters:
  eu: ${cluster}
seeds:
  - cluster: eu
    shoots:
      - manifests: [${manifests}]
`;
  const plan = (text, ...flags) =>
    runCli(["plan", "--landscape", "l.yaml", "-o", "json", ...flags], {
      "l.yaml": text,
      "shop.json": shootNamed("shop"),
      "eu.json": listOf(liveShoot("shop")),
    });

  for (const [kubeconfig, said] of [
    ["~/seed.kubeconfig", /does not exist.*~ is not expanded/s],
    ["shop.json", /shop\.json is not a kubeconfig/],
    ["{secretConfig: seedEu}", /SHOOTWRIGHT_SECRET_seedEu.*text, and not its path/s],
  ]) {
    it(`has its line for the kubeconfig ${kubeconfig}`, async () => {
      const result = await plan(landscape(`{kubeconfig: ${kubeconfig}}`));
      assert.deepEqual(findingsOf(result), [["cluster-unreadable", "l.yaml", 5]]);
      assert.match(result.stderr, said);
    });
  }

  it("has its line for manifests that are not there", async () => {
    const result = await plan(landscape("{snapshot: eu.json}", "shap.json"));
    assert.deepEqual(findingsOf(result), [["no-such-file", "l.yaml", 9]]);
    assert.match(result.stderr, /shap\.json: no file matches/);
  });

  it("does not double the word for a seed that is called seed", async () => {
    const { stderr } = await plan(landscape("{kubeconfig: nope}").replaceAll(/\beu\b/g, "seed"));
    assert.match(stderr, /l\.yaml:5:\d+: seed: cluster seed: cannot read/);
  });

  it("says that a folder of snapshots is not there", async () => {
    assert.match((await plan(landscape("{snapshot: eu.json}"), "--snapshot", "nope")).stderr, /it does not exist/);
  });
});

describe("a forecast without a landscape", () => {
  it("does not ask for a version that an unreadable Cluster may tell", async () => {
    const [cluster] = liveShoot("shop");
    cluster.spec.shoot.spec.provider.workers[0].minimum = "2";
    const { json } = await runCli(["forecast", "--live", "eu.json", "-o", "json"], { "eu.json": listOf([cluster]) });
    assert.deepEqual(
      json().findings.map(({ code }) => code),
      ["wrong-type"],
    );
  });

  const forecast = (manifest, live = liveShoot("shop")) =>
    runCli(["forecast", "shop.yaml", "--live", "live.json", ...version], {
      "shop.yaml": manifest,
      "live.json": listOf(live),
    });

  for (const [right, wrong, line] of [
    ["kubeReserved", "kubeReserverd", 10],
    ["memory", "memmory", 12],
  ]) {
    it(`names ${wrong}, and offers no id for the roll that it would cause`, async () => {
      const result = await forecast(dump(shootNamed("shop")).replace(right, wrong));
      assert.deepEqual(findingsOf(result), [["kubelet-field-unknown", "shop.yaml", line]]);
      assert.match(result.stderr, new RegExp(`Did you mean ${right}\\?`));
      assert.deepEqual([result.status, result.json().approvals.pending], [1, []]);
    });
  }

  const pool = "spec.provider.workers.0";
  for (const [changes, fix] of [
    [{ [`${pool}.taint`]: [] }, "Did you mean taints?"],
    [{ [`${pool}.datavolumes`]: [] }, "Did you mean dataVolumes?"],
    [{ [`${pool}.machine.image.verison`]: "1" }, "Did you mean version?"],
    [{ "spec.kubernetes.kublet": {} }, "Did you mean kubelet?"],
    [{ "spec.provider.worker": [] }, "Did you mean workers?"],
    [{ [`${pool}.machineControllerManager.machineDrainTimout`]: "1h" }, "Did you mean machineDrainTimeout?"],
    [{ "spec.kubernetes.kubeAPIServer.evenTTL": "1h" }, "Did you mean eventTTL?"],
    [{ "metadata.anotations": {} }, "Did you mean annotations?"],
    [{ "spec.colour": "blue" }, "Remove it, or check its indentation."],
    [{ [`${pool}.kubelet`]: {} }, "Check its indentation: it belongs under spec.provider.workers[0].kubernetes."],
    [{ [`${pool}.machine.sysctls`]: {} }, "Check its indentation: it belongs under spec.provider.workers[0]."],
  ]) {
    const [field] = Object.keys(changes);
    it(`refuses ${field}, which would read as a field left out`, async () => {
      const text = dump(edited(shootNamed("shop"), changes));
      const line = text
        .split("\n")
        .findIndex((each) =>
          each.startsWith(`${" ".repeat(2 * (field.split(".").length - 1))}${field.split(".").at(-1)}:`),
        );
      const result = await forecast(text);
      assert.deepEqual(findingsOf(result), [["unknown-field", "shop.yaml", line + 1]]);
      assert.deepEqual([result.status, result.json().findings[0].fix], [1, fix]);
    });
  }

  it("lets the fields of a Shoot pass that no plan reads", async () => {
    const others = { "spec.dns": { domain: "a" }, [`${pool}.maxUnavailable`]: 0, [`${pool}.labels`]: { taint: "a" } };
    assert.deepEqual(findingsOf(await forecast(dump(edited(shootNamed("shop"), others)))), []);
  });

  it("lets a field pass that only older releases have, and any on a Gardener newer than is known", async () => {
    const older = { "spec.kubernetes.clusterAutoscaler.maxEmptyBulkDelete": 10 };
    assert.deepEqual(findingsOf(await forecast(dump(edited(shootNamed("shop"), older)))), []);
    const newer = await runCli(
      ["forecast", "shop.yaml", "--live", "live.json", "--gardener-version", "1.999.0", "--output", "json"],
      {
        "shop.yaml": dump(edited(shootNamed("shop"), { "spec.colour": "blue" })),
        "live.json": listOf(liveShoot("shop")),
      },
    );
    assert.deepEqual([findingsOf(newer), newer.json().pools[0].verdict], [[], "unknown"]);
  });

  it("points to the landscape file if an ignored shoot would roll, and only then", async () => {
    const live = liveShoot("shop");
    live[0].spec.shoot.metadata.annotations = { "shoot.gardener.cloud/ignore": "true" };
    const edit = dump(shootNamed("shop", { machineType: "m5.xlarge" }));
    const notices = async (...args) =>
      findingsOf(await forecast(...args)).filter(([code]) => code === "shoot-ignored").length;
    assert.deepEqual(
      [await notices(edit, live), await notices(edit), await notices(dump(shootNamed("shop")), live)],
      [1, 0, 0],
    );
  });
});
