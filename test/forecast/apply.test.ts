import assert from "node:assert/strict";
import { admitsKubelet } from "../../features/forecast/plan/offered-versions";
import { version as parsed } from "../../gardener/version";
import { hasFault } from "../../gardener/version-table";
import { assertRejected, change, codes, profile, set, storedShoot } from "./example-seed";
import { fieldsV1, managerOf } from "./managed-fields";

const version = "spec.kubernetes.version";
const managedBy = (...managers) => set({ "metadata.managedFields": managers });
const applier = (shoot, name = "git") => managerOf(name, "Apply", fieldsV1({ spec: shoot.spec }));
const annotated = (key, value) => set({ "metadata.annotations": { [key]: value } });
const both =
  (...edits) =>
  (shoot, pool) => {
    for (const edit of edits) edit?.(shoot, pool);
  };

/** Each way to tell what the applier wrote before, as an edit to the stored Shoot and the forecast's settings. */
const evidence = {
  managedFields: (previous) => [managedBy(applier(previous)), {}],
  "last-applied": (previous) => [
    annotated("kubectl.kubernetes.io/last-applied-configuration", JSON.stringify(previous)),
    {},
  ],
  "a base": (previous) => [undefined, { base: [previous] }],
};

const addPool = (shoot, pool) => shoot.spec.provider.workers.push({ ...structuredClone(pool), name: "extra" });
const dropPool = (shoot) => shoot.spec.provider.workers.splice(1);
const noVersion = set({ [version]: undefined });
const at134 = set({ [version]: "1.34.1" });
const ipvs = set({ [version]: "1.34.1", "spec.kubernetes.kubeProxy.mode": "IPVS", "spec.systemComponents": undefined });
const noProxy = set({ "spec.kubernetes.kubeProxy": undefined });
const dnsOn = set({ "spec.systemComponents.nodeLocalDNS.enabled": true });

for (const [name, tell] of Object.entries(evidence)) {
  describe(`an apply, with ${name}`, () => {
    /** `given` makes the stored Shoot. `earlier` makes the previous manifest of that, and `edit` the new one. */
    const apply = (given, earlier, edit) => {
      const [mark, settings] = tell(storedShoot(given, earlier));
      const unmarked = set({ "metadata.annotations": undefined, "metadata.managedFields": undefined });
      return change(both(unmarked, edit), { given: both(given, mark), ...settings });
    };

    it("upgrades a shoot whose version is deleted, and not one whose manifest never had any", () => {
      const dropped = apply(at134, undefined, noVersion);
      assert.deepEqual([dropped.verdict, dropped.reasons[0].after], ["roll", "1.35.0"]);
      assert.deepEqual(codes(dropped), ["version-left-out"]);
      const never = apply(at134, noVersion, noVersion);
      assert.deepEqual([never.verdict, codes(never)], ["none", []]);
      assertRejected(apply(undefined, undefined, noVersion), version, /skip/);
    });

    for (const [field, value] of [
      ["kubelet.kubeReserved.cpu", "200m"],
      ["kubelet.cpuManagerPolicy", "static"],
      ["pool.kubernetes", { kubelet: { evictionHard: { memoryAvailable: "1Gi" } } }],
      ["pool.volume", { size: "80Gi" }],
      ["spec.systemComponents", { nodeLocalDNS: { enabled: true } }],
    ]) {
      it(`leaves ${field} alone unless the applier had set it`, () => {
        const [given, omitted] = [set({ [field]: value }), set({ [field]: undefined })];
        assert.equal(apply(given, omitted, omitted).verdict, "none");
        assert.equal(apply(given, undefined, omitted).verdict, "roll");
      });
    }

    it("removes only a pool that the applier made", () => {
      const verdicts = ({ pools }) => pools.map(({ verdict }) => verdict);
      const foreign = apply(addPool, dropPool, dropPool);
      assert.deepEqual([verdicts(foreign), codes(foreign)], [["none", "none"], ["pool-kept"]]);
      assert.deepEqual(verdicts(apply(addPool, undefined, dropPool)), ["none", "remove"]);
    });

    it("merges labels by key, and replaces taints whole", () => {
      const taint = (key) => ({ key, effect: "NoSchedule" });
      const given = set({ "pool.labels": { a: "1", b: "2" }, "pool.taints": [taint("a"), taint("b")] });
      const mine = set({ "pool.labels": { a: "1" }, "pool.taints": [taint("a")] });
      const fields = apply(given, mine, mine).reasons.map(({ field }) => field);
      assert.ok(fields.length > 0 && fields.every((field) => field.includes("taints")), fields.join());
    });

    it("rolls for node-local-dns under an IPVS that someone else chose", () => {
      assert.equal(apply(ipvs, noProxy, both(noProxy, dnsOn)).verdict, "roll");
    });

    it("refuses to remove an immutable field that the applier had set", () => {
      const [given, omitted] = ["10.96.0.0/11", undefined].map((pods) => set({ "spec.networking.pods": pods }));
      assertRejected(apply(given, undefined, omitted), "spec.networking.pods", /cannot be removed/);
      assert.equal(apply(given, omitted, omitted).verdict, "none");
    });
  });
}

