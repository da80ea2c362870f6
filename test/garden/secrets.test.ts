import assert from "node:assert/strict";
import { releasedObjects } from "../../features/garden/plan/adoption";
import { holdsSecret } from "../../features/garden/plan/operator-source";
import { listOf } from "../cli/run-cli";
import { chart, deployment, exampleCrds, exampleGarden, planGarden } from "./garden-case";

const operator = deployment("gardener-operator", "op:v1.140.5");
const secret = (metadata = {}) => ({
  apiVersion: "v1",
  kind: "Secret",
  metadata: { name: "key", namespace: "garden", ...metadata },
  stringData: { key: "hunter2" },
});
const values = { config: { runtimeClientConnection: { kubeconfig: "hunter2" } } };
const importing = listOf([exampleGarden, secret({ labels: { "secrets-manager-use-data-for-name": "ca" } })]);

describe("the garden's secrets", () => {
  const cases = [
    [
      "a password in the chart's address",
      { section: { operator: { chart: "https://me:hunter2@127.0.0.1:1/op.tgz" } } },
      ["operator-chart-credentials"],
    ],
    ["a kubeconfig in the chart's values", { section: { operator: { chart, values } } }, ["secret-in-file"]],
    [
      "a Secret among the operator's manifests",
      {
        section: { operator: { manifests: ["operator.json"] } },
        files: { "operator.json": listOf([...exampleCrds, operator, secret()]) },
      },
      ["secret-in-file"],
    ],
    ["a key to import into a new Garden", { garden: importing, live: [], section: { new: true } }, ["secret-in-file"]],
    ["a key that stays on offer afterwards", { garden: importing }, ["secret-import-label", "secret-in-file"]],
  ];
  for (const [title, change, codes] of cases) {
    it(`are not printed in the findings on ${title}`, async () => {
      const { errors, warnings, stdout, stderr } = await planGarden(change);
      assert.deepEqual([...errors, ...warnings].sort(), codes);
      assert.doesNotMatch(stdout + stderr, /hunter2/);
    });
  }

  it("mask the operator's source only where it holds one", () => {
    const sources = [
      { chart, values },
      { chart, values: {} },
      { objects: [operator, secret()] },
      { objects: [operator] },
    ];
    assert.deepEqual(sources.map(holdsSecret), [true, false, true, false]);
  });

  it("keep the keys that Helm wrote, as the namespace keeps its labels", () => {
    const objects = [{ kind: "Namespace" }, secret(), operator];
    assert.deepEqual(releasedObjects([{ objects }]), [operator]);
  });
});
