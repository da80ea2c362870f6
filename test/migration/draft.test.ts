import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { load, loadAll } from "js-yaml";
import { readLandscape } from "../../config/read-landscape";
import { crdValidator } from "../../features/garden/plan/crd-rules";
import { issueCertificate } from "../../sandbox/cluster/certificates";
import { readManifests } from "../../sandbox/cluster/crds";
import { encryptionConfiguration, legacyIssuer, legacyObjects, secret } from "../../sandbox/migration/legacy-objects";
import { listOf, runCli } from "../cli/run-cli";
import { edited } from "../garden/garden-case";
import { scratchFolder } from "../support/scratch";
import { describeWithShared, sharedPath } from "../support/shared";
import { legacy, legacyWith, planMigration } from "./legacy-case";

async function drafted(objects, to = scratchFolder(), ...more) {
  const live = path.join(scratchFolder({ "legacy.json": JSON.stringify(listOf(objects)) }), "legacy.json");
  const run = await runCli(["draft", "--live", live, "--to", to, ...more]);
  const text = (name) => readFileSync(path.join(to, name), "utf8");
  if (run.status !== 0) return run;
  const [garden, ...companions] = loadAll(text("garden.yaml"));
  const { kubernetes, gardener } = garden.spec.virtualCluster;
  const all = run.stdout + text("garden.yaml") + text("landscape.yaml");
  return { ...run, to, all, garden, companions, kubernetes, gardener, landscape: load(text("landscape.yaml")) };
}

const kubeServer = "Deployment/garden-kube-apiserver";
const withFlags = (...args) => ({ [kubeServer]: { "spec.template.spec.containers.0.args": args } });
const notCarried = ({ stdout }) =>
  [...stdout.matchAll(/^ {2}(.+?): (--[\w-]+):/gm)].map(([, workload, flag]) => `${workload} ${flag}`);

const filledIn = (garden) =>
  edited(garden, {
    "spec.runtimeCluster.networking": { pods: ["10.40.0.0/16"], services: ["10.41.0.0/16"] },
    "spec.runtimeCluster.ingress.domains": [{ name: "ingress.example.org" }],
    "spec.runtimeCluster.provider.region": "north",
    "spec.virtualCluster.dns.domains": [{ name: "garden.example.org" }],
    "spec.virtualCluster.etcd.main.backup.bucketName": "garden-etcd",
  });

const manyFlags = [
  "--feature-gates=A=true,B=false",
  "--feature-gates=C=True",
  "--runtime-config=batch/v1=false",
  "--enable-admission-plugins=NodeRestriction",
  "--disable-admission-plugins",
  "PodSecurity",
  "--max-requests-inflight=800",
  "--watch-cache-sizes=secrets#0,deployments.apps#50",
  "--event-ttl=2h",
  "--service-account-issuer=https://older.example.org",
  "--api-audiences=one,two",
  "--service-cluster-ip-range=100.64.0.0/13",
  "--service-account-extend-token-expiration",
];

