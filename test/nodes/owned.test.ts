import assert from "node:assert/strict";
import { checkApprovals } from "../../features/forecast/plan/gate";
import { liveFleetOf } from "../../features/forecast/plan/live-fleet";
import { planOwnedShoot, withLiveUpdates } from "../../features/nodes/plan/plan-owned";
import {
  annotate,
  cluster,
  codes,
  KEY_1,
  KEY_2,
  manifest,
  profile,
  secret,
  set,
  storedShoot,
  target,
  worker,
} from "../forecast/example-seed";

const EMPTY = { records: {}, configs: [], poolHashes: null };
const bigger = set({ "pool.volume.size": "60Gi" });
const gateOff = { gates: { NewWorkerPoolHash: false } };

/** Plans `storedShoot(edit)` on a namespace, and returns the namespace after that plan was applied too. */
function up(
  { records, configs, poolHashes },
  edit = undefined,
  { inCluster = storedShoot(), extra = [], adopt = true, ...settings } = {},
) {
  const objects = [cluster(inCluster, settings.to), ...extra, ...(poolHashes === null ? [] : [secret(poolHashes)])];
  const [live] = liveFleetOf(objects).shoots;
  const input = { live, manifest: manifest(storedShoot(edit)), records, operatingSystemConfigs: configs, adopt };
  const { forecast, wanted } = planOwnedShoot(input, target(settings));
  const state = wanted && {
    records: Object.fromEntries(wanted.pools.map(({ pool, record }) => [pool.name, record])),
    configs: wanted.pools.flatMap(({ names }) => Object.values(names)),
    poolHashes: wanted.poolHashes,
  };
  return { ...forecast, ...forecast.pools[0], forecast, wanted, state };
}

