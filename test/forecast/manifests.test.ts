import assert from "node:assert/strict";
import { shootSchema } from "../../objects/shoot";
import { assertRejected, change, codes, forecastOf, KEY_2, profile, set, settled, storedShoot } from "./example-seed";

const terse = {
  "spec.kubernetes": null,
  "pool.cri": undefined,
  "pool.machine.image": undefined,
  status: undefined,
};
const imageVersion = "pool.machine.image.version";

describe("manifests as people keep them", () => {
  it("forecasts nothing for one that omits all that admission fills in", () => {
    const { verdict, key, findings } = change(set(terse));
    assert.deepEqual([verdict, key.after, findings], ["none", KEY_2, []]);
  });

  it("fills in the missing parts of the Shoot's kubeReserved, but not of a pool's", () => {
    assert.equal(change(set({ "kubelet.kubeReserved": { cpu: "80m" } })).verdict, "none");
    assert.equal(change(set({ "pool.kubernetes.kubelet.kubeReserved": { cpu: "80m" } })).verdict, "roll");
  });

  it("takes a quantity as it is read back from storage", () => {
    const memory = (text) => set({ "kubelet.kubeReserved.memory": text });
    assert.equal(change(memory("62.5Ki"), { given: memory("64k") }).verdict, "none");
  });

  it("fills in nothing where the stored Shoot shows that the plugin is off", () => {
    for (const kubeReserved of [undefined, { cpu: "80m" }]) {
      assert.equal(change(set({}), { given: set({ "kubelet.kubeReserved": kubeReserved }) }).verdict, "none");
    }
    const told = { given: set({ "kubelet.kubeReserved": undefined }), admission: { resourceReservation: "static" } };
    assert.equal(change(set({}), told).key.after, KEY_2);
  });

  describe("in a garden that sizes reservations by machine type", () => {
    const sized = (cpu) =>
      set({
        "kubelet.kubeReserved": undefined,
        "pool.kubernetes.kubelet.kubeReserved": { cpu, memory: "1Gi", pid: "20k" },
      });
    const unsized = { "pool.kubernetes": undefined };

    it("sizes them again", () => {
      assert.equal(change(set(unsized), { given: sized("70m") }).verdict, "none");
      const { reasons } = change(set({ ...unsized, "pool.machine.type": "m5.xlarge" }), { given: sized("70m") });
      assert.deepEqual(
        reasons.map(({ after }) => after),
        ["m5.xlarge", "80m"],
      );
      assertRejected(
        change(set({ ...unsized, "pool.machine.type": "x" }), { given: sized("70m") }),
        "pool.machine.type",
      );
    });

    it("keeps one that was sized for an earlier type, if no manifest ever mentioned it", () => {
      const base = [storedShoot(sized("80m"), set(unsized))];
      assert.equal(change(set(unsized), { given: sized("80m"), base }).verdict, "none");
      assert.equal(change(set(unsized), { given: sized("80m") }).verdict, "roll");
    });
  });

  it("warns where the garden's node-local-dns cannot be told from an earlier manifest's", () => {
    const omitted = set({ "spec.systemComponents": undefined });
    const admission = { nodeLocalDnsByDefault: true };
    const warns = (...args) => codes(change(...args)).includes("node-local-dns-assumed");
    assert.equal(warns(omitted, { admission }), true);
    assert.equal(warns(omitted, { admission, base: [storedShoot(omitted)] }), false);
    assert.equal(warns(omitted), false);
    assert.equal(warns(set({}), { admission }), false);
    assert.equal(change(omitted, { admission, base: [storedShoot()] }).verdict, "roll");
  });

  it("keeps node-local-dns that the garden switched on, if that is known", () => {
    const omitted = set({ "spec.systemComponents": undefined });
    assert.match(change(omitted).reasons[0].advice, /enabled: true/);
    assert.equal(change(omitted, { admission: { nodeLocalDnsByDefault: true } }).verdict, "none");
    const applied = (shoot) =>
      set({ "metadata.annotations": { "kubectl.kubernetes.io/last-applied-configuration": JSON.stringify(shoot) } });
    assert.equal(change(omitted, { given: applied(storedShoot(omitted)) }).verdict, "none");
    assert.equal(change(omitted, { given: applied(storedShoot()) }).verdict, "roll");
  });

  it("keeps the image that maintenance chose, unless the manifest pins an older one", () => {
    assert.equal(change(set({ [imageVersion]: undefined })).verdict, "none");
    const { verdict, reasons } = change(set({ [imageVersion]: "1592.9.0" }));
    assert.equal(verdict, "roll");
    assert.match(reasons[0].advice, /leave the version out/);
  });

  it("resolves an image prefix on updates from 1.122, to neither a preview nor a deprecated version", () => {
    const prefix = set({ [imageVersion]: "1877" });
    assert.equal(change(prefix, { to: "1.122.0" }).reasons[0].after, "1877.5.0");
    assertRejected(change(prefix, { to: "1.121.0" }), imageVersion, /prefix/);
  });

  it("warns where a newer CloudProfile than the Cluster's copy would move the image", () => {
    const prefix = set({ [imageVersion]: "1877.4" });
    assert.deepEqual(codes(change(prefix)), ["image-prefix-may-move"]);
    assert.deepEqual(codes(change(prefix, { profiles: [profile()] })), []);
  });

  it("gives a new pool the first image for its architecture", () => {
    const keyOf = (machine) => {
      const add = (shoot) =>
        shoot.spec.provider.workers.push({ name: "new", machine: { type: "m5.large", ...machine } });
      return change(add).pools[1].key.after;
    };
    const image = (version) => ({ name: "gardenlinux", version });
    assert.equal(keyOf({}), keyOf({ image: image("1877.5.0") }));
    assert.equal(keyOf({ architecture: "arm64" }), keyOf({ image: image("2100.0.0") }));
  });

  for (const [field, value, kubernetes, verdict] of [
    ["kubelet.protectKernelDefaults", true, "1.25.9", "live"],
    ["kubelet.protectKernelDefaults", false, "1.25.9", "none"],
    ["kubelet.protectKernelDefaults", true, "1.26.9", "none"],
    ["kubelet.streamingConnectionIdleTimeout", "5m", "1.25.9", "live"],
    ["kubelet.streamingConnectionIdleTimeout", "240m", "1.25.9", "none"],
    ["kubelet.streamingConnectionIdleTimeout", "300s", "1.26.9", "none"],
    ["spec.kubernetes.kubeControllerManager.nodeMonitorGracePeriod", "40s", "1.26.9", "live"],
    ["spec.kubernetes.kubeControllerManager.nodeMonitorGracePeriod", "40s", "1.27.9", "none"],
    ["kubelet.imageMinimumGCAge", "5m", "1.27.9", "none"],
  ]) {
    it(`takes ${field}: ${value} as ${verdict} at Kubernetes ${kubernetes}`, () => {
      const old = set({ "spec.kubernetes.version": kubernetes });
      const { pools } = forecastOf(settled(storedShoot(old)), [storedShoot(old, set({ [field]: value }))]);
      assert.equal(pools[0].verdict, verdict);
    });
  }

  it("resolves a partial Kubernetes version to the highest supported patch", () => {
    const { verdict, reasons } = change(set({ "spec.kubernetes.version": "1.33" }));
    assert.deepEqual([verdict, reasons[0].after], ["live", "1.33.5"]);
    assertRejected(change(set({ "spec.kubernetes.version": "1.40" })), "spec.kubernetes.version");
  });

  it("passes over a version that has expired", () => {
    const current = profile();
    current.spec.kubernetes.versions.push({ version: "1.33.9", expirationDate: "2025-12-31T00:00:00Z" });
    assert.equal(
      change(set({ "spec.kubernetes.version": "1.33" }), { profiles: [current] }).reasons[0].after,
      "1.33.5",
    );
  });

  it("lays a NamespacedCloudProfile over its parent", () => {
    const machineImages = [{ name: "gardenlinux", versions: [{ version: "1877.9.0" }] }];
    const own = {
      metadata: { name: "own", namespace: "garden-dev" },
      spec: { parent: { name: "example" }, machineImages },
    };
    const edit = set({ "spec.cloudProfile": { kind: "NamespacedCloudProfile", name: "own" }, [imageVersion]: "1877" });
    assert.equal(change(edit, { profiles: [own, profile()] }).reasons[0].after, "1877.9.0");
  });

  it("reads a Cluster that holds an undefaulted manifest by the keys in its secret", () => {
    const [, secret] = settled(storedShoot());
    const undefaulted = storedShoot(set({ "spec.kubernetes": { version: "1.33.4" }, "pool.cri": undefined }));
    const [cluster] = settled(undefaulted);
    assert.equal(forecastOf([cluster, secret], [undefaulted]).pools[0].verdict, "none");
  });

  it("refuses a version that YAML read as a number", () => {
    const { error } = shootSchema.safeParse(
      storedShoot(set({ "spec.kubernetes.version": 1.3, [imageVersion]: 22.04 })),
    );
    assert.deepEqual(
      error.issues.map(({ path }) => path.at(-2)),
      ["kubernetes", "image"],
    );
    assert.match(error.issues[0].message, /put it in quotes/);
  });
});

