import assert from "node:assert/strict";
import { joinSpec, splitSpec } from "../../features/nodes/plan/spec-texts";
import { keys, owned, shoot } from "./fixtures";
import { applied, bundles, cluster, fileOf, gateOff, hashes, plan, secret } from "./offline-plan";
import { hashesName } from "./seed-view";

const onVersion1 = `pools:\n    - name: cpu\n      currentVersion: 1\n      hashVersionToOSCKey:\n        1: ${keys.v1}\n`;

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

  it("announces a pool's removal once, although its configs stay and the Cluster still lists it", async () => {
    const both = shoot("shop", { pools: ["cpu", "db"] });
    const here = [cluster({ shoot: both }), ...(await applied({}, both)).slice(1)];
    assert.deepEqual((await plan({ here })).verdicts, ["none", "remove"]);
    for (const { metadata } of here.filter((each) => each.metadata.name.includes("-db-"))) metadata.annotations = {};
    assert.deepEqual((await plan({ here })).verdicts, ["none"]);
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

  it("does not forecast a shoot as gardenlet's when its manifest cannot be read", async () => {
    const { errors, verdicts } = await plan({ here: [cluster()] }, undefined, shoot("shop", { version: 1.3 }));
    assert.deepEqual([errors, verdicts], [["wrong-type"], []]);
  });

  it("skips a pool that nothing gives an image, where Gardener does", async () => {
    const manifest = shoot("shop", { version: "1.23.6", pools: ["cpu", "bare"] });
    manifest.spec.provider.workers[1].machine.image = undefined;
    const bare = cluster();
    bare.spec.cloudProfile = undefined;
    const on = (gardenerVersion) =>
      plan(
        { here: [bare, ...bundles] },
        { gardenerVersion, shoots: [{ manifests: ["shop.yaml"], owner: "stack" }] },
        manifest,
      );
    const { nodes, verdicts, forecast } = await on("1.50.2");
    assert.deepEqual([nodes.pools.map(({ name }) => name), verdicts], [["cpu"], ["create"]]);
    assert.ok(forecast.findings.some(({ code }) => code === "pool-without-image"));
    assert.deepEqual((await on("1.116.0")).errors, ["version-unresolved"]);
  });

  it("needs no CA for a workerless shoot, and writes nothing for it", async () => {
    const { errors, nodes } = await plan({ here: [cluster()] }, undefined, shoot("shop", { pools: [] }));
    assert.deepEqual([errors, nodes.pools, nodes.poolHashes], [[], [], undefined]);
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