describe("a shoot that the stack owns", () => {
  const { state: v2 } = up(EMPTY);
  const { state: v1 } = up(EMPTY, undefined, gateOff);

  it("is created in an empty namespace, and then left alone, on every kind of version", () => {
    const names = {
      "1.50.2": "cloud-config-cpu-6d652-gardenlinux-downloader",
      "1.96.0": `${KEY_1}-gardenlinux-init`,
      "1.97.0": `${KEY_1}-gardenlinux-init`,
      "1.140.5": `${KEY_2}-init`,
      "1.149.3": `${KEY_2}-init`,
    };
    for (const [to, provision] of Object.entries(names)) {
      const first = up(EMPTY, undefined, { to });
      const second = up(first.state, undefined, { to });
      assert.deepEqual([first.verdict, first.state.configs[0], second.verdict], ["create", provision, "none"]);
      assert.deepEqual(second.state, first.state);
    }
  });

  it("gets Gardener's defaults, also where the Cluster holds the undefaulted manifest", () => {
    const terse = set({ "spec.kubernetes": { version: "1.33.4" }, "pool.cri": undefined });
    assert.equal(up(EMPTY, terse, { inCluster: storedShoot(terse) }).key.after, KEY_2);
  });

  it("compares with the record and not with the Cluster, so a revert is a roll again", () => {
    const edited = up(v2, bigger);
    assert.deepEqual(
      [edited.verdict, up(edited.state, bigger).verdict, up(edited.state).verdict],
      ["roll", "none", "roll"],
    );
  });

  it("asks for a new approval when a roll comes round again, by any way", () => {
    const first = up(v2, bigger);
    for (const detour of [[], [set({ "pool.volume.size": "70Gi" })]]) {
      const { state } = [...detour, undefined].reduce((last, edit) => up(last.state, edit), first);
      const again = up(state, bigger);
      assert.deepEqual([again.verdict, again.key], ["roll", first.key]);
      assert.notEqual(again.id, first.id);
    }
  });

  it("does not add a pool again while the approval of its removal is still there", () => {
    const second = (shoot, pool) => shoot.spec.provider.workers.push({ ...pool, name: "gpu" });
    const removal = up(up(v2, second).state);
    const { id } = removal.pools.find(({ verdict }) => verdict === "remove");
    assert.deepEqual(checkApprovals([{ seed: "eu", pools: up(removal.state, second).pools }], [id]).revived, [id]);
  });

  it("takes size and pace from the Worker, which no record holds", () => {
    const inWorker = {
      minimum: 4,
      maximum: 8,
      zones: ["a", "b"],
      maxUnavailable: 2,
      volume: { size: "50Gi", type: "gp3" },
    };
    const plan = (fields) =>
      up(v2, set({ "pool.maximum": 8, "pool.maxUnavailable": 2, ...fields }), { extra: [worker(KEY_2, inWorker)] });
    assert.deepEqual([plan({}).verdict, plan({ "pool.maximum": 3 }).verdict], ["none", "shrink"]);
    assert.equal(plan({ "pool.volume.size": "60Gi" }).id, up(v2, bigger).id);
    assert.notEqual(plan({ "pool.volume.size": "60Gi", "pool.maxUnavailable": "100%" }).id, up(v2, bigger).id);
    assert.equal(up(v2, set({ "pool.minimum": 1, "pool.maximum": 1 })).verdict, "none");
  });

  describe("whose Cluster got an edit that gardenlet did not reconcile", () => {
    const iops = set({ "pool.providerConfig.volume.iops": 4000 });
    const ahead = set({ "metadata.generation": 5, "status.observedGeneration": 4 });
    const whole = (key, fields = {}) => worker(key, { maximum: 5, volume: { size: "50Gi", type: "gp3" }, ...fields });

    it("is not taken at its word by a take-over, at either hash version", () => {
      for (const [state, edit] of [
        [v2, iops],
        [v1, bigger],
      ]) {
        const takeOver = (...edits) =>
          up({ ...state, records: {} }, edit, { inCluster: storedShoot(...edits), ...(state === v1 && gateOff) });
        assert.equal(takeOver(edit).verdict, "none");
        assert.equal(takeOver(edit, ahead).verdict, "unknown");
        assert.equal(takeOver(edit, set({ "status.lastOperation.state": "Failed" })).verdict, "unknown");
      }
    });

    it("is believed where the Worker agrees, and never over a record", () => {
      assert.equal(
        up({ ...v2, records: {} }, undefined, { inCluster: storedShoot(ahead), extra: [whole(KEY_2)] }).verdict,
        "none",
      );
      assert.equal(up(v2, iops, { inCluster: storedShoot(iops, ahead) }).verdict, "roll");
    });

    it("yields to the Worker as the witness of a lost record", () => {
      const { state, key } = up(v2, bigger);
      const both = (...args) => [bigger, iops].map((edit) => edit(...args));
      const lost = (edit, extra) =>
        up({ ...state, records: {} }, edit, { inCluster: storedShoot(iops, ahead), extra }).verdict;
      const inWorker = whole(key.after, { volume: { size: "60Gi", type: "gp3" } });
      assert.deepEqual([lost(both, [inWorker]), lost(bigger, [inWorker]), lost(both, [])], ["roll", "none", "unknown"]);
    });
  });

  it("finds the rolls that keep the key", () => {
    assert.equal(up(v1, bigger, gateOff).verdict, "roll");
    assert.equal(up(v2, set({ "pool.providerConfig.volume.iops": 1 })).verdict, "roll");
  });

  it("keeps its record through edits that nothing hashes", () => {
    const { state, forecast } = up(v2, set({ "kubelet.maxPods": 9, "pool.labels": { a: "b" }, "pool.maximum": 9 }));
    assert.deepEqual(state, v2);
    assert.deepEqual(
      [[], ["cpu"]].map((changed) => withLiveUpdates(forecast, changed).pools[0].verdict),
      ["none", "live"],
    );
  });

  it("keeps the versions that it resolved when the profile gains newer ones", () => {
    const newer = profile();
    newer.spec.kubernetes.versions.push({ version: "1.36.0" });
    newer.spec.machineImages[0].versions.push({ version: "1877.9.0" });
    const open = set({ "spec.kubernetes.version": undefined, "pool.machine.image": undefined });
    const { state } = up(EMPTY, open);
    assert.deepEqual(up(state, open, { profiles: [newer] }).state, state);
    const prefix = set({ "pool.machine.image.version": "1877" });
    assert.equal(up(up(EMPTY, prefix, { to: "1.115.0" }).state, prefix, { to: "1.115.0" }).verdict, "none");
  });

  it("still shows the roll, under the same id, after a crash between the secret and the configs", () => {
    const planned = up(v1, bigger);
    const resumed = up({ ...v1, poolHashes: planned.state.poolHashes }, bigger, {});
    assert.deepEqual([resumed.verdict, resumed.id, resumed.state], ["roll", planned.id, planned.state]);
    const adopting = { ...v2, records: {}, poolHashes: up(v2, bigger).state.poolHashes };
    assert.equal(up(adopting, bigger).verdict, "roll");
  });

  it("mends a lost, edited or corrupt secret from the records", () => {
    const { state } = up(v1);
    for (const poolHashes of [null, "", v2.poolHashes, "pools: 7"]) {
      const mended = up({ ...state, poolHashes });
      assert.deepEqual([mended.verdict, mended.key.after, mended.state], ["none", KEY_1, state]);
    }
    assert.deepEqual(codes(up({ ...state, records: {}, poolHashes: "pools: 7" })), ["pool-hashes-corrupt"]);
  });

  it("mends a lost record, however far the manifest has left the Cluster behind", () => {
    const later = set({ "spec.kubernetes.version": "1.35.0" });
    const { state } = up(up(v2, set({ "spec.kubernetes.version": "1.34.1" })).state, later);
    const mended = up({ ...state, records: {}, configs: state.configs.slice(0, 1) }, later);
    // Only the record told how often the pool had rolled.
    const records = { cpu: state.records.cpu.replace('"rolls":2,', "") };
    assert.deepEqual([mended.verdict, mended.state], ["none", { ...state, records }]);
    assert.equal(up({ ...state, records: {} }, bigger).verdict, "unknown");
  });

  it("adopts nodes on version 1 keys without a roll, if asked to", () => {
    const adopted = [up(EMPTY, undefined, { extra: [worker(KEY_1)] }), up({ ...EMPTY, configs: v1.configs })];
    for (const { verdict, hashVersion } of adopted)
      assert.deepEqual([verdict, hashVersion], ["none", { before: 1, after: 1 }]);
    assert.equal(up(EMPTY, undefined, { extra: [worker(KEY_1)], adopt: false }).verdict, "roll");
    assert.equal(up(EMPTY, bigger, { extra: [worker(KEY_1)] }).verdict, "roll");
  });

  it("removes a pool once, though the Cluster goes on listing it", () => {
    const renamed = set({ "pool.name": "general" });
    const first = up(v2, renamed);
    assert.deepEqual(
      first.pools.map(({ verdict }) => verdict),
      ["create", "remove"],
    );
    assert.deepEqual(
      up(first.state, renamed).pools.map(({ verdict }) => verdict),
      ["none"],
    );
  });

  it("stays on version 1 when the secret appears, and rolls when it goes", () => {
    const { state } = up(EMPTY, undefined, { to: "1.96.0" });
    assert.equal(up(state).key.after, KEY_1);
    assert.deepEqual(
      [up(v1, undefined, { to: "1.146.0" }).verdict, up(v2, undefined, { to: "1.146.0" }).verdict],
      ["roll", "live"],
    );
  });

  it("writes nothing on an error", () => {
    const refused = [
      [up(v2, set({ "spec.kubernetes.version": "1.30.9" })), "change-rejected"],
      [up(v2, undefined, { to: "1.156.0" }), "unknown-gardener-version"],
      [up({ ...v2, records: { cpu: '{"format":2}' } }), "record-unreadable"],
    ];
    for (const [plan, code] of refused) assert.deepEqual([codes(plan), plan.wanted], [[code], undefined]);
  });

  it("warns that nobody carries out an operation", () => {
    const plan = up(v2, annotate("rotate-ca-start"));
    assert.deepEqual([plan.verdict, codes(plan)], ["none", ["operation-ignored"]]);
  });

  it("reads a record of format 1", () => {
    const kubernetes = { version: "1.33.4", kubelet: { kubeReserved: { cpu: "80m", memory: "1Gi", pid: "20k" } } };
    const { name, cri, machine, volume } = storedShoot().spec.provider.workers[0];
    const spec = {
      kubernetes,
      provider: { type: "aws", workers: [{ name, cri, machine, volume }] },
      systemComponents: { nodeLocalDNS: { enabled: true } },
    };
    const status = {
      credentials: { rotation: { certificateAuthorities: { lastInitiationTime: "2025-03-04T05:06:07Z" } } },
    };
    const record = {
      format: 1,
      gardenerVersion: "1.140.5",
      key: KEY_2,
      hashVersion: 2,
      storedKeys: { 2: KEY_2 },
      shoot: { metadata: { name: "shop" }, spec, status },
    };
    assert.deepEqual(JSON.parse(v2.records.cpu), record);
    assert.equal(up({ ...v2, records: { cpu: JSON.stringify(record) } }).verdict, "none");
  });
});
