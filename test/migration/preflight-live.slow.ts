import assert from "node:assert/strict";
import { createPrivateKey } from "node:crypto";
import { Clusters } from "../../cluster/clusters";
import { parseSnapshot } from "../../cluster/snapshot-source";
import { checkLandscape } from "../../config/check-landscape";
import { accessOf, kubeconfigOf } from "../../features/garden/plan/kubeconfig";
import { targetGardenOf } from "../../features/migration/plan/target-garden";
import { readState } from "../../features/migration/read/read-state";
import { documentOf } from "../../input/document";
import { createKey } from "../../sandbox/cluster/certificates";
import { legacyHost, secret } from "../../sandbox/migration/legacy-objects";
import { listOf } from "../cli/run-cli";
import { edited } from "../garden/garden-case";
import { exampleGarden, legacy, legacyWith } from "./legacy-case";
import { page, startGarden, status } from "./scripted-garden";

const adminSecret = "garden-kubeconfig-for-admin";
const gardenerApiServer = "Deployment/gardener-apiserver";
const container = "spec.template.spec.containers.0";
const seedManagement = "seedmanagement.gardener.cloud/v1alpha1";
const gardenlets = [{ cluster: "legacy", seed: "soil" }];

/** What a garden with the ready Seed `soil` says. An identity of null is a missing ConfigMap. */
function answers({ identity = "legacy-example", buckets = [] }) {
  const soil = { metadata: { name: "soil" }, status: { conditions: [{ type: "GardenletReady", status: "True" }] } };
  return {
    "/apis": [200, { groups: [] }],
    "/apis/core.gardener.cloud/v1beta1/seeds": [200, { metadata: {}, items: [soil] }],
    "/apis/core.gardener.cloud/v1beta1/backupbuckets": page(buckets),
    "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations": page([]),
    "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations": page([]),
    "/apis/coordination.k8s.io/v1/namespaces/gardener-system-seed-lease/leases": page(["soil"]),
    "/api/v1/namespaces/kube-system/configmaps/cluster-identity": identity
      ? [200, { data: { "cluster-identity": identity } }]
      : status(404, { details: { name: "cluster-identity" } }),
  };
}

/** The preflight of a cut-over, with both clusters in memory and the legacy garden's own API on loopback. */
async function check({ says = {}, away = false, admin = {}, changes = {}, garden = {}, from = {}, secrets = {} } = {}) {
  const all = { ...answers(says), ...says.faults };
  const server = await startGarden(
    legacy().keys.ca,
    admin.host ?? legacyHost,
    ({ url }) => all[url.split("?")[0]] ?? [404, "404 page not found"],
  );
  if (away) server.stop();
  const { data } = legacyWith().find(({ metadata }) => metadata.name === adminSecret);
  const kubeconfig = kubeconfigOf({ ...accessOf(atob(data.kubeconfig)), server: server.url, ...admin });
  const objects = {
    legacy: legacyWith({ [`Secret/${adminSecret}`]: secret(adminSecret, { kubeconfig }), ...changes }),
    runtime: [],
  };
  const migrateFrom = { cluster: "legacy", until: "cutOver", gardenlets, ...from };
  const { value: landscape, findings: faults } = checkLandscape(
    documentOf("landscape.yaml", {
      apiVersion: "shootwright/v1",
      kind: "Landscape",
      gardenerVersion: "1.140.5",
      clusters: { legacy: { kubeconfig: "legacy.yaml" }, runtime: { kubeconfig: "runtime.yaml" } },
      garden: { cluster: "runtime", manifest: "garden.yaml", migrateFrom },
    }),
  );
  try {
    assert.ok(landscape, JSON.stringify(faults));
    const config = { get: (key) => secrets[key], howToSet: (key) => `set ${key}` };
    const open = async (name) => parseSnapshot(JSON.stringify(listOf(objects[name])), name).value;
    const migration = {
      cluster: "runtime",
      from: landscape.spec.garden.migrateFrom,
      target: targetGardenOf(edited(exampleGarden, garden), "1.140.5"),
      clusters: new Clusters(landscape, config, open),
      secrets: config,
    };
    const { findings, keys } = (await readState(migration, new Date())).preflight;
    const codes = (wanted) => findings.filter(({ severity }) => severity === wanted).map(({ code }) => code);
    const finding = (wanted) => findings.find(({ code }) => code === wanted);
    return { errors: codes("error"), warnings: codes("warning"), finding, keys };
  } finally {
    server.stop();
  }
}

