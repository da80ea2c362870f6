import assert from "node:assert/strict";
import { generateKeyPairSync } from "node:crypto";
import { druidEtcd } from "../../sandbox/migration/druid";
import { createEncryptionKey, encryptionConfiguration, secret } from "../../sandbox/migration/legacy-objects";
import { listOf, runCli } from "../cli/run-cli";
import { chart } from "../garden/garden-case";
import { companions, exampleGarden, legacy, legacyWith, planMigration } from "./legacy-case";

const container = "spec.template.spec.containers.0";
const kubeApiServer = "Deployment/garden-kube-apiserver";
const apiServer = "spec.virtualCluster.kubernetes.kubeAPIServer";
const backup = "spec.virtualCluster.etcd.main.backup";
const year = 365 * 86_400_000;

const flag = (text) => ({ changes: { [kubeApiServer]: { [`${container}.command.8`]: text } } });
const replaced = (name, entries) => ({ changes: { [`Secret/${name}`]: secret(name, entries) } });
const encryption = (text) => replaced("garden-kube-apiserver-encryption", { "config.yaml": text });
const proxyCa = (certificate, key) => replaced("garden-kube-aggregator-ca", { "ca.crt": certificate, "ca.key": key });
const inGarden = (apiVersion, kind, name, more = {}) => ({
  apiVersion,
  kind,
  metadata: { name, namespace: "garden" },
  ...more,
});
const fromConfig = (keys, value) => ({ from: { keys }, secrets: { it: value } });
const home = (uid) => ({ apiVersion: "v1", kind: "Namespace", metadata: { name: "garden", uid } });
const it_ = { secretConfig: "it" };
const ecKey = () =>
  generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({ type: "pkcs8", format: "pem" });
const operatorKey = { name: "ca", "managed-by": "secrets-manager", "manager-identity": "gardener-operator" };