describe("shootwright draft", () => {
  it("writes a landscape that is accepted, and a Garden that passes the preflight once it is filled in", async () => {
    const { to, garden, landscape, stdout } = await drafted(legacyWith());
    assert.deepEqual(readLandscape(path.join(to, "landscape.yaml")).findings, []);
    assert.equal(landscape.gardenerVersion, "1.140.5");
    assert.match(stdout, /Every flag was carried over/);
    const { spec } = filledIn(garden);
    const secrets = { backupHostPath: "/buckets" };
    const plan = await planMigration({ garden: { spec }, secrets, declared: { secrets: landscape.garden.secrets } });
    assert.deepEqual(plan.errors, []);
  });

  it("leaves empty what only the user knows, so that the preflight asks for it", async () => {
    const { garden, all } = await drafted(legacyWith());
    assert.match(all, /^ +bucketName: +# TO FILL IN: a new bucket/m);
    assert.match(all, /garden\.yaml, spec\.virtualCluster\.dns\.domains: /);
    const { errors } = await planMigration({ garden: { spec: garden.spec } });
    for (const code of ["target-backup", "region-missing"]) assert.ok(errors.includes(code), code);
  });

  it("carries flags over into their fields", async () => {
    const result = await drafted(legacyWith(withFlags(...manyFlags)));
    assert.deepEqual(result.kubernetes, {
      version: "1.34.3",
      kubeAPIServer: {
        featureGates: { A: true, B: false, C: true },
        runtimeConfig: { "batch/v1": false },
        admissionPlugins: [{ name: "NodeRestriction" }, { name: "PodSecurity", disabled: true }],
        requests: { maxNonMutatingInflight: 800 },
        watchCacheSizes: {
          resources: [
            { resource: "secrets", size: 0 },
            { apiGroup: "apps", resource: "deployments", size: 50 },
          ],
        },
        eventTTL: "2h",
        apiAudiences: ["one", "two", "kubernetes"],
        serviceAccountConfig: {
          issuer: legacyIssuer,
          acceptedIssuers: ["https://older.example.org"],
          extendTokenExpiration: true,
        },
      },
    });
    assert.deepEqual(result.garden.spec.virtualCluster.networking.services, ["100.64.0.0/13"]);
    assert.deepEqual(notCarried(result), []);
  });

  it("lists each flag that it could not carry over, and no value or key", async () => {
    const flags = [
      "oidc-client-id=hidden",
      "token-auth-file=/hidden",
      "v=$(hidden)",
      "anonymous-auth",
      "constructor=hidden",
      "etcd-prefix=/hidden",
      "authorization-mode=RBAC,Webhook",
      "audit-policy-file=/srv/tokens/service_account.key",
    ];
    const result = await drafted(
      legacyWith({
        ...withFlags(...flags.map((flag) => `--${flag}`), "--service-account-issuer=hidden"),
        "StatefulSet/etcd-main": {
          "spec.template.spec.containers.0.args": ["--quota-backend-bytes=1", "--data-dir=/d"],
        },
      }),
    );
    assert.deepEqual(notCarried(result), [
      ...["service-account-issuer", ...flags].map((flag) => `garden-kube-apiserver --${flag.split("=")[0]}`),
      "etcd-main, container etcd --quota-backend-bytes",
    ]);
    assert.doesNotMatch(result.stdout, /hidden/);
    for (const text of ["PRIVATE KEY", legacy().keys.kubeEncryption.secret]) assert.ok(!result.all.includes(text));
  });

  it("carries over the encrypted resources and their provider", async () => {
    const name = "garden-kube-apiserver-encryption";
    const text = encryptionConfiguration("configmaps", legacy().keys.kubeEncryption).replace("aescbc", "secretbox");
    const { kubernetes } = await drafted(legacyWith({ [`Secret/${name}`]: secret(name, { "config.yaml": text }) }));
    assert.deepEqual(kubernetes.kubeAPIServer.encryptionConfig, {
      provider: { type: "secretbox" },
      resources: ["configmaps"],
    });
  });

  it("keeps the host names that the gateway can serve, and takes the region from the nodes", async () => {
    const hosts = ["api.garden.example.org", "gardener.garden.example.org", "api.garden.svc", "other.example.org"];
    const { certificate } = issueCertificate(legacy().keys.ca, { commonName: "server", hosts });
    const labels = { "topology.kubernetes.io/region": "no", "topology.kubernetes.io/zone": "1" };
    const { garden, all } = await drafted(
      legacyWith({
        "Secret/garden-kube-apiserver": secret("garden-kube-apiserver", { "tls.crt": certificate }),
        "Node/one": { apiVersion: "v1", kind: "Node", metadata: { name: "one", labels } },
      }),
    );
    assert.deepEqual(garden.spec.virtualCluster.dns.domains, [{ name: "garden.example.org" }]);
    assert.deepEqual(garden.spec.runtimeCluster.provider, { region: "no", zones: ["1"] });
    assert.match(all, /region: "no"/);
  });

  it("finds workloads under other names, and asks for a missing admin kubeconfig", async () => {
    const { landscape } = await drafted(
      legacyWith({ [kubeServer]: { "metadata.name": "apiserver" }, "Secret/garden-kubeconfig-for-admin": null }),
    );
    const { workloads, adminKubeconfig } = landscape.garden.migrateFrom;
    assert.deepEqual(
      [workloads, adminKubeconfig],
      [{ kubeApiServer: "apiserver" }, { secretConfig: "legacyAdminKubeconfig" }],
    );
  });

  it("writes nothing beside a file of the user's, or for a namespace without a control plane", async () => {
    const to = scratchFolder();
    const elsewhere = await drafted(legacyWith(), to, "--namespace", "other");
    assert.match(elsewhere.stderr, /namespace other: it has no Deployment that runs kube-apiserver/);
    writeFileSync(path.join(to, "landscape.yaml"), "mine");
    const beside = await drafted(legacyWith(), to);
    assert.match(beside.stderr, /landscape\.yaml: it exists \[file-exists\]/);
    assert.deepEqual([elsewhere.status, beside.status, readdirSync(to)], [1, 1, ["landscape.yaml"]]);
    assert.equal(readFileSync(path.join(to, "landscape.yaml"), "utf8"), "mine");
  });
});

describeWithShared("a draft from upstream's own chart", () => {
  it("fits the real Garden CRD, and keeps the audit policy", async () => {
    const upstream = (name) => sharedPath("upstream", "v1.140.5", name);
    const controlPlane = upstream("legacy-control-plane-manifests.yaml");
    const objects = legacyObjects({ keys: legacy().keys, port: 1, buckets: "/buckets", controlPlane }).map((object) =>
      `${object.kind}/${object.metadata.name}` === kubeServer
        ? edited(object, withFlags(...manyFlags)[kubeServer])
        : object,
    );
    const result = await drafted(objects);
    const crd = readManifests(upstream("operator-manifests.yaml")).find(({ metadata }) =>
      metadata.name.startsWith("gardens."),
    );
    assert.deepEqual(crdValidator(crd, "1.140.5")(filledIn(result.garden)), []);
    const [policy] = result.companions;
    assert.equal(result.gardener.gardenerAPIServer.auditConfig.auditPolicy.configMapRef.name, policy.metadata.name);
    assert.equal(
      policy.data.policy,
      objects.find(({ metadata }) => metadata.name === "gardener-audit-policy-config").data["audit-policy.yaml"],
    );
    assert.deepEqual(result.landscape.garden.migrateFrom.unencrypted, ["gardener-apiserver"]);
    assert.ok(notCarried(result).includes("gardener-apiserver --workload-identity-token-max-expiration"));
    assert.match(result.stdout, /gardener-controller-manager: --config: .*controllers\.shootMaintenance/);
  });
});