describe("who owns a field", () => {
  it("is maintenance, for a version above the base's, unless Helm applies", () => {
    const base = [storedShoot(set({ [version]: "1.34.0" }))];
    assert.equal(change(noVersion, { given: at134, base }).verdict, "none");
    const given = both(at134, annotated("meta.helm.sh/release-name", "shop"));
    assert.equal(change(noVersion, { given, base }).verdict, "roll");
  });

  it("is the applier whose fields the manifest repeats, among several", () => {
    const other = applier({ spec: { kubernetes: { kubelet: { cpuManagerPolicy: "static" } } } }, "tuner");
    const given = both(set({ "kubelet.cpuManagerPolicy": "static" }), managedBy(other, applier(storedShoot())));
    assert.equal(change(set({ "kubelet.cpuManagerPolicy": undefined }), { given }).verdict, "none");
  });

  it("does not matter to kubectl's own patch if the manifest says null", () => {
    const [omitted, emptied] = [undefined, null].map((value) => set({ "spec.systemComponents": value }));
    const verdict = (name) => change(emptied, { given: evidence[name](storedShoot(omitted))[0] }).verdict;
    assert.deepEqual([verdict("last-applied"), verdict("managedFields")], ["roll", "none"]);
  });
});

describe("a block that an apply empties", () => {
  it("goes on the server's side, so that the pool has the Shoot's kubelet settings again", () => {
    const [given, emptied] = [{ maxPods: 50 }, {}].map((kubelet) => set({ "pool.kubernetes": { kubelet } }));
    const verdict = (name) => change(emptied, { given: both(given, evidence[name](storedShoot(given))[0]) }).verdict;
    assert.deepEqual([verdict("managedFields"), verdict("last-applied")], ["roll", "live"]);
  });
});

describe("an apply, with nothing to show who owns what", () => {
  it("takes a missing version as an upgrade, unless Gardener would refuse that", () => {
    const { verdict, findings } = change(noVersion, { given: at134 });
    assert.equal(verdict, "roll");
    assert.match(findings[0].fix, /--base/);
    assert.equal(change(noVersion).verdict, "none");
    assert.equal(change(noVersion, { given: at134, to: "1.74.0" }).verdict, "none");
  });

  it("takes node-local-dns to stay or go when IPVS comes, whichever rolls", () => {
    const edit = set({ "spec.kubernetes.kubeProxy.mode": "IPVS", "spec.systemComponents": undefined });
    for (const kubernetes of ["1.33.4", "1.34.1"]) {
      assert.equal(change(edit, { given: both(set({ [version]: kubernetes }), dnsOn) }).verdict, "roll", kubernetes);
    }
  });

  it("does not guess where node-local-dns rolls one pool by staying and another by going", () => {
    const older = (shoot) => {
      const { workers } = shoot.spec.provider;
      workers.push({ ...workers[0], name: "older", kubernetes: { version: "1.33.4" } });
    };
    const given = both(both(set({ [version]: "1.34.1" }), dnsOn), older);
    const edit = set({ "spec.kubernetes.kubeProxy.mode": "IPVS", "spec.systemComponents": undefined });
    assertRejected(change(edit, { given }), "spec.systemComponents.nodeLocalDNS", /If it stays, IPVS rolls/);
    const { pools } = change(edit, { given, base: [storedShoot(given)] });
    assert.deepEqual(
      pools.filter(({ verdict }) => verdict === "roll").map(({ pool }) => pool),
      ["older"],
    );
  });

  it("takes IPVS to stay or go, whichever rolls", () => {
    assert.equal(change(both(noProxy, dnsOn), { given: ipvs }).verdict, "roll");
    assert.equal(change(noProxy, { given: both(ipvs, dnsOn) }).verdict, "roll");
  });

  it("takes a missing pool as removed, and a missing immutable field as kept", () => {
    assert.equal(change(dropPool, { given: addPool }).pools[1].verdict, "remove");
    const given = set({
      "spec.networking.pods": "10.96.0.0/11",
      "spec.seedName": "eu",
      "spec.dns.domain": "a.example",
    });
    const omitted = set({ "spec.networking": undefined, "spec.seedName": undefined, "spec.dns": undefined });
    assert.deepEqual(codes(change(omitted, { given })), []);
  });
});

