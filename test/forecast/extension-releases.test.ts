import assert from "node:assert/strict";
import { ApiError } from "../../cluster/api-error";
import { forecastFleet } from "../../features/forecast/plan/forecast-fleet";
import { liveFleetOf } from "../../features/forecast/plan/live-fleet";
import { readSeed } from "../../features/forecast/read/read-seed";
import { planOwnedShoot } from "../../features/nodes/plan/plan-owned";
import { version } from "../../gardener/version";
import { listOf, runCli } from "../cli/run-cli";
import { readVectors } from "../vectors/read-vectors";
import { change, manifest, set, settled, storedShoot, target } from "./example-seed";

const config = (providerConfig) => ({ "pool.providerConfig": { kind: "WorkerConfig", ...providerConfig } });
const virtual = config({ nodeTemplate: { capacity: { cpu: 2 }, virtualCapacity: { dongle: 1 } } });
const sevSnp = config({ cpuOptions: { amdSevSnp: "enabled" } });
const iops = config({ volume: { iops: 4000 } });
const disk = (fields) => ({ "pool.dataVolumes": [{ name: "a", size: "10Gi", ...fields }] });
const group = config({ serverGroup: { policy: "affinity" } });
const preserved = {
  ...config({}),
  "metadata.annotations": { "openstack.provider.extensions.gardener.cloud/worker-preserve-hash": "true" },
};

function upgrade(type, [from, to], kubernetes, settings, { state = "v2", edit = undefined } = {}) {
  const given = set({ "spec.provider.type": type, "spec.kubernetes.version": kubernetes, ...settings });
  const live = liveFleetOf(settled(storedShoot(given), state));
  const manifests = edit ? [manifest(storedShoot(given, set(edit)))] : [];
  const extensions = new Map([[type, { running: version(from), next: version(to) }]]);
  const gates = { NewWorkerPoolHash: state !== "v1" };
  const { pools, findings } = forecastFleet({ live, manifests }, { ...target({ gates }), extensions });
  return { ...pools[0], codes: findings.map(({ code }) => code) };
}