describe("changes that Gardener rejects", () => {
  const inPlace = { "pool.updateStrategy": "ManualInPlaceUpdate" };
  const pending = { ...inPlace, "status.inPlaceUpdates.pendingWorkerUpdates.manualInPlaceUpdate": ["cpu"] };
  const version = "spec.kubernetes.version";
  const table = [
    [{ [version]: "1.33.3" }, version, /downgraded/],
    [{ [version]: "1.35.0" }, version, /skip/],
    [{ "pool.kubernetes.version": "1.34.1" }, "pool.kubernetes.version", /newer than/],
    [{ "pool.kubernetes.version": "1.30.9" }, "pool.kubernetes.version", /downgraded/],
    [
      { "pool.kubernetes": undefined },
      "pool.kubernetes.version",
      /skip/,
      { ...inPlace, "pool.kubernetes.version": "1.30.9" },
    ],
    [{ "spec.provider.type": "gcp" }, "spec.provider.type", /cannot change/],
    [{ "spec.provider.workers": [] }, "spec.provider.workers", /having none/],
    [{ "pool.name": "a-name-that-is-too-long" }, "pool.name", /valid pool name/],
    [{ "pool.volume.size": "50G" }, "pool.volume.size", /volume size/],
    [{ "pool.minimum": 9 }, "pool.maximum", /below/],
    [{ "pool.zones": ["b", "a"] }, "pool.zones", /at the end/],
    [{ "pool.kubeletDataVolumeName": "data" }, "pool.kubeletDataVolumeName", /no data volume/],
    [{ "kubelet.systemReserved.cpu": "1" }, "spec.kubernetes.kubelet.systemReserved", /1\.31/],
    [
      { "kubelet.evictionHard.memoryAvailable": "lots" },
      "spec.kubernetes.kubelet.evictionHard.memoryAvailable",
      /lots/,
    ],
    ...["2.5%", "101%", "-1Mi"].map((text) => [
      { "kubelet.evictionHard.memoryAvailable": text },
      "spec.kubernetes.kubelet.evictionHard.memoryAvailable",
      /no threshold/,
    ]),
    [
      { "pool.name": "next", "pool.updateStrategy": undefined, "spec.systemComponents": undefined },
      "spec.systemComponents.nodeLocalDNS",
      /pool cpu is updated in place/,
      inPlace,
    ],
    [inPlace, "pool.updateStrategy", /cannot switch/],
    [{ "pool.updateStrategy": undefined }, "pool.updateStrategy", /cannot switch/, inPlace],
    [{ [imageVersion]: "1877.4.0" }, imageVersion, /downgraded/, { ...inPlace, [imageVersion]: "1877.5.0" }],
    [{ [imageVersion]: "1877.6.0" }, imageVersion, /no in-place update/, inPlace],
    [{ "kubelet.maxPods": 9 }, "pool", /pending/, pending],
  ];
  for (const [edit, path, message, given = {}] of table) {
    it(JSON.stringify(edit), () => assertRejected(change(set(edit), { given: set(given) }), path, message));
  }

  it("a pool's version, by the rules of each release", () => {
    const own = "pool.kubernetes.version";
    const behind = set({ [version]: "1.28.0", [own]: "1.25.0" });
    const raise = (to) => change(behind, { given: set({ [version]: "1.27.0", [own]: "1.25.0" }), to });
    assertRejected(raise("1.78.0"), own, /more than 2/);
    assert.equal(raise("1.79.0").verdict, "none");
    assertRejected(change(set({ [version]: "1.34.1" }), { given: set({ [own]: "1.30.9" }) }), own, /more than 3/);
    const skip = (to) => change(set({ [own]: undefined }), { given: behind, to });
    assertRejected(skip("1.88.0"), own, /skip/);
    assert.equal(skip("1.89.0").verdict, "roll");
  });

  it("two pools of one name", () => {
    assertRejected(
      change((shoot, pool) => shoot.spec.provider.workers.push(pool)),
      "spec.provider.workers.1.name",
    );
  });

  it("lets a pending in-place pool be applied unchanged, or by force", () => {
    assert.equal(change(set(terse), { given: set(pending) }).verdict, "none");
    const forced = set({
      [version]: "1.34.1",
      "metadata.annotations": { "gardener.cloud/operation": "force-in-place-update" },
    });
    assert.equal(change(forced, { given: set(pending) }).verdict, "drain");
  });

  it("what the CloudProfile lacks, but only warns from a Cluster's copy", () => {
    const edit = set({ "pool.machine.type": "m7.large" });
    assertRejected(change(edit, { profiles: [profile()] }), "pool.machine.type");
    assert.deepEqual([change(edit).verdict, codes(change(edit))], ["roll", ["not-in-cloud-profile"]]);
  });
});
