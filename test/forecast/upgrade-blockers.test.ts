import assert from "node:assert/strict";
import { supportedKubernetes } from "../../gardener/kubernetes-support";
import { change, codes, set } from "./example-seed";

describe("an upgrade that gardenlet would not survive", () => {
  const other = { type: "HibernationPossible", status: "True" };
  const unified = (status) => [other, { type: "UsesUnifiedHTTPProxyPort", status }];
  const upgrade = (fields = {}, settings = {}) => {
    const status = { "status.lastOperation": { type: "Reconcile", state: "Succeeded" }, "status.constraints": [other] };
    const { findings } = change(undefined, {
      given: set({ ...status, ...fields }),
      from: "1.153.1",
      to: "1.154.0",
      ...settings,
    });
    return findings.map(({ severity, code }) => `${severity} ${code}`);
  };

  it("is refused while a running shoot lacks the unified proxy port", () => {
    const refused = ["error proxy-port-in-use"];
    assert.deepEqual(upgrade(), refused);
    assert.deepEqual(upgrade({ "status.constraints": unified("False") }), refused);
    assert.deepEqual(upgrade({}, { to: "1.153.1", gates: { RemoveHTTPProxyLegacyPort: true } }), refused);
  });

  it("is only doubted if the status tells nothing, or releases in between will reconcile the shoot", () => {
    assert.deepEqual(upgrade({ "status.constraints": undefined }), ["warning proxy-port-in-use"]);
    assert.deepEqual(upgrade({}, { from: "1.147.1" }), ["warning proxy-port-in-use"]);
  });

  it("passes where gardenlet's own check does", () => {
    for (const [fields, settings] of [
      [{ "status.constraints": unified("True") }],
      [{ "status.hibernated": true }],
      [{ "status.lastOperation": { type: "Create", state: "Processing" } }],
      [{}, { gates: { RemoveHTTPProxyLegacyPort: false } }],
      [{}, { to: "1.153.1" }],
      [{}, { from: "1.154.0", to: "1.155.2" }],
    ]) {
      assert.ok(!upgrade(fields, settings).join().includes("proxy-port"), JSON.stringify([fields, settings]));
    }
  });

  it("is warned of if it drops a shoot's Kubernetes minor", () => {
    const old = { "status.constraints": unified("True"), "spec.kubernetes.version": "1.32.9" };
    assert.deepEqual(upgrade(old), ["warning kubernetes-unsupported"]);
    assert.deepEqual(upgrade(old, { to: "1.153.1" }), []);
    assert.deepEqual([151, 152, 154].map(supportedKubernetes), [
      { oldest: 32, newest: 36 },
      { oldest: 32, newest: 37 },
      { oldest: 33, newest: 37 },
    ]);
  });

  it("is warned of if gardenlet has a gate that is gone", () => {
    const { findings } = change(undefined, { to: "1.145.0", gates: { UseUnifiedHTTPProxyPort: true } });
    assert.match(findings[0].message, /removed in Gardener 1\.145/);
  });
});

describe("the sysctls of a whole Shoot", () => {
  const edit = set({ "spec.provider.workersSettings.sysctls": { "vm.swappiness": "1" } });

  it("reach the running nodes of the pools that have none of their own", () => {
    const { verdict, reasons } = change(edit, { to: "1.155.2" });
    assert.equal(verdict, "live");
    assert.match(reasons[0].field, /^spec\.provider\.workersSettings\.sysctls/);
    assert.equal(change(edit, { to: "1.155.2", given: set({ "pool.sysctls": { "vm.a": "1" } }) }).verdict, "none");
  });

  it("reach none before 1.155", () => {
    const result = change(edit, { to: "1.154.0" });
    assert.deepEqual([result.verdict, codes(result)], ["none", ["edit-without-effect"]]);
  });
});
