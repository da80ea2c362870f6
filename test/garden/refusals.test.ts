import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { withDigest } from "../../features/garden/plan/drift";
import { listOf } from "../cli/run-cli";
import { describeWithShared, sharedPath } from "../support/shared";
import {
  chart,
  deployment,
  edited,
  example,
  exampleCrds,
  exampleExtension,
  exampleGarden,
  planGarden,
  readyGarden,
} from "./garden-case";

const runtime = "spec.runtimeCluster";
const virtual = "spec.virtualCluster";
const backup = `${virtual}.etcd.main.backup`;
const operator = (tag = "v1.140.5", metadata = {}) => deployment("gardener-operator", `host:5000/op:${tag}`, metadata);
const wanting = (fields) => ({ garden: edited(exampleGarden, fields) });
const having = (fields) => ({ live: [readyGarden(edited(exampleGarden, fields))] });
const fresh = (more = {}) => ({ live: [], ...more, section: { new: true, ...more.section } });
const beside = (...objects) => ({ live: [readyGarden(), ...objects] });
const rendered = (...objects) => ({
  section: { operator: { manifests: ["operator.json"] } },
  files: { "operator.json": listOf(objects) },
});
const seed = (entry, ...objects) => ({
  landscape: { clusters: { soil: { snapshot: "soil.json" } }, seeds: [{ cluster: "soil", ...entry }] },
  files: { "soil.json": listOf(objects) },
});
const unused = (...objects) => ({
  landscape: { clusters: { old: { snapshot: "old.json" } } },
  files: { "old.json": listOf(objects) },
});
const dns = (type, provider = "main") =>
  wanting({
    "spec.dns": { providers: [{ name: "main", type, secretRef: { name: "etcd-backup" } }] },
    [`${virtual}.dns.domains.0.provider`]: provider,
    [`${runtime}.ingress.domains.0.provider`]: "main",
  });
const withoutKind = (kind) => [
  edited(exampleExtension, { "spec.resources": exampleExtension.spec.resources.filter((each) => each.kind !== kind) }),
];
const legacy = deployment("gardener-apiserver", "apiserver:v1.140.5");
const image = (tag) => ({ section: { operator: { chart, values: { image: { tag } } } } });

