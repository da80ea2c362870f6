import assert from "node:assert/strict";
import { openLandscape } from "../../cli/open-landscape";
import { planLandscape } from "../../cli/plan-landscape";
import { secretsFromEnvironment } from "../../config/secret-ref";
import { joinSpec, splitSpec } from "../../plan/node-config/spec-texts";
import { wantedObjects } from "../../plan/node-config/wanted-objects";
import { liveShoot } from "../../sandbox/seed/live-shoot";
import { writeFiles } from "../support/scratch";
import { cloudProfile, keys, owned, shoot, TestLandscape } from "./fixtures";
import { hashesName } from "./seed-view";

const namespace = "shoot--dev--shop";
const onVersion1 = `pools:\n    - name: cpu\n      currentVersion: 1\n      hashVersionToOSCKey:\n        1: ${keys.v1}\n`;

function secret(name, labels, stringData, metadata = {}) {
  return { apiVersion: "v1", kind: "Secret", metadata: { name, namespace, labels, ...metadata }, stringData };
}
const hashes = (pools) => secret(hashesName, {}, { pools });
const bundles = ["ca-bundle", "ca-kubelet-bundle"].map((name) =>
  secret(name, { name }, { "bundle.crt": `${name} text\n` }),
);

function cluster(options = {}, uid = "here") {
  const spec = { shoot: liveShoot({ shoot: shoot(), cloudProfile, ...options }), cloudProfile };
  return {
    apiVersion: "extensions.gardener.cloud/v1alpha1",
    kind: "Cluster",
    metadata: { name: namespace, uid },
    spec,
  };
}

async function plan(snapshots, seed = { shoots: [owned(["shop"])] }, manifest = shoot()) {
  const landscape = new TestLandscape();
  const clusters = {};
  for (const [name, items] of Object.entries(snapshots)) {
    writeFiles(landscape.folder, { [`${name}.json`]: JSON.stringify({ apiVersion: "v1", kind: "List", items }) });
    clusters[name] = { snapshot: `${name}.json` };
  }
  landscape.write({ clusters, seeds: [{ cluster: "here", ...seed }] }, manifest);
  const result = await planLandscape(openLandscape(landscape.file, secretsFromEnvironment({}), new Date(0)).value);
  const errors = result.forecast.findings.filter(({ severity }) => severity === "error").map(({ code }) => code);
  return {
    ...result,
    errors,
    nodes: result.sections.seeds.work?.shoots[0],
    verdicts: result.forecast.pools.map(({ verdict }) => verdict),
  };
}

/** The seed after an `up` of `manifest`. */
async function applied(seed = {}, manifest = shoot()) {
  const { nodes } = await plan({ here: [cluster(), ...bundles] }, { ...seed, shoots: [owned(["shop"])] }, manifest);
  return [cluster(), ...bundles, ...wantedObjects(nodes)];
}
const fileOf = ({ nodes }, path) =>
  nodes.pools[0].reconcile.spec.files.find((file) => file.path === path).content.inline.text;
const gateOff = { featureGates: { NewWorkerPoolHash: false } };