describe("edits that no node notices", () => {
  const edit = (path, old, next, settings = {}, others = {}) =>
    change(set({ [path]: next }), { given: set({ "spec.seedName": "eu", ...others, [path]: old }), ...settings });
  const nodes = "spec.networking.nodes";

  for (const [path, old, next, settings] of [
    ["spec.networking.type", "calico", "cilium"],
    ["spec.networking.pods", "100.96.0.0/11", "100.128.0.0/11"],
    ["spec.networking.services", "100.64.0.0/13", "100.72.0.0/13"],
    ["spec.networking.ipFamilies", ["IPv4"], ["IPv6"]],
    ["spec.dns.domain", "a.example", "b.example"],
    ["spec.schedulerName", "default-scheduler", "mine"],
    ["spec.secretBindingName", "a", "b"],
    ["spec.kubernetes.kubeControllerManager.nodeCIDRMaskSize", 24, 23],
    ["spec.controlPlane.highAvailability.failureTolerance.type", "node", "zone"],
    ["spec.exposureClassName", "a", "b", { to: "1.138.0" }],
    [nodes, "10.250.0.0/16", "10.251.0.0/16"],
    [nodes, "10.250.0.0/16", "10.250.0.0/15", { to: "1.95.0" }],
  ]) {
    it(`refuses ${path}: ${next}`, () => assertRejected(edit(path, old, next, settings), path, /cannot change/));
  }

  it("refuses data volumes without a root volume", () => {
    const edit = set({ "pool.volume": undefined, "pool.dataVolumes": [{ name: "data", size: "10Gi" }] });
    assertRejected(change(edit), "pool.volume", /dataVolumes/);
  });

  it("lets pass what may change", () => {
    assert.deepEqual(codes(edit(nodes, "10.250.0.0/16", "10.250.0.0/15")), []);
    assert.deepEqual(codes(edit("spec.networking.ipFamilies", ["IPv4"], ["IPv4", "IPv6"])), []);
    assert.deepEqual(codes(edit("spec.exposureClassName", "a", "b", { to: "1.139.0" })), []);
    assert.deepEqual(codes(edit("spec.credentialsBindingName", "a", "b")), []);
  });

  it("warns of a node range that only the provider can judge", () => {
    assert.deepEqual(codes(edit(nodes, "10.250.0.0/16", "10.250.0.0/17")), ["node-range-changed"]);
    const local = { "spec.provider.type": "local" };
    assert.deepEqual(codes(edit(nodes, "10.250.0.0/16", "10.251.0.0/16", {}, local)), ["node-range-changed"]);
  });

  it("tells of a move to another seed", () => {
    const { findings } = edit("spec.seedName", "eu", "us");
    assert.deepEqual([findings[0].code, findings[0].severity], ["control-plane-moves", "warning"]);
    assert.match(findings[0].message, /from eu to us/);
  });
});

describe("the way to Kubernetes 1.34", () => {
  it("is barred by a secret binding", () => {
    assertRejected(change(at134, { given: set({ "spec.secretBindingName": "a" }) }), "spec.secretBindingName", /1\.34/);
  });

  it("is barred by an image that admits no such kubelet", () => {
    const current = profile();
    Object.assign(current.spec.machineImages[0].versions[1], { kubeletVersionConstraint: "< 1.34" });
    assertRejected(change(at134, { profiles: [current] }), "pool.machine.image", /needs a kubelet < 1\.34/);
  });

  it("reads an image's constraint in Gardener's syntax", () => {
    const admits = (kubeletVersionConstraint) => admitsKubelet({ version: "1", kubeletVersionConstraint }, "1.34.1");
    assert.deepEqual([">= 1.33, < 1.35", "< 1.30 || ~1.34", "!= 1.34.0", undefined].map(admits), Array(4).fill(true));
    assert.deepEqual([">= 1.33, < 1.34", ">= 1.33, != 1.34.1", "> 1.34"].map(admits), Array(3).fill(false));
  });
});

describe("a fault that patch releases mended", () => {
  it("ends in each line at that line's patch", () => {
    const releases = ["1.133.9", "1.134.0", "1.145.9", "1.146.4", "1.146.5", "1.147.0", "1.147.1", "1.148.0"];
    assert.deepEqual(
      releases.filter((text) => hasFault(parsed(text), "discardsImageConfigEdit")),
      ["1.134.0", "1.145.9", "1.146.4", "1.147.0"],
    );
  });
});
