import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { readLandscape } from "../../config/read-landscape";
import { checkGarden } from "../../features/garden/plan/check-garden";
import { withDigest } from "../../features/garden/plan/drift";
import { chartSource } from "../../features/garden/plan/operator-source";
import { readGardenFiles } from "../../features/garden/read/read-garden";
import { version } from "../../gardener/version";
import { deployment, edited, example, exampleCrds, exampleExtension, planGarden, readyGarden } from "./garden-case";

describe("the garden's checks that a snapshot cannot make", () => {
  function errors({ live = {}, settings = {}, unsetSecrets = new Map() }) {
    const landscape = readLandscape(`${example}/landscape.yaml`).value;
    const section = { ...landscape.spec.garden, ...settings };
    const lists = ["crds", "gardens", "extensions", "releases", "secretNames", "gardenlets", "apiServers"];
    const empty = {
      ...Object.fromEntries(lists.map((key) => [key, []])),
      unreadable: {},
      fromSnapshot: false,
      secretsKnown: true,
    };
    const { findings } = checkGarden({
      landscape,
      section,
      version: version("1.140.5"),
      files: readGardenFiles(landscape, section).value,
      operator: chartSource(section.operator, "1.140.5", undefined),
      release: settings.release ?? { crds: exampleCrds },
      live: { ...empty, ...live },
      unsetSecrets,
    });
    return findings.filter(({ severity }) => severity === "error").map(({ code }) => code);
  }

  const cases = [
    ["a supported runtime cluster", { live: { kubernetesVersion: "v1.35.1-gke.100" } }, []],
    ["a runtime cluster that is too new", { live: { kubernetesVersion: "v1.36.0+k3s1" } }, ["kubernetes-unsupported"]],
    ["secret config that is not set", { unsetSecrets: new Map([["backupAccessKey", "set it"]]) }, ["secret-unset"]],
    ["a Secret that nobody has", { settings: { secrets: {} } }, ["garden-secret-missing"]],
    ["a Secret that the cluster has", { settings: { secrets: {} }, live: { secretNames: ["etcd-backup"] } }, []],
    ["a chart that cannot be read", { settings: { release: { problem: "no route" } } }, ["operator-chart-unreadable"]],
  ];
  for (const [title, change, codes] of cases) it(`judge ${title}`, () => assert.deepEqual(errors(change), codes));
});

describe("the garden's notices", () => {
  it("name the keys, and not the values, in which Helm's values differ", async () => {
    const annotations = { "meta.helm.sh/release-name": "op" };
    const operator = deployment("gardener-operator", "op:v1.140.5", { annotations });
    const content = { manifest: JSON.stringify(operator), config: { image: { tag: "v1.140.5" }, token: "hunter3" } };
    const record = {
      apiVersion: "v1",
      kind: "Secret",
      metadata: { namespace: "garden", name: "sh.helm.release.v1.op.v1", labels: { owner: "helm", name: "op" } },
      data: { release: btoa(gzipSync(JSON.stringify(content)).toString("base64")) },
    };
    const { findings, stdout } = await planGarden({ live: [readyGarden(), operator, record] });
    assert.match(findings.find(({ code }) => code === "adoption-values-differ").message, /restart: token$/);
    assert.doesNotMatch(stdout, /hunter3/);
  });

  it("name an Extension that is no longer listed", async () => {
    const old = withDigest(edited(exampleExtension, { "metadata.name": "old" }));
    const { findings } = await planGarden({ live: [readyGarden(), old] });
    assert.deepEqual(
      findings.map(({ code, subject }) => [code, subject]),
      [["extension-unlisted", "Extension old"]],
    );
  });

  it("only warn of a seed that cannot be read", async () => {
    const landscape = { clusters: { soil: { snapshot: "gone.json" } }, seeds: [{ cluster: "soil" }] };
    const { warnings, stage } = await planGarden({ landscape });
    assert.deepEqual([warnings, stage], [["gardenlet-unchecked"], "ready"]);
  });
});
