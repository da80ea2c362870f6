import assert from "node:assert/strict";
import { annotate, change, codes, KEY_1, set } from "./example-seed";

describe("rolls that were reported upstream", () => {
  const move = set({ "spec.seedName": "us" });
  const inPlace = set({ "pool.updateStrategy": "AutoInPlaceUpdate" });
  const old = (cri) => ({ to: "1.50.2", given: set({ "spec.kubernetes.version": "1.21.0", "pool.cri": cri }) });

  it("a control plane move lost the secret, until 1.130", () => {
    const lost = change(move, { state: "v1+2", to: "1.129.0" });
    assert.deepEqual([lost.verdict, codes(lost)], ["unknown", ["move-loses-secret", "move-would-lose-secret"]]);
    assert.deepEqual(codes(change(undefined, { state: "v1+2", to: "1.129.0" })), ["move-would-lose-secret"]);
    const kept = change(move, { state: "v1+2", to: "1.130.1" });
    assert.deepEqual([kept.verdict, kept.key.after, codes(kept)], ["none", KEY_1, ["control-plane-moves"]]);
  });

  it("1.130.0 restored the secret as immutable", () => {
    assert.deepEqual(codes(change(move, { to: "1.130.0" })), ["move-freezes-secret"]);
  });

  it("a kubeReserved edit reached running nodes, until version 2", () => {
    const edit = set({ "kubelet.kubeReserved.memory": "2Gi" });
    assert.deepEqual(
      [change(edit, { to: "1.96.0" }).verdict, change(edit, { to: "1.98.0" }).verdict],
      ["live", "roll"],
    );
  });

  it("the defaults of the kubelet's file are not hashed", () => {
    const { verdict, key } = change(undefined, {
      given: set({ "kubelet.kubeReserved": undefined }),
      from: "1.120.0",
      to: "1.149.3",
    });
    assert.deepEqual([verdict, key.after], ["live", key.before]);
  });

  it("an upgrade must not rename a key in use", () => {
    assert.deepEqual(change(undefined, { state: "v1", from: "1.97.0", to: "1.145.0", gates: {} }).key, {
      before: KEY_1,
      after: KEY_1,
    });
    assert.equal(change(undefined, { from: "1.26.0", to: "1.27.0" }).verdict, "unknown");
  });

  it("old and new nodes of a runtime change need separate keys", () => {
    const { verdict, key } = change(set({ "pool.cri": { name: "containerd" } }), old(undefined));
    assert.equal(verdict, "roll");
    assert.notEqual(key.before, key.after);
  });

  it("spelling out docker does not roll", () => {
    assert.equal(change(set({ "pool.cri": { name: "docker" } }), old(undefined)).verdict, "none");
  });

  it("moving systemReserved into kubeReserved rolled, until 1.102", () => {
    const given = set({ "spec.kubernetes.version": "1.30.9", "kubelet.systemReserved.cpu": "20m" });
    const edit = set({ "kubelet.systemReserved": undefined, "kubelet.kubeReserved.cpu": "100m" });
    assert.deepEqual(
      ["1.101.0", "1.102.0"].map((to) => change(edit, { given, to }).verdict),
      ["roll", "live"],
    );
  });

  it("a rotation without a rollout leaves in-place pools alone", () => {
    assert.equal(
      change(annotate("rotate-credentials-start-without-workers-rollout"), { given: inPlace }).verdict,
      "live",
    );
  });

  it("the gate does not rename an in-place pool's key", () => {
    const { verdict, key } = change(undefined, {
      given: inPlace,
      state: "v1",
      to: "1.120.0",
      gates: { NewWorkerPoolHash: true },
    });
    assert.deepEqual([verdict, key.before, key.after], ["none", "gardener-node-agent-cpu", "gardener-node-agent-cpu"]);
  });

  it("an edit to the image's providerConfig alone was discarded", () => {
    const edit = set({ "pool.machine.image.providerConfig.a": 1 });
    const forecasts = ["1.133.0", "1.134.0", "1.146.4", "1.146.5", "1.147.0", "1.147.1"].map((to) =>
      change(edit, { to }),
    );
    assert.deepEqual(
      forecasts.map((it) => codes(it).includes("edit-without-effect")),
      [false, true, true, false, true, false],
    );
    assert.equal(forecasts.at(-1).verdict, "live");
  });

  it("provider-aws: virtualCapacity is updated live", () => {
    const given = set({ "pool.providerConfig.nodeTemplate.capacity.cpu": 2 });
    assert.equal(
      change(set({ "pool.providerConfig.nodeTemplate.virtualCapacity.dongle": 1 }), { given }).verdict,
      "live",
    );
  });

  it("provider-openstack: an extension's release can roll server group pools, so an upgrade says so", () => {
    const given = set({ "spec.provider.type": "openstack", "pool.providerConfig.serverGroup.policy": "affinity" });
    const { verdict, reasons } = change(undefined, { given, from: "1.139.0", to: "1.140.5" });
    assert.equal(verdict, "live");
    assert.match(reasons[0].note, /provider extension/);
  });
});