const refused = {
  "gardener-minor-skipped": {
    "two minors at once": { version: "1.142.0" },
    "by the operator's image, where the Garden has no status": { live: [exampleGarden, operator("v1.138.0")] },
  },
  "gardener-downgrade": { "an older minor": { version: "1.139.9" }, "an older patch": { version: "1.140.4" } },
  "gardener-version-missing": { "no version": { landscape: { gardenerVersion: undefined } } },
  "garden-field-immutable": {
    "another identity": wanting({ [`${virtual}.gardener.clusterIdentity`]: "other" }),
    "another bucket": wanting({ [`${backup}.bucketName`]: "other" }),
    "a name for the operator's own bucket": having({ [`${backup}.bucketName`]: undefined }),
    "another backup provider": having({ [`${backup}.provider`]: "other" }),
    "a region dropped": having({ [`${backup}.region`]: "north" }),
    "another first domain": wanting({ [`${virtual}.dns.domains.0.name`]: "other.example.org" }),
    "another first ingress domain": wanting({ [`${runtime}.ingress.domains.0.name`]: "other.example.org" }),
    "an Extension that is no longer primary": {
      extensions: [edited(exampleExtension, { "spec.resources.0.primary": false })],
    },
    "a range put in front": wanting({ [`${runtime}.networking.pods`]: ["10.9.0.0/16", "10.40.0.0/16"] }),
    "a range dropped": having({ [`${runtime}.networking.nodes`]: ["10.1.0.0/16"] }),
    "another discovery domain": {
      ...having({ [`${virtual}.gardener.gardenerDiscoveryServer`]: {} }),
      ...wanting({ [`${virtual}.gardener.gardenerDiscoveryServer.domain.name`]: "id.example.org" }),
    },
  },
  "garden-setting-removed": {
    "backup off": wanting({ [`${virtual}.etcd`]: undefined }),
    "high availability off": having({ [`${virtual}.controlPlane.highAvailability`]: {} }),
    "the discovery server as an empty key": {
      ...having({ [`${virtual}.gardener.gardenerDiscoveryServer`]: {} }),
      ...wanting({ [`${virtual}.gardener.gardenerDiscoveryServer`]: null }),
    },
  },
  "garden-cidr-overlap": {
    "nodes among the pods": wanting({ [`${runtime}.networking.nodes`]: ["10.40.8.0/24"] }),
    "virtual services around runtime ones": fresh(wanting({ [`${virtual}.networking.services`]: ["10.41.0.0/16"] })),
  },
  "garden-cidr-invalid": { "half an address": wanting({ [`${runtime}.networking.nodes`]: ["10.1/16"] }) },
  "kubernetes-unsupported": {
    "too new": fresh(wanting({ [`${virtual}.kubernetes.version`]: "1.36.0" })),
    "dropped by the upgrade": {
      version: "1.141.0",
      ...wanting({ [`${virtual}.kubernetes.version`]: "1.30.1" }),
      ...having({ [`${virtual}.kubernetes.version`]: "1.30.1" }),
    },
  },
  "kubernetes-downgrade": { "an older patch": wanting({ [`${virtual}.kubernetes.version`]: "1.33.3" }) },
  "kubernetes-minor-skipped": { "two minors": wanting({ [`${virtual}.kubernetes.version`]: "1.35.0" }) },
  "crd-field-unknown": {
    "in a Garden, before any CRD is installed": fresh(wanting({ [`${virtual}.oidc`]: {} })),
    "in an Extension": { extensions: [edited(exampleExtension, { "spec.policy": "Always" })] },
    "that only the installed CRD knows": {
      ...wanting({ "spec.old": "x" }),
      ...beside(
        edited(exampleCrds[0], {
          "spec.versions.0.schema.openAPIV3Schema.properties.spec": {
            type: "object",
            "x-kubernetes-preserve-unknown-fields": true,
          },
        }),
      ),
    },
  },
  "crd-field-invalid": {
    "a number for a version": wanting({ [`${virtual}.kubernetes.version`]: 1.33 }),
    "no spec at all": fresh(wanting({ spec: undefined })),
    "a required field left out": wanting({ [`${runtime}.provider`]: undefined }),
  },
  "extension-missing": {
    "for the backup": { extensions: withoutKind("BackupBucket") },
    "for backup entries from 1.142": fresh({ version: "1.142.0", extensions: withoutKind("BackupEntry") }),
    "for DNS": dns("route53"),
  },
  "garden-dns-provider-unknown": { "the type for the name": dns("example", "example") },
  "second-garden": {
    "a renamed Garden": wanting({ "metadata.name": "renamed" }),
    "a renamed Garden with new": { ...wanting({ "metadata.name": "renamed" }), section: { new: true } },
    "two in the file": { garden: listOf([exampleGarden, edited(exampleGarden, { "metadata.name": "two" })]) },
  },
  "garden-deleting": { "in deletion": { live: [edited(readyGarden(), { "metadata.deletionTimestamp": "2026" })] } },
  "gardenlet-newer": { "by a patch": seed({ gardenerVersion: "1.140.6" }) },
  "gardenlet-too-old": {
    "as the file has it": seed({ gardenerVersion: "1.137.9" }),
    "as it runs": { version: "1.141.0", ...seed({}, deployment("gardenlet", "gardenlet:v1.138.2")) },
  },
  "garden-origin-missing": { "neither new nor migrateFrom": { live: [] } },
  "garden-new-beside-legacy": {
    "in the same cluster": fresh({ live: [legacy] }),
    "in a seed": fresh(seed({}, legacy)),
    "in a cluster that no section names": fresh(unused(legacy)),
  },
  "garden-gitops-managed": {
    Flux: beside(operator("v1.140.5", { labels: { "helm.toolkit.fluxcd.io/name": "operator" } })),
    "Argo CD": beside(operator("v1.140.5", { annotations: { "argocd.argoproj.io/tracking-id": "a:b" } })),
    "Argo CD by label": beside(
      operator("v1.140.5", {
        labels: { "app.kubernetes.io/instance": "operator" },
        managedFields: [{ manager: "argocd-controller" }],
      }),
    ),
  },
  "operator-image-latest": {
    "in values": image("latest"),
    "in manifests": rendered(...exampleCrds, operator("latest")),
  },
  "operator-image-version": { "manifests of another release": rendered(...exampleCrds, operator("v1.139.0")) },
  "operator-deployment-missing": { "CRDs alone": rendered(...exampleCrds) },
  "operator-crd-missing": { "nowhere at all": rendered(exampleCrds[1], operator()) },
  "operator-chart-missing": { "a mistyped folder": { section: { operator: { chart: "./chrat" } } } },
  "garden-annotation": {
    "a standing operation": wanting({ "metadata.annotations": { "gardener.cloud/operation": "reconcile" } }),
    "a confirmed deletion": wanting({ "metadata.annotations": { "confirmation.gardener.cloud/deletion": "true" } }),
  },
  "garden-foreign-kind": {
    "beside the Garden": { garden: listOf([exampleGarden, legacy]) },
    "a Garden among the operator's manifests": rendered(...exampleCrds, operator(), exampleGarden),
  },
  "garden-manifest-missing": { "an empty file": { garden: "# nothing\n" } },
  "duplicate-object": { "an Extension twice": { extensions: [exampleExtension, exampleExtension] } },
};