const identityIs = (identity) => ({ "spec.virtualCluster.gardener.clusterIdentity": identity });
const refusing = (path, code) => ({ says: { faults: { [path]: status(code) } } });

/** They are errors only from the cut-over on. */
const clientMistakes = [
  ["a garden that does not listen", "legacy-garden-unreachable", /ECONNREFUSED/, { away: true }],
  [
    "a garden that refuses the administrator",
    "legacy-garden-unreachable",
    /status 401/,
    refusing("/apis/core.gardener.cloud/v1beta1/seeds", 401),
  ],
  [
    "a cluster identity that may not be read",
    "legacy-garden-unreachable",
    /cluster-identity failed with status 403/,
    refusing("/api/v1/namespaces/kube-system/configmaps/cluster-identity", 403),
  ],
  [
    "a proxy that hides the ManagedSeeds",
    "legacy-garden-unreachable",
    /managedseeds failed with status 404/,
    {
      says: {
        faults: {
          "/apis": [200, { groups: [{ versions: [{ groupVersion: seedManagement }] }] }],
          [`/apis/${seedManagement}`]: [
            200,
            { resources: [{ name: "managedseeds", kind: "ManagedSeed", namespaced: true }] },
          ],
        },
      },
    },
  ],
  [
    "no admin kubeconfig",
    "admin-kubeconfig",
    new RegExp(adminSecret),
    { changes: { [`Secret/${adminSecret}`]: null } },
  ],
  ["an admin kubeconfig with a token", "admin-kubeconfig", /client certificate/, { admin: { token: "t" } }],
  ["an admin kubeconfig without a key", "admin-kubeconfig", /client certificate/, { admin: { key: undefined } }],
  ["an admin kubeconfig without a CA", "admin-kubeconfig", /inline CA/, { admin: { authority: undefined } }],
];

const mistakes = [
  [
    "the flag's cluster identity where the ConfigMap has another",
    "cluster-identity",
    /the restored data says "stored"/,
    { says: { identity: "stored" } },
  ],
  [
    "another identity than the flag's where there is no ConfigMap",
    "cluster-identity",
    /the restored data says "legacy-example"/,
    { says: { identity: null }, garden: identityIs("local") },
  ],
  ["a bucket of shoots", "bucket-shared", /garden-etcd .* of shoots/, { says: { buckets: ["other", "garden-etcd"] } }],
  [
    "a folder in a bucket of shoots",
    "bucket-shared",
    /bucket shared .* of shoots/,
    { says: { buckets: ["shared"] }, garden: { "spec.virtualCluster.etcd.main.backup.bucketName": "shared/garden" } },
  ],
  [
    "a gardenlet without its Deployment",
    "gardenlet-missing",
    /gardenlet/,
    { changes: { "Deployment/gardenlet": null } },
  ],
  [
    "a gardenlet without its Secret",
    "gardenlet-missing",
    /gardenlet-kubeconfig/,
    { changes: { "Secret/gardenlet-kubeconfig": null } },
  ],
  [
    "a workload of gardener-resource-manager",
    "workload-managed",
    /would start it again/,
    {
      changes: { [gardenerApiServer]: { "metadata.annotations": { "resources.gardener.cloud/origin": "garden/it" } } },
    },
  ],
  ["a ready Seed whose gardenlet is not listed", "host-name-changes", /serves only/, { from: { gardenlets: [] } }],
];