describe("an upgrade of a provider extension", () => {
  // Provider, releases, Kubernetes version, the pool's settings, verdict, hash version.
  const table = [
    ["aws", ["1.73.0", "1.76.2"], "1.34.1", sevSnp, "roll"],
    ["aws", ["1.73.0", "1.76.2"], "1.33.4", sevSnp, "none"],
    ["aws", ["1.73.0", "1.75.0"], "1.34.1", sevSnp, "unknown"],
    ["aws", ["1.75.0", "1.76.2"], "1.34.1", sevSnp, "unknown"],
    ["aws", ["1.75.0", "1.75.0"], "1.34.1", sevSnp, "none"],
    ["aws", ["1.73.0", "1.75.0"], "1.34.1", iops, "none"],
    ["aws", ["1.66.2", "1.67.0"], "1.34.1", iops, "roll"],
    ["aws", ["1.66.2", "1.67.0"], "1.33.4", iops, "none"],
    ["aws", ["1.66.2", "1.67.0"], "1.34.1", {}, "none"],
    ["aws", ["1.66.2", "1.67.0"], "1.34.1", iops, "none", "v1"],
    ["aws", ["1.66.2", "1.67.0"], "1.33.4", virtual, "roll"],
    ["aws", ["1.65.4", "1.66.0"], "1.33.4", virtual, "roll"],
    ["aws", ["1.61.2", "1.62.0"], "1.33.4", config({}), "roll"],
    ["aws", ["1.61.2", "1.62.0"], "1.33.4", disk({}), "none"],
    ["aws", ["1.56.1", "1.57.0"], "1.33.4", {}, "roll"],
    ["aws", ["1.56.1", "1.57.0"], "1.33.4", iops, "none", "v1"],
    ["gcp", ["1.42.2", "1.43.0"], "1.33.4", disk({ type: "pd-ssd" }), "roll"],
    ["gcp", ["1.42.2", "1.43.0"], "1.33.4", disk({}), "none"],
    ["gcp", ["1.43.3", "1.44.0"], "1.33.4", config({}), "roll"],
    ["gcp", ["1.43.3", "1.44.0"], "1.33.4", disk({ encrypted: true }), "roll"],
    ["gcp", ["1.49.6", "1.50.0"], "1.35.0", config({}), "roll"],
    ["gcp", ["1.49.6", "1.50.0"], "1.34.1", config({}), "none"],
    ["gcp", ["1.49.6", "1.50.0"], "1.34.1", virtual, "roll"],
    ["gcp", ["1.54.1", "1.58.2"], "1.35.0", config({ minCpuPlatform: "x" }), "none"],
    ["azure", ["1.51.2", "1.52.0"], "1.33.4", config({ diagnosticsProfile: { enabled: true } }), "roll"],
    ["azure", ["1.51.2", "1.52.0"], "1.33.4", config({ diagnosticsProfile: {} }), "none"],
    ["azure", ["1.52.3", "1.53.0"], "1.33.4", config({}), "roll"],
    ["azure", ["1.59.0", "1.60.0"], "1.35.0", config({}), "roll"],
    ["azure", ["1.59.0", "1.60.0"], "1.34.1", virtual, "roll"],
    ["azure", ["1.59.0", "1.60.0"], "1.34.1", config({}), "none"],
    ["openstack", ["1.52.0", "1.53.0"], "1.35.0", group, "roll"],
    ["openstack", ["1.52.0", "1.53.0"], "1.34.1", group, "none"],
    ["openstack", ["1.47.0", "1.48.0"], "1.33.4", preserved, "roll", "v1"],
    ["openstack", ["1.47.0", "1.48.0"], "1.33.4", preserved, "none"],
    ["openstack", ["1.47.0", "1.48.0"], "1.33.4", config({}), "none", "v1"],
    ["alicloud", ["1.60.0", "1.75.0"], "1.33.4", disk({}), "none"],
    ["aws", ["1.76.2", "1.77.0"], "1.34.1", disk({}), "unknown"],
    ["aws", ["1.76.2", "1.77.0"], "1.34.1", {}, "none"],
    ["aws", ["1.77.0", "1.77.0"], "1.34.1", iops, "none"],
    ["metal", ["0.27.0", "0.28.0"], "1.33.4", config({}), "unknown"],
  ];
  for (const [type, releases, kubernetes, settings, verdict, state] of table) {
    it(`${type} ${releases.join(" to ")}, ${kubernetes} ${state ?? "v2"}: ${JSON.stringify(settings)} is ${verdict}`, () => {
      const pool = upgrade(type, releases, kubernetes, settings, { state });
      assert.equal(pool.verdict, verdict);
      assert.deepEqual(
        pool.reasons.map(({ field, before, after }) => [field, before, after]),
        verdict === "none" ? [] : [[`extension ${type}`, ...releases]],
      );
      assert.ok(!pool.underway);
    });
  }

  it("rolls nothing where an edit takes away what the new release would hash", () => {
    assert.equal(upgrade("aws", ["1.73.0", "1.76.2"], "1.34.1", sevSnp, { edit: config({}) }).verdict, "live");
  });

  it("rolls the pools of a shoot that the stack owns too", () => {
    const shoot = storedShoot(set({ "spec.kubernetes.version": "1.34.1", ...iops }));
    const [live] = liveFleetOf(settled(shoot)).shoots;
    const input = { live, manifest: manifest(shoot), records: {}, operatingSystemConfigs: [], adopt: false };
    const [{ record }] = planOwnedShoot(input, target()).wanted.pools;
    const verdictAt = (next) => {
      const extensions = new Map([["aws", { running: version("1.66.2"), next: version(next) }]]);
      return planOwnedShoot({ ...input, records: { cpu: record } }, { ...target(), extensions }).forecast.pools[0]
        .verdict;
    };
    assert.deepEqual([verdictAt("1.66.2"), verdictAt("1.67.0")], ["none", "roll"]);
  });

  it("warns of a release that has no hash version 1, for the pools that are on it", () => {
    const codes = (next, state) => upgrade("gcp", ["1.53.0", next], "1.33.4", {}, { state }).codes;
    assert.deepEqual(
      [codes("1.54.0", "v1"), codes("1.53.4", "v1"), codes("1.54.0", "v2")],
      [["extension-needs-hash-version-2"], [], []],
    );
  });

  it("has an id for each release, and leaves alone the id of an edit that it adds nothing to", () => {
    const ids = ["1.67.0", "1.68.0"].map((next) => upgrade("aws", ["1.66.2", next], "1.34.1", iops).id);
    assert.notEqual(ids[0], ids[1]);
    const edit = { "pool.machine.type": "m5.xlarge" };
    assert.equal(upgrade("aws", ["1.72.0", "1.73.0"], "1.33.4", {}, { edit }).id, change(set(edit)).id);
  });
});