const newRelease = { "spec.deployment.extension.helm.ociRepository.ref": "registry.example.org/provider:v2.0.0" };
const taken = edited(legacy, { "metadata.annotations": { "resources.gardener.cloud/origin": "garden/x" } });

const allowed = [
  ["no change", {}, "ready", []],
  ["a first install", fresh(), "absent", []],
  ["new beside what an operator runs", fresh({ live: [taken] }), "absent", []],
  ["new beside another landscape's gardenlet", fresh(unused(deployment("gardenlet", "g:v1.149.0"))), "absent", []],
  [
    "a live key without a value",
    { live: [edited(readyGarden(), { [`${virtual}.gardener.gardenerDiscoveryServer`]: null })] },
    "ready",
    [],
  ],
  ["the way back from an operator that never started", beside(operator("v1.142.0")), "ready", []],
  [
    "a provider that is taken over with its defaults",
    beside(
      edited(exampleExtension, { "spec.resources.0.primary": true, "spec.deployment.extension.policy": "OnDemand" }),
    ),
    "ready",
    [],
  ],
  [
    "a provider that is taken over without one of its values",
    beside(edited(exampleExtension, { "spec.deployment.extension.values.a": 1 })),
    "ready",
    ["extension-may-roll"],
  ],
  ["the next minor", { version: "1.141.0" }, "outdated", []],
  ["a gardenlet two minors behind", seed({ gardenerVersion: "1.138.0" }), "ready", []],
  ["a range appended", wanting({ [`${runtime}.networking.pods.1`]: "10.9.0.0/16" }), "outdated", []],
  ["high availability on", wanting({ [`${virtual}.controlPlane.highAvailability`]: {} }), "outdated", []],
  ["a field dropped", wanting({ [`${virtual}.maintenance`]: undefined }), "outdated", []],
  ["DNS with its Extension", dns("example"), "outdated", []],
  ["an Extension that only the cluster has", { extensions: [], ...beside(exampleExtension) }, "ready", []],
  ["no backup entries before 1.142", fresh({ extensions: withoutKind("BackupEntry") }), "absent", []],
  ["an image digest", image(`sha256:${"0".repeat(64)}`), "ready", []],
  ["an export as the manifest", { garden: edited(readyGarden(), { "metadata.uid": "u" }) }, "ready", []],
  [
    "a failing reconcile",
    { live: [edited(readyGarden(), { "status.lastOperation.state": "Error" })] },
    "reconciling",
    [],
  ],
  ["a new provider release", { extensions: [edited(exampleExtension, newRelease)] }, "ready", ["extension-may-roll"]],
  [
    "a provider's value dropped",
    beside(withDigest(edited(exampleExtension, { "spec.deployment.extension.values": { a: 1 } }))),
    "ready",
    ["extension-may-roll"],
  ],
  [
    "a dropped CRD",
    { ...rendered(exampleCrds[1], operator()), ...beside(exampleCrds[0]) },
    "ready",
    ["operator-crd-missing"],
  ],
  ["a secret that is not set", { env: {} }, "ready", ["secret-unset"]],
  ["a Secret that nobody has", { section: { secrets: {} } }, "ready", ["garden-secret-missing"]],
  [
    "a Garden of someone else's, with more fields",
    { live: [edited(exampleGarden, { [`${runtime}.settings`]: { a: 1 } })] },
    "unmanaged",
    ["adoption-fields-dropped"],
  ],
  [
    "an upgrade before the last one is done",
    { version: "1.141.0", live: [edited(readyGarden(), { "status.lastOperation.state": "Error" })] },
    "outdated",
    ["gardener-upgrade-unfinished"],
  ],
];