describe("the migration's preflight, with the legacy garden's own answers", () => {
  it("passes the example once the gardenlet of each ready Seed is listed", async () => {
    const { errors, warnings, finding } = await check({ says: { buckets: ["garden-etcd-2"] } });
    assert.deepEqual([errors, warnings, finding("legacy-garden-not-read")], [[], [], undefined]);
  });

  it("believes the ConfigMap's cluster identity over the flag's", async () => {
    assert.deepEqual((await check({ says: { identity: "stored" }, garden: identityIs("stored") })).errors, []);
  });

  for (const [mistake, code, message, planted] of mistakes) {
    it(`refuses ${mistake}`, async () => {
      const { errors, finding } = await check(planted);
      assert.deepEqual(errors, [code]);
      assert.match(finding(code).message, message);
    });
  }

  for (const [mistake, code, message, planted] of clientMistakes) {
    it(`warns of ${mistake}, and refuses the cut-over`, async () => {
      // Without the Seeds, nothing shows that every gardenlet is listed.
      const acknowledged = ["host-name-changes"];
      const early = await check({ ...planted, from: { acknowledged, until: "prepare" } });
      const late = await check({ ...planted, from: { acknowledged } });
      assert.deepEqual([early.errors, early.warnings, late.errors], [[], [code], [code]]);
      assert.match(late.finding(code).message, message);
    });
  }

  it("needs no gardenlet listed if the gateway serves the old host name with the old CA", async () => {
    const planted = { admin: { host: "api.garden.example.org" }, from: { gardenlets: [] } };
    const { errors, finding } = await check(planted);
    assert.deepEqual([errors, finding("host-name-survives").subject], [[], "api.garden.example.org"]);
    const garden = { "spec.virtualCluster.kubernetes.kubeAPIServer.sni.domainPatterns": ["api.garden.example.org"] };
    const covered = await check({ ...planted, garden });
    assert.deepEqual([covered.errors, covered.finding("host-name-survives")], [["host-name-changes"], undefined]);
  });

  describe("the workload identity key", () => {
    const label = "gardener-apiserver-workload-identity-signing-key";
    const flag = { [`${container}.args.3`]: "--workload-identity-signing-key-file=/identity/key.pem" };
    const mounted = {
      ...flag,
      [`${container}.volumeMounts.1`]: { name: "identity", mountPath: "/identity" },
      "spec.template.spec.volumes.1": { name: "identity", secret: { secretName: label } },
    };
    let key;

    before(() => {
      key = createKey();
    });

    it("is not asked for if the legacy server has none", async () => {
      assert.equal((await check()).keys[label], undefined);
    });

    it("is imported from the mounted Secret, as id_rsa in PKCS #1", async () => {
      const pkcs8 = createPrivateKey(key).export({ type: "pkcs8", format: "pem" });
      const changes = { [gardenerApiServer]: mounted, key: secret(label, { "key.pem": pkcs8 }) };
      const { errors, keys } = await check({ changes });
      assert.deepEqual([errors, keys[label].id_rsa], [[], key]);
    });

    it("is imported from secret config if its file is in no Secret", async () => {
      const from = { keys: { workloadIdentityKey: { secretConfig: "it" } } };
      const { errors, keys } = await check({ changes: { [gardenerApiServer]: flag }, from, secrets: { it: key } });
      assert.deepEqual([errors, keys[label].id_rsa], [[], key]);
    });

    for (const [why, change, message] of [
      ["its Secret is gone", mounted, /key key\.pem of Secret .* is missing/],
      ["its file is in no Secret", flag, /outside any Secret/],
    ]) {
      it(`is missing if ${why}`, async () => {
        const { errors, finding, keys } = await check({ changes: { [gardenerApiServer]: change } });
        assert.deepEqual([errors, finding("key-missing").subject, keys[label]], [["key-missing"], label, undefined]);
        assert.match(finding("key-missing").message, message);
      });
    }
  });
});
