import assert from "node:assert/strict";
import { annotate, assertRejected, change, codes, KEY_1, KEY_2, machine, set } from "./example-seed";

const inPlace = { "pool.updateStrategy": "AutoInPlaceUpdate" };
const on134 = { "spec.kubernetes.version": "1.34.1" };

function outcome({ verdict, key, hashVersion, findings }) {
  if (findings.some(({ severity }) => severity === "error")) return "rejected";
  if (verdict !== "roll") return verdict;
  if (hashVersion.before !== hashVersion.after) return "to v2";
  return key.before === key.after ? "same key" : "roll";
}

describe("the verdict of an edit", () => {
  it("starts from the keys that Gardener gives", () => {
    assert.equal(change(undefined, { state: "v1" }).key.after, KEY_1);
    assert.equal(change(undefined).key.after, KEY_2);
  });

  const rolled = ["same key", "to v2", "roll"];
  const live = ["live", "live", "live", "live"];
  // Columns: version 1 storing one key, version 1 storing both, version 2, in place.
  const table = [
    [on134, ["roll", "to v2", "roll", "drain"]],
    [{ "spec.kubernetes.version": "1.33.5" }, live],
    [{ "pool.machine.type": "m5.xlarge" }, [...rolled, "rejected"]],
    [{ "pool.machine.image.name": "ubuntu" }, [...rolled, "rejected"]],
    [{ "pool.volume.size": "60Gi" }, [...rolled, "rejected"]],
    [{ "pool.volume.type": "io2" }, [...rolled, "rejected"]],
    [{ "pool.machine.image.version": "1877.5.0" }, [...rolled, "drain"]],
    [{ "pool.cri.name": "docker" }, ["roll", "to v2", "roll", "rejected"]],
    [{ "metadata.annotations": { "gardener.cloud/operation": "rotate-ca-start" } }, [...rolled, "drain"]],
    [{ "spec.systemComponents.nodeLocalDNS.enabled": false }, [...rolled, "rejected"]],
    [{ "spec.kubernetes.kubeProxy.mode": "IPVS" }, [...rolled, "live"], on134],
    [{ "spec.systemComponents.nodeLocalDNS.enabled": false }, live, on134],
    [{ "kubelet.kubeReserved.cpu": "100m" }, ["live", "to v2", "roll", "drain"]],
    [{ "kubelet.evictionHard": {} }, ["none", "to v2", "roll", "drain"]],
    [{ "kubelet.cpuManagerPolicy": "static" }, ["live", "to v2", "roll", "drain"]],
    [{ "pool.providerConfig.volume.iops": 4000 }, ["same key", "same key", "same key", "rejected"]],
    [{ "pool.dataVolumes": [{ name: "d", size: "9Gi" }] }, ["same key", "same key", "same key", "rejected"]],
    [{ "pool.volume.encrypted": true }, ["same key", "same key", "same key", "rejected"]],
    [{ "kubelet.maxPods": 200 }, live],
    [{ "kubelet.aFieldOfTomorrow": 1 }, live],
    [{ "pool.sysctls": { "vm.swappiness": "1" } }, live],
    [{ "pool.caBundle": "PEM" }, live],
    [{ "pool.labels": { team: "a" } }, live],
    [{ "pool.annotations": { team: "a" } }, live],
    [{ "pool.taints": [{ key: "gpu", effect: "NoSchedule" }] }, live],
    [{ "spec.provider.workersSettings.sshAccess.enabled": false }, live],
    [{ "metadata.annotations": { "gardener.cloud/operation": "rotate-ssh-keypair" } }, live],
    [{ "pool.minimum": 3, "pool.maxSurge": 2, "pool.zones": ["a", "b", "c"] }, ["none", "none", "none", "none"]],
  ];
  for (const [edit, expected, given = {}] of table) {
    it(`${JSON.stringify({ ...given, ...edit })}: ${expected.join(", ")}`, () => {
      const rolling = ["v1", "v1+2", "v2"].map((state) => change(set(edit), { state, given: set(given) }));
      const updated = change(set(edit), { given: set({ ...given, ...inPlace }) });
      assert.deepEqual([...rolling, updated].map(outcome), expected);
    });
  }
});