describe("the plan of an owned shoot", () => {
  it("names everything that the seed lacks at once", async () => {
    const { errors } = await plan({ here: [cluster({ status: { advertisedAddresses: [] } })] });
    assert.deepEqual(errors, ["ca-bundle-missing", "ca-bundle-missing", "api-server-unknown"]);
    assert.deepEqual((await plan({ here: [] })).errors, ["cluster-object-missing"]);
  });

  it("takes the newest CA bundle, and the current SSH key before the previous", async () => {
    const ssh = (name, time) =>
      secret(name, { name: "ssh-keypair", "last-rotation-initiation-time": time }, { "id_rsa.pub": name });
    const newer = secret(
      "a-newer",
      { name: "ca-kubelet-bundle" },
      { "bundle.crt": "newer" },
      { creationTimestamp: "2026-01-01T00:00:00Z" },
    );
    const result = await plan({
      here: [cluster(), ...bundles, newer, ssh("first", ""), ssh("third", "1000"), ssh("second", "999")],
    });
    assert.equal(fileOf(result, "/var/lib/kubelet/ca.crt"), "newer");
    assert.deepEqual(fileOf(result, "/var/lib/gardener-user-authorized-keys").trim().split("\n"), ["third", "second"]);
  });

  it("is refused during gardenlet's last operation, even if the shoot is ignored", async () => {
    const status = { lastOperation: { type: "Reconcile", state: "Processing" } };
    assert.deepEqual((await plan({ here: [cluster({ status }), ...bundles] })).errors, ["gardenlet-active"]);
  });

  it("compares with what was last applied, and not with the Cluster, so that a revert is a roll", async () => {
    const larger = shoot("shop", { type: "m5.xlarge" });
    const here = await applied({}, larger);
    assert.deepEqual((await plan({ here }, undefined, larger)).verdicts, ["none"]);
    assert.deepEqual((await plan({ here })).verdicts, ["roll"]);
  });

  it("restores a deleted secret with its hash versions, but does not hand the shoot back without it", async () => {
    const here = (await applied(gateOff)).filter(({ metadata }) => metadata.name !== hashesName);
    const { nodes, verdicts } = await plan({ here });
    assert.deepEqual([nodes.pools[0].key, verdicts], [keys.v1, ["none"]]);
    const handedBack = await plan({ here }, { shoots: [{ ...owned(["shop"]), owner: "gardenlet" }] });
    assert.deepEqual(handedBack.errors, ["hand-back-without-secret"]);
  });

  it("refuses a shoot that two entries find", async () => {
    const { errors } = await plan(
      { here: [cluster(), ...bundles] },
      { shoots: [owned(["shop"]), { manifests: ["*.yaml"] }] },
    );
    assert.deepEqual(errors, ["shoot-listed-twice"]);
  });

  it("loses nothing of a spec on its way through the engine", async () => {
    const [{ provision, reconcile }] = (await plan({ here: [cluster(), ...bundles] })).nodes.pools;
    for (const { spec } of [provision, reconcile])
      assert.deepEqual(joinSpec(splitSpec(spec)), JSON.parse(JSON.stringify(spec)));
  });
});

describe("the plan of a move", () => {
  const moved = { shoots: [owned(["shop"], { migrateFrom: { cluster: "old" } })] };
  const here = [cluster({}, "new"), ...bundles];

  it("believes the old seed over a secret that an earlier stay left on the new", async () => {
    const stale = hashes(onVersion1.replaceAll("1", "2").replace(keys.v1, keys.v2));
    const { nodes, verdicts } = await plan({ here: [...here, stale], old: await applied(gateOff) }, moved);
    assert.deepEqual([nodes.pools[0].key, verdicts], [keys.v1, ["none"]]);
  });

  it("still gates an edit that comes with the move", async () => {
    const { verdicts } = await plan({ here, old: await applied(gateOff) }, moved, shoot("shop", { type: "m5.xlarge" }));
    assert.deepEqual(verdicts, ["roll"]);
  });

  it("refuses an old seed that has nothing of the shoot, or that is the new one under another name", async () => {
    assert.deepEqual((await plan({ here, old: [] }, moved)).errors, ["move-source-empty"]);
    assert.deepEqual((await plan({ here, old: here }, moved)).errors, ["move-to-same-seed"]);
  });

  const restored = { shoots: [owned(["shop"], { restoreFrom: { cluster: "garden" } })] };
  const shootState = (gardener) => ({
    apiVersion: "core.gardener.cloud/v1beta1",
    kind: "ShootState",
    metadata: { name: "shop", namespace: "garden-dev" },
    spec: { gardener },
  });

  for (const [form, data] of [
    ["plain", { pools: btoa(onVersion1) }],
    ["wrapped", { type: "Opaque", data: { pools: btoa(onVersion1) } }],
  ]) {
    it(`reads the secret from a ShootState in its ${form} form`, async () => {
      const { nodes, verdicts } = await plan(
        { here, garden: [shootState([{ name: hashesName, type: "secret", data }])] },
        restored,
      );
      assert.deepEqual([nodes.pools[0].key, verdicts], [keys.v1, ["none"]]);
    });
  }

  it("never takes the pools of a ShootState without the secret for new ones, and refuses a missing ShootState", async () => {
    assert.match((await plan({ here, garden: [shootState([])] }, restored)).verdicts.join(), /^(roll|unknown)$/);
    assert.deepEqual((await plan({ here, garden: [] }, restored)).errors, ["shoot-state-missing"]);
  });
});