const mistakes = [
  ["a bucket without a region", "region-missing", () => ({ garden: { "spec.runtimeCluster.provider": {} } })],
  ["a Garden that was created first", "garden-exists", () => ({ runtime: [exampleGarden] })],
  [
    "a key that the operator has generated already",
    "key-exists",
    () => ({ runtime: [secret("ca-1", {}, operatorKey)] }),
  ],
  [
    "a second Secret with an import label",
    "import-rival",
    () => ({ runtime: [secret("mine", {}, { "secrets-manager-use-data-for-name": "ca" })] }),
  ],
  [
    "a volume from an earlier attempt",
    "volume-exists",
    () => ({
      runtime: [inGarden("v1", "PersistentVolumeClaim", "main-virtual-garden-etcd-virtual-garden-etcd-main-0")],
    }),
  ],
  ["a missing service account key", "key-missing", () => ({ changes: { "Secret/garden-service-account-key": null } })],
  [
    "a missing encryption configuration",
    "key-missing",
    () => ({ changes: { "Secret/garden-kube-apiserver-encryption": null } }),
  ],
  [
    "a missing configuration that is called unencrypted",
    "key-missing",
    () => ({ changes: { "Secret/garden-kube-apiserver-encryption": null }, from: { unencrypted: ["kube-apiserver"] } }),
  ],
  [
    "plain text that nobody has declared",
    "key-missing",
    () => encryption("resources: [{resources: [secrets], providers: [{identity: {}}]}]"),
  ],
  [
    "an encrypted source that is called unencrypted",
    "source-encrypted",
    () => ({ from: { unencrypted: ["kube-apiserver"] } }),
  ],
  [
    "the right key under another name",
    "key-differs",
    ({ kubeEncryption }) =>
      fromConfig(
        { kubeApiServerEncryption: it_ },
        encryptionConfiguration("secrets", { ...kubeEncryption, name: "key1" }),
      ),
  ],
  [
    "a key that is encoded twice",
    "encryption-unusable",
    ({ kubeEncryption: { name, secret } }) =>
      encryption(encryptionConfiguration("secrets", { name, secret: btoa(secret) })),
  ],
  [
    "the other server's key",
    "key-differs",
    ({ gardenerEncryption }) =>
      fromConfig({ kubeApiServerEncryption: it_ }, encryptionConfiguration("secrets", gardenerEncryption)),
  ],
  [
    "an unfinished key rotation",
    "encryption-unusable",
    ({ kubeEncryption }) => encryption(encryptionConfiguration("secrets", kubeEncryption, createEncryptionKey("old"))),
  ],
  [
    "KMS",
    "encryption-unusable",
    () => encryption("resources: [{resources: [secrets], providers: [{kms: {name: vault}}]}]"),
  ],
  [
    "another cipher in the Garden",
    "encryption-unusable",
    () => ({ garden: { [`${apiServer}.encryptionConfig.provider.type`]: "secretbox" } }),
  ],
  [
    "further encrypted resources",
    "extra-encrypted-resources",
    ({ kubeEncryption }) => encryption(encryptionConfiguration("configmaps", kubeEncryption)),
  ],
  ["an EC key", "key-unusable", ({ frontProxyCa }) => proxyCa(frontProxyCa.certificate, ecKey())],
  [
    "the key of another certificate",
    "key-unusable",
    ({ frontProxyCa, ca }) => proxyCa(frontProxyCa.certificate, ca.key),
  ],
  [
    "a bundle of CAs",
    "key-unusable",
    ({ frontProxyCa, ca }) => proxyCa(frontProxyCa.certificate + ca.certificate, frontProxyCa.key),
  ],
  [
    "a CA that did not sign the server's certificate",
    "key-differs",
    () => {
      const of = (key) => ({ secret: "garden-kube-aggregator-ca", key });
      return { from: { keys: { ca: { certificate: of("ca.crt"), key: of("ca.key") } } } };
    },
  ],
  ["another service account key", "key-differs", ({ ca }) => fromConfig({ serviceAccountKey: it_ }, ca.key)],
  ["CAs past 80 % of their life", "ca-expires", () => ({ now: new Date(Date.now() + 8.1 * year) })],
  ["the old issuer left out", "token-issuer", () => ({ garden: { [`${apiServer}.serviceAccountConfig`]: undefined } })],
  ["the old audience left out", "token-audience", () => ({ garden: { [`${apiServer}.apiAudiences`]: undefined } })],
  ["a host name that the gateway does not serve", "host-name-changes", () => ({ from: { until: "cutOver" } })],
  [
    "another certificate for every host name",
    "sni-covers-all",
    () => ({ garden: { [`${apiServer}.sni.domainPatterns`]: ["*.garden.example.org"] } }),
  ],
  [
    "another cluster identity",
    "cluster-identity",
    () => ({ garden: { "spec.virtualCluster.gardener.clusterIdentity": "local" } }),
  ],
  [
    "static tokens",
    "static-tokens",
    () => ({
      ...flag("--token-auth-file=/tokens.csv"),
      from: { until: "cutOver", acknowledged: ["host-name-changes"] },
    }),
  ],
  [
    "a gardenlet with the administrator's kubeconfig",
    "gardenlet-identity",
    () => {
      const { data } = legacyWith().find(({ metadata }) => metadata.name === "garden-kubeconfig-for-admin");
      return {
        changes: { "Secret/gardenlet-kubeconfig": { data } },
        from: { gardenlets: [{ cluster: "legacy", seed: "soil" }] },
      };
    },
  ],
  ["another minor", "minor-differs", () => ({ version: "1.141.0" })],
  [
    "an older Kubernetes",
    "kubernetes-skew",
    () => ({ garden: { "spec.virtualCluster.kubernetes.version": "1.33.4" } }),
  ],
  [
    "a far newer Kubernetes than a vendor's build",
    "kubernetes-skew",
    () => ({
      changes: { [kubeApiServer]: { [`${container}.image`]: "example.org:5000/kube-apiserver:v1.28.4_vendor.1" } },
    }),
  ],
  ["the legacy bucket", "bucket-shared", () => ({ garden: { [`${backup}.bucketName`]: "legacy-etcd/new" } })],
  ["no bucket name", "target-backup", () => ({ garden: { [`${backup}.bucketName`]: undefined } })],
  [
    "no legacy backup",
    "legacy-backup",
    () => ({ changes: { "StatefulSet/etcd-main": { "spec.template.spec.containers.1.args": ["server"] } } }),
  ],
  ["another ETCD prefix", "etcd-prefix", () => flag("--etcd-prefix=/garden")],
  [
    "Secrets in another ETCD",
    "etcd-split",
    () => flag("--etcd-servers-overrides=/events#https://a,/secrets#https://b"),
  ],
  [
    "a volume that goes with its pod",
    "volume-not-retained",
    () => ({
      changes: { "StatefulSet/etcd-main": { "spec.persistentVolumeClaimRetentionPolicy.whenScaled": "Delete" } },
    }),
  ],
  [
    "Flux",
    "gitops-managed",
    () => ({ changes: { [kubeApiServer]: { "metadata.labels": { "helm.toolkit.fluxcd.io/name": "garden" } } } }),
  ],
  [
    "an HVPA",
    "hvpa",
    () => ({
      changes: {
        hvpa: inGarden("autoscaling.k8s.io/v1alpha1", "Hvpa", "it", {
          spec: { targetRef: { name: "gardener-apiserver" } },
        }),
      },
    }),
  ],
  [
    "a druid that was told to look away",
    "druid-suspended",
    () => ({ changes: { etcd: druidEtcd("etcd-main", { "druid.gardener.cloud/suspend-etcd-spec-reconcile": "" }) } }),
  ],
  [
    "an API server that was stopped by hand",
    "workload-stopped",
    () => ({ changes: { [kubeApiServer]: { "spec.replicas": 0 } } }),
  ],
  [
    "the other server's encryption key, with no mounted one to compare",
    "key-differs",
    () => ({
      changes: { "Secret/gardener-apiserver-encryption-config": null },
      ...fromConfig(
        { gardenerApiServerEncryption: it_ },
        atob(
          legacyWith().find(({ metadata }) => metadata.name === "garden-kube-apiserver-encryption").data["config.yaml"],
        ),
      ),
    }),
  ],
  [
    "a server that encrypts and is called unencrypted, with its flags in a shell script",
    "source-encrypted",
    () => {
      const script = 'exec kube-apiserver \\\n  --encryption-provider-config="/srv/encryption/config.yaml"';
      const changes = { [kubeApiServer]: { [`${container}.command`]: ["/bin/sh", "-c", script] } };
      return { changes, from: { unencrypted: ["kube-apiserver"] } };
    },
  ],
  ["a wrong name", "workload-missing", () => ({ from: { workloads: { etcd: "etcd" } } })],
];