describe("where an extension's releases come from", () => {
  const vectors = readVectors("providers");
  const { live } = vectors.find(({ name }) => name === "aws/extension-upgrade-sev-snp/k8s-1.34");
  const chart = "registry.example/charts/provider-aws";
  const deployment = (tag, namespace = "extension-provider-aws-x7k2p") => ({
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name: "gardener-extension-provider-aws", namespace },
    spec: {
      template: { spec: { containers: [{ name: "main", image: `registry.example:5000/provider-aws:${tag}` }] } },
    },
  });
  const extension = (ref, values = undefined) => ({
    apiVersion: "operator.gardener.cloud/v1alpha1",
    kind: "Extension",
    metadata: { name: "amazon" },
    spec: {
      resources: [{ kind: "Worker", type: "aws" }],
      deployment: { extension: { helm: { ociRepository: { ref } }, values } },
    },
  });
  const controller = (fields, apiVersion = "v1") => ({
    apiVersion: `core.gardener.cloud/${apiVersion}`,
    kind: "ControllerDeployment",
    metadata: { name: "provider-aws" },
    ...fields,
  });
  const [older, newer] = ["v1.73.0", "v1.76.2"].map((tag) => extension(`${chart}:${tag}`));

  async function forecast(args, { onSeed = [], files = {}, source = ["--live", "seed.json"] } = {}) {
    const all = { "seed.json": listOf([...live.items, ...onSeed]), ...files };
    const run = await runCli(["forecast", ...args, ...source, "--check", "-o", "json"], all);
    const { pools, findings } = run.json();
    const codes = findings.map(({ code }) => code).filter((code) => code.includes("extension"));
    return { outcome: [run.status, pools[0]?.verdict, ...codes], pools, findings };
  }

  it("agrees with all 125 vectors through the flags", async function () {
    this.timeout(60_000);
    for (const { name, extension: given, gardenerVersion, live: seed, manifests, expected } of vectors) {
      const flags = [
        ...["--gardener-version", gardenerVersion, "--extension", `${given.type}=${given.version}`],
        ...(given.previousVersion ? ["--running-extension", `${given.type}=${given.previousVersion}`] : []),
      ];
      const files = { "seed.json": seed, "shoots.json": listOf(manifests) };
      const { pools } = await forecast([...(manifests.length > 0 ? ["shoots.json"] : []), ...flags], { files });
      const actual = pools.map(({ verdict }) => (verdict === "live" ? "none" : verdict));
      assert.deepEqual([name, actual], [name, expected.pools.map(({ disruption }) => disruption)]);
    }
  });

  const next = ["--extension", "aws=v1.76.2"];
  const rolls = [2, "roll"];
  const table = [
    ["the seed's Deployment", next, [deployment("v1.73.0@sha256:ab")], undefined, rolls],
    ["a seed that has the release", next, [deployment("v1.76.2")], undefined, [0, "none"]],
    [
      "not the operator's own copy",
      next,
      [deployment("v1.76.2"), deployment("v1.73.0", "runtime-extension-aws")],
      undefined,
      [0, "none"],
    ],
    ["nothing", next, [], undefined, [0, "none", "extension-release-assumed"]],
    ["the seed, for the next one", ["--running-extension", "aws=1.73.0"], [deployment("v1.76.2")], undefined, rolls],
    ["an Extension", [], [deployment("v1.73.0")], [newer], rolls],
    [
      "an Extension's values",
      [],
      [deployment("v1.73.0")],
      [extension(`${chart}:v1.73.0`, { image: { tag: "v1.76.2" } })],
      rolls,
    ],
    ["a dumped Extension", [], [older], [newer], rolls],
    ["--base", ["--base", "base.json"], [], [newer], rolls],
    ["a manifest that differs from the flag", ["--extension", "aws=1.73.0"], [], [newer], rolls],
    [
      "a ControllerDeployment",
      [],
      [deployment("v1.73.0")],
      [controller({ helm: { ociRepository: { repository: chart, tag: "v1.76.2" } } })],
      rolls,
    ],
    [
      "an old ControllerDeployment",
      [],
      [deployment("v1.73.0")],
      [controller({ providerConfig: { values: { image: { tag: "v1.76.2" } } } }, "v1beta1")],
      rolls,
    ],
    [
      "not a digest",
      [],
      [deployment("v1.73.0")],
      [extension(`${chart}@sha256:ab`)],
      [0, "none", "extension-release-unreadable"],
    ],
    [
      "not two places at odds",
      ["--extension", "aws=1.72.0"],
      [deployment("v1.71.0")],
      [newer],
      [1, "none", "extension-release-conflict"],
    ],
    [
      "a newer release",
      ["--extension", "aws=1.99.0"],
      [],
      undefined,
      [2, "unknown", "extension-release-unknown", "extension-release-assumed"],
    ],
    ["a newer release that stays", [], [deployment("v1.99.0")], undefined, [0, "none", "extension-release-unknown"]],
    ["not a misspelt type", ["--extension", "provider-aws=1.76.2"], [], undefined, [1, "none", "unknown-extension"]],
  ];
  for (const [name, args, onSeed, manifests, outcome] of table) {
    it(name, async () => {
      const files = { "new.json": listOf(manifests ?? []), "base.json": older };
      assert.deepEqual(
        (await forecast([...(manifests ? ["new.json"] : []), ...args], { onSeed, files })).outcome,
        outcome,
      );
    });
  }

  for (const [value, message] of [
    ["aws", /Give TYPE=VERSION/],
    ["aws=1.76", /Give a full version for aws/],
    ["aws=latest", /Give a full version for aws/],
    ["aws=1.73.0,aws=1.76.2", /both 1\.73\.0 and 1\.76\.2/],
  ]) {
    it(`refuses --extension ${value}`, async () => {
      const { status, stderr } = await runCli(["forecast", "--live", "seed.json", "--extension", value]);
      assert.equal(status, 1);
      assert.match(stderr, message);
    });
  }

  const landscape = (seed, rest = {}) => ({
    apiVersion: "shootwright/v1",
    kind: "Landscape",
    gardenerVersion: "1.155.2",
    clusters: { eu: { snapshot: "seed.json" }, runtime: { snapshot: "runtime.json" } },
    seeds: [{ cluster: "eu", ...seed }],
    ...rest,
  });
  const source = ["--landscape", "landscape.yaml"];

  it("gates seeds[].extensions in forecast and in plan, until it is approved", async () => {
    const seed = { extensions: { aws: "1.76.2" } };
    const files = { "landscape.yaml": landscape(seed), "runtime.json": listOf([]) };
    const onSeed = [deployment("v1.73.0")];
    const { outcome, pools } = await forecast([], { onSeed, files, source });
    assert.deepEqual(outcome, rolls);
    const plan = async (approved) => {
      const all = {
        ...files,
        "seed.json": listOf([...live.items, ...onSeed]),
        "landscape.yaml": landscape(seed, { rolls: { approved } }),
      };
      return (await runCli(["plan", ...source, "--check"], all)).status;
    };
    assert.deepEqual([await plan([]), await plan([pools[0].id])], [2, 0]);
  });

  it("sets the garden section's Extension against the garden's", async () => {
    const garden = {
      apiVersion: "operator.gardener.cloud/v1alpha1",
      kind: "Garden",
      metadata: { name: "garden" },
      spec: {},
    };
    const files = {
      "landscape.yaml": landscape({}, { garden: { cluster: "runtime", manifest: "garden.json" } }),
      "garden.json": listOf([garden, newer]),
      "runtime.json": listOf([older]),
    };
    assert.deepEqual((await forecast([], { files, source })).outcome, rolls);
  });

  it("does without the Deployment where it may not be listed", async () => {
    const fleet = await readSeed({
      label: "seed",
      async *list({ kind }) {
        if (kind === "Deployment") throw new ApiError("list deployments", 403, "");
        yield* live.items.filter((item) => item.kind === kind);
      },
      get: async () => undefined,
    });
    assert.deepEqual([fleet.shoots.length, fleet.releases.size, fleet.findings], [1, 0, []]);
  });
});