describe("the garden section, planned from a snapshot", () => {
  for (const [code, cases] of Object.entries(refused)) {
    for (const [title, change] of Object.entries(cases)) {
      it(`refuses with ${code}: ${title}`, async () => {
        const { status, errors } = await planGarden(change);
        assert.deepEqual({ status, errors }, { status: 1, errors: [code] });
      });
    }
  }

  for (const [title, change, stage, warnings] of allowed) {
    it(`allows ${title}`, async () => {
      const result = await planGarden(change);
      assert.deepEqual([result.status, result.errors, result.stage, result.warnings], [0, [], stage, warnings]);
      assert.doesNotMatch(result.stdout + result.stderr, /hunter2/);
    });
  }

  it("refuses new beside migrateFrom", async () => {
    const { status, stderr } = await planGarden({ section: { new: true, migrateFrom: { cluster: "runtime" } } });
    assert.equal(status, 1);
    assert.match(stderr, /cannot stand beside migrateFrom/);
  });

  it("gives a mistyped field its line and the nearest name", async () => {
    const text = readFileSync(`${example}/garden.yaml`, "utf8").replace("maintenance:", "maintenence:");
    const [{ location, fix }] = (await planGarden({ garden: text })).findings;
    const line = text.split("\n").findIndex((each) => each.includes("maintenence")) + 1;
    assert.deepEqual([location.file, location.line, fix], ["garden.yaml", line, "Did you mean maintenance?"]);
  });
});

describeWithShared("upstream's example Garden against upstream's CRD", () => {
  const types = ["BackupBucket", "BackupEntry", "DNSRecord"].map((kind) => ({ kind, type: "local" }));
  const extensions = [edited(exampleExtension, { "spec.resources": types })];

  it("is refused a field that 1.149 has dropped, and nothing else", async () => {
    const garden = readFileSync(sharedPath("upstream", "v1.149.3", "examples", "garden.yaml"), "utf8").replace(
      "      version: 1.33.0\n",
      "      version: 1.33.0\n      kubeAPIServer: {oidcConfig: {clientID: a}}\n",
    );
    const manifests = [sharedPath("upstream", "v1.149.3", "operator-manifests.yaml")];
    const { findings } = await planGarden(
      fresh({ version: "1.149.3", garden, extensions, section: { operator: { manifests } } }),
    );
    assert.deepEqual(
      findings.filter(({ severity }) => severity === "error").map(({ message }) => message),
      ["the CRD of Gardener 1.149.3 has no field spec.virtualCluster.kubernetes.kubeAPIServer.oidcConfig"],
    );
  });
});