describe("the migration's preflight", () => {
  it("passes the example with nothing but the cluster named, and goes no further than preparing", async () => {
    const { errors, warnings, stage, work, urgent } = await planMigration();
    assert.deepEqual(
      [errors, warnings, stage, work.goal, urgent],
      [[], ["host-name-changes"], "preflight", "prepare", false],
    );
  });

  for (const [mistake, code, plant] of mistakes) {
    it(`refuses ${mistake}`, async () => {
      const { keys } = legacy();
      const { errors, work, findings } = await planMigration(plant(keys));
      assert.deepEqual([...new Set(errors)], [code]);
      assert.equal(work, undefined);
      for (const piece of [keys.kubeEncryption.secret, "PRIVATE KEY"])
        assert.ok(!JSON.stringify(findings).includes(piece));
    });
  }

  it("takes the bucket's own region in place of the cluster's", async () => {
    const garden = { "spec.runtimeCluster.provider": {}, [`${backup}.region`]: "south" };
    assert.deepEqual((await planMigration({ garden })).errors, []);
  });

  it("only warns of a VPA that a snapshot does not show", async () => {
    const garden = { "spec.runtimeCluster.settings": undefined };
    const metadata = { name: "verticalpodautoscalers.autoscaling.k8s.io" };
    const crd = { apiVersion: "apiextensions.k8s.io/v1", kind: "CustomResourceDefinition", metadata };
    const [without, withCrd] = [await planMigration({ garden }), await planMigration({ garden, runtime: [crd] })];
    assert.deepEqual([without.errors, without.warnings.includes("vpa-missing")], [[], true]);
    assert.ok(!withCrd.warnings.includes("vpa-missing"));
  });

  it("does not advise an issuer that the operator would refuse", async () => {
    const { findings } = await planMigration(flag("--service-account-issuer=kubernetes"));
    assert.match(
      findings.find(({ code }) => code === "token-issuer").fix,
      /only https URLs here, and not kubernetes\./,
    );
  });

  it("refuses an HPA that would keep the operator's Deployment at 0 replicas, in the same cluster only", async () => {
    const spec = { scaleTargetRef: { name: "gardener-apiserver" } };
    const changes = { hpa: inGarden("autoscaling/v2", "HorizontalPodAutoscaler", "it", { spec }), home: home("one") };
    assert.deepEqual((await planMigration({ changes, runtime: [home("one")] })).errors, ["hpa-blocks-takeover"]);
    assert.deepEqual((await planMigration({ changes, runtime: [home("two")] })).errors, []);
  });

  it("refuses a name that the operator writes itself, in the same cluster only", async () => {
    const name = "virtual-garden-kube-apiserver";
    const changes = { [kubeApiServer]: { "metadata.name": name }, home: home("one") };
    const plan = (uid) =>
      planMigration({ changes, runtime: [home(uid)], from: { workloads: { kubeApiServer: name } } });
    assert.deepEqual([(await plan("one")).errors, (await plan("two")).errors], [["workload-name-collides"], []]);
  });

  it("finds ETCD by the Service that the API servers use", async () => {
    const changes = {
      "StatefulSet/etcd-main": { "metadata.name": "etcd-prod-etcd" },
      [kubeApiServer]: { [`${container}.command.1`]: "--etcd-servers=https://etcd-prod-etcd-client.garden.svc:2379" },
      "Deployment/gardener-apiserver": { [`${container}.args.1`]: "--etcd-servers=https://etcd-prod-etcd-client:2379" },
    };
    assert.deepEqual((await planMigration({ changes })).errors, []);
  });

  it("takes a key from secret config, whatever its line ends", async () => {
    const given = fromConfig({ serviceAccountKey: it_ }, legacy().keys.serviceAccountKey.replaceAll("\n", "\r\n"));
    assert.deepEqual((await planMigration(given)).errors, []);
  });

  it("gives the stage and all findings at once through `shootwright plan`, with their lines", async () => {
    const landscape = {
      apiVersion: "shootwright/v1",
      kind: "Landscape",
      gardenerVersion: "1.141.0",
      clusters: { legacy: { snapshot: "live.json" } },
      garden: { cluster: "legacy", manifest: "garden.yaml", operator: { chart }, migrateFrom: { cluster: "legacy" } },
    };
    const garden = JSON.stringify(
      listOf([exampleGarden, ...companions, secret("etcd-backup", {})]),
      undefined,
      1,
    ).replace("legacy-example", "local");
    const files = {
      "l.json": landscape,
      "garden.yaml": garden,
      "live.json": listOf(legacyWith({ "Secret/garden-service-account-key": null })),
    };
    const result = await runCli(["plan", "--landscape", "l.json", "-o", "json"], files);
    const errors = result.json().findings.filter(({ severity }) => severity === "error");
    assert.deepEqual([result.status, result.json().garden], [1, { stage: "preflight" }]);
    assert.deepEqual(
      errors.map(({ code }) => code),
      ["key-missing", "minor-differs", "cluster-identity"],
    );
    assert.match(garden.split("\n")[errors[2].location.line - 1], /clusterIdentity/);
  });
});
