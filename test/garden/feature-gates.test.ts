import assert from "node:assert/strict";
import { dump } from "js-yaml";
import { gateFault } from "../../gardener/feature-gates";
import { version } from "../../gardener/version";
import { listOf } from "../cli/run-cli";
import { chart, deployment, edited, exampleCrds, exampleGarden, planGarden } from "./garden-case";

const refused = ({ findings }) =>
  findings
    .filter(({ code }) => code === "feature-gate-refused")
    .map(({ severity, message }) => `${severity}: ${message}`);

describe("feature gates that a release refuses", () => {
  for (const [gate, value, release, kind, inOperator] of [
    ["UseNamespacedCloudProfile", true, "1.128.3", undefined],
    ["UseNamespacedCloudProfile", false, "1.124.0", undefined],
    ["UseNamespacedCloudProfile", false, "1.125.0", "locked"],
    ["UseNamespacedCloudProfile", true, "1.129.0", "removed"],
    ["BackupEntryForGarden", true, "1.153.1", undefined, true],
    ["BackupEntryForGarden", true, "1.154.0", "removed", true],
    ["DisableNginxIngressInShoot", false, "1.155.2", "locked"],
    ["AllowlistSeedReferences", true, "1.154.0", "early"],
    ["InPlaceNodeUpdates", true, "1.155.2", "not-the-operator's", true],
    ["OfTomorrow", true, "1.155.2", "unknown"],
    ["OfTomorrow", true, "1.999.0", undefined, true],
    ["InPlaceNodeUpdates", true, "1.999.0", undefined, true],
    ["HVPA", true, "1.999.0", "removed"],
  ]) {
    it(`${gate}=${value} at ${release}: ${kind ?? "fine"}`, () => {
      assert.equal(gateFault(gate, value, version(release), inOperator)?.kind, kind);
    });
  }

  for (const component of ["APIServer", "AdmissionController", "ControllerManager", "Scheduler"]) {
    it(`are found in the Garden's gardener${component}`, async () => {
      const path = `spec.virtualCluster.gardener.gardener${component}.featureGates`;
      const garden = edited(exampleGarden, { [path]: { NewVPN: true, InPlaceNodeUpdates: true } });
      assert.deepEqual(refused(await planGarden({ garden })), [
        "error: feature gate NewVPN was removed in Gardener 1.127, so the operator would refuse the Garden",
      ]);
    });
  }

  const featureGates = { DoNotCopyBackupCredentials: false, DefaultSeccompProfile: true };
  const locked =
    "error: feature gate DoNotCopyBackupCredentials is locked to true from Gardener 1.134, so the operator would not start";

  it("are found in the chart's values", async () => {
    const values = { config: { featureGates } };
    assert.deepEqual(refused(await planGarden({ section: { operator: { chart, values } } })), [locked]);
  });

  it("are found in a rendered chart's ConfigMap", async () => {
    const data = { "config.yaml": dump({ kind: "OperatorConfiguration", featureGates }) };
    const config = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "config", namespace: "garden" }, data };
    const files = { "operator.json": listOf([...exampleCrds, deployment("gardener-operator", "op:v1.140.5"), config]) };
    const result = await planGarden({ section: { operator: { manifests: ["operator.json"] } }, files });
    assert.deepEqual(refused(result), [locked]);
  });
});
