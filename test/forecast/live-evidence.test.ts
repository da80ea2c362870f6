import assert from "node:assert/strict";
import { annotate, change, codes, forecastOf, KEY_2, profile, secret, set, settled, storedShoot } from "./example-seed";

describe("a gate that was not given", () => {
  const reserve = set({ "kubelet.kubeReserved.cpu": "100m" });
  const warning = (forecast) => forecast.findings.find(({ code }) => code === "feature-gate-assumed");

  it("warns where the default hides a roll that the seed's own setting causes", () => {
    const seed = { state: "v1+2", to: "1.119.2" };
    assert.equal(change(reserve, seed).verdict, "roll");
    const assumed = change(reserve, { ...seed, gates: {} });
    assert.equal(assumed.verdict, "live");
    assert.match(warning(assumed).fix, /NewWorkerPoolHash=true/);
    assert.match(warning(change(reserve, { state: "v1", gates: {} })).fix, /NewWorkerPoolHash=false/);
  });

  it("is silent if it is given, locked, or was at its default", () => {
    for (const settings of [
      { state: "v1+2", to: "1.119.2", gates: { NewWorkerPoolHash: false } },
      { state: "v1", from: "1.140.5", to: "1.141.0", gates: {} },
      { state: "v1", from: "1.125.0", to: "1.126.0", gates: {} },
      { state: "v2", from: "1.125.0", to: "1.126.0", gates: {} },
      { state: "v1+2", gates: {} },
    ]) {
      assert.equal(warning(change(reserve, settings)), undefined, JSON.stringify(settings));
    }
  });

  it("goes by the shoot that was reconciled last", () => {
    const shoot = (name, state, day) => {
      const edit = set({ "metadata.name": name, "status.lastOperation.lastUpdateTime": `2025-12-${day}T00:00:00Z` });
      const [cluster] = settled(storedShoot(edit));
      const text = Buffer.from(settled(storedShoot(), state)[1].data.pools, "base64").toString();
      return [cluster, secret(text, cluster.metadata.name)];
    };
    assert.equal(warning(forecastOf([...shoot("a", "v1", 10), ...shoot("b", "v2", 11)])), undefined);
    assert.match(warning(forecastOf([...shoot("a", "v2", 10), ...shoot("b", "v1", 11)])).message, /garden-dev\/b/);
  });
});

describe("an operation that the live Shoot already asks for", () => {
  const scheduled = set({ "metadata.annotations": { "maintenance.gardener.cloud/operation": "rotate-ca-start" } });
  const plain = set({ "metadata.annotations": undefined });
  const withAnnotation = (...edits) => [settled(storedShoot(...edits))[0], settled(storedShoot())[1]];
  const verdictOf = (...args) => forecastOf(...args).pools[0].verdict;

  it("rolls, with or without a manifest, under the id that approved the annotation", () => {
    for (const manifests of [[], [storedShoot()]]) {
      const forecast = forecastOf(withAnnotation(scheduled), manifests);
      const [{ verdict, key, id }] = forecast.pools;
      assert.deepEqual([verdict, key, id], ["roll", { before: KEY_2, after: null }, change(scheduled).id]);
      assert.deepEqual(codes(forecast), ["operation-waiting"]);
    }
    assert.equal(verdictOf(withAnnotation(annotate("rollout-workers=cpu"))), "roll");
  });

  it("does not count once it has started, or where the apply takes it away", () => {
    const started = set({ "status.credentials.rotation.certificateAuthorities.phase": "Preparing" });
    assert.equal(verdictOf(withAnnotation(annotate("rotate-ca-start"), started)), "none");
    const base = [storedShoot(scheduled)];
    assert.equal(verdictOf(withAnnotation(scheduled), [storedShoot(plain)], { base }), "none");
    assert.equal(verdictOf(withAnnotation(annotate("rotate-ca-start")), [storedShoot(annotate("reconcile"))]), "none");
  });
});

describe("a CloudProfile among the manifests", () => {
  it("updates running nodes if its caBundle differs from the Cluster's copy", () => {
    const edited = profile();
    edited.spec.caBundle = "certificates";
    const { verdict, reasons } = change(undefined, { profiles: [edited] });
    assert.deepEqual([verdict, reasons.map(({ field }) => field)], ["live", ["CloudProfile spec.caBundle"]]);
    assert.equal(change(undefined, { profiles: [profile()] }).verdict, "none");
  });
});