describe("reasons", () => {
  const pool = "spec.provider.workers[cpu]";

  it("name each field with its old and new value, and leave out what does not roll", () => {
    const { reasons } = change(
      set({ "kubelet.kubeReserved.cpu": 0.1, "pool.volume.size": "60Gi", "kubelet.maxPods": 9 }),
    );
    assert.deepEqual(reasons, [
      { cause: "edit", field: `${pool}.volume.size`, before: "50Gi", after: "60Gi" },
      { cause: "edit", field: "spec.kubernetes.kubelet.kubeReserved.cpu", before: "80m", after: "100m" },
    ]);
  });

  it("leave out a providerConfig that is only hashed another way from Kubernetes 1.34", () => {
    const { reasons } = change(set(on134), { given: set({ "pool.providerConfig.volume.iops": 1 }) });
    assert.deepEqual(
      reasons.map(({ field }) => field),
      ["spec.kubernetes.version"],
    );
  });

  it("tell a new spelling from a new amount", () => {
    const [reason] = change(set({ "kubelet.kubeReserved.memory": 1073741824 })).reasons;
    assert.match(reason.note, /spelling/);
    assert.equal(reason.advice, "Keep writing 1Gi.");
    assert.equal(change(set({ "kubelet.kubeReserved.memory": "1024Mi" })).verdict, "none");
    assert.match(change(set({ "kubelet.cpuManagerPolicy": "none" })).reasons[0].note, /spelling/);
  });

  it("say when a pool's block hides the Shoot's, and the advice works", () => {
    const { verdict, reasons } = change(set({ "pool.kubernetes.kubelet.maxPods": 200 }));
    assert.equal(verdict, "roll");
    assert.match(reasons[0].note, /hides the Shoot's/);
    const kubeReserved = JSON.parse(/\{.*\}/.exec(reasons[0].advice)[0]);
    assert.equal(change(set({ "pool.kubernetes.kubelet": { maxPods: 200, kubeReserved } })).verdict, "live");
  });

  it("say that a rename is no rolling update", () => {
    const { pools } = change(set({ "pool.name": "general" }));
    assert.deepEqual(
      pools.map(({ pool, verdict }) => [pool, verdict]),
      [
        ["general", "create"],
        ["cpu", "remove"],
      ],
    );
    assert.match(pools[1].reasons[0].note, /no rolling update/);
  });

  it("name the gate when a pool drops back to version 1", () => {
    const { reasons, hashVersion } = change(set({ "pool.volume.size": "60Gi" }), {
      gates: { NewWorkerPoolHash: false },
    });
    assert.deepEqual(hashVersion, { before: 2, after: 1 });
    assert.deepEqual(
      reasons.map(({ cause }) => cause),
      ["edit", "feature-gate"],
    );
  });

  it("say that a surge replaces nodes of an in-place pool", () => {
    const { reasons } = change(set(on134), { given: set({ ...inPlace, "pool.maxSurge": 1 }) });
    assert.equal(reasons.at(-1).field, `${pool}.maxSurge`);
  });

  it("come with the number of nodes", () => {
    const extra = ["a", "b", "c"].map((name) => machine(name, KEY_2));
    assert.deepEqual(change(set(on134), { extra }).nodes, { current: 3, minimum: 2, maximum: 5 });
    assert.equal(change(set(on134)).nodes.current, null);
  });
});

describe("operation annotations", () => {
  const annotation = "metadata.annotations.gardener.cloud/operation";
  const rotation = "status.credentials.rotation.certificateAuthorities";

  for (const operation of [
    "rotate-ca-start",
    "rotate-serviceaccount-key-start",
    "reconcile; rotate-credentials-start",
  ]) {
    it(`${operation} rolls to a key that cannot be known`, () => {
      const { verdict, key, reasons, shoots } = change(annotate(operation));
      assert.deepEqual([verdict, key, reasons[0].cause], ["roll", { before: KEY_2, after: null }, "rotation"]);
      assert.deepEqual([shoots[0].poolHashes, shoots[0].operatingSystemConfigs], [null, null]);
    });
  }

  it("counts one that waits for the maintenance window", () => {
    const edit = set({ "metadata.annotations": { "maintenance.gardener.cloud/operation": "rotate-ca-start" } });
    assert.equal(change(edit).verdict, "roll");
  });

  it("rolls a deferred rotation only when the pool is named, or the shoot hibernates", () => {
    assert.deepEqual(change(annotate("rotate-ca-start-without-workers-rollout")).key, { before: KEY_2, after: KEY_2 });
    const pendingWorkersRollouts = [{ name: "cpu" }];
    const given = set({
      [rotation]: {
        phase: "WaitingForWorkersRollout",
        lastInitiationTime: "2025-03-04T05:06:07Z",
        pendingWorkersRollouts,
      },
    });
    for (const edit of [annotate("rotate-rollout-workers=cpu"), set({ "spec.hibernation.enabled": true })]) {
      const { verdict, key } = change(edit, { given });
      assert.deepEqual([verdict, key.after], ["roll", KEY_2]);
    }
  });

  it("rolls on request with the same key", () => {
    assert.equal(outcome(change(annotate("rollout-workers=cpu"))), "same key");
    assert.equal(outcome(change(annotate("rollout-workers=*"))), "same key");
  });

  it("refuses what Gardener refuses", () => {
    assertRejected(change(annotate("rollout-workers=gpu")), annotation, /no pool named "gpu"/);
    assertRejected(change(annotate("rollout-workers=cpu"), { given: set(inPlace) }), annotation, /in place/);
    assertRejected(change(annotate("rollout-workers=cpu"), { to: "1.131.0" }), annotation, /does not have it/);
    assertRejected(change(annotate("rotate-rollout-workers=cpu")), annotation, /no rotation/);
    assertRejected(
      change(annotate("rotate-ca-start"), { given: set({ [`${rotation}.phase`]: "Prepared" }) }),
      annotation,
      /Prepared/,
    );
  });

  it("warns of hibernation, and says when a change waits for the window", () => {
    assert.deepEqual(codes(change(set({ "spec.hibernation.enabled": true }))), ["hibernates"]);
    const confined = set({ ...on134, "spec.maintenance.confineSpecUpdateRollout": true });
    assert.deepEqual(codes(change(confined)), ["confined-to-maintenance"]);
  });
});
