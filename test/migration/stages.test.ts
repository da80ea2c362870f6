import assert from "node:assert/strict";
import { parseSnapshot } from "../../cluster/snapshot-source";
import { legacyRoles } from "../../features/migration/plan/migration-record";
import { mayRetire } from "../../features/migration/plan/next-retirement";
import { nextSwitch } from "../../features/migration/plan/next-switch";
import { resumed, suspended, webhookConfigurationSchema } from "../../features/migration/plan/restored-webhooks";
import { rollbackConsent } from "../../features/migration/plan/rollback-consent";
import { heldBack, writesDns } from "../../features/migration/plan/target-garden";
import { readLeftovers } from "../../features/migration/read/read-leftovers";
import { listOf } from "../cli/run-cli";
import { edited, planGarden } from "../garden/garden-case";
import { exampleGarden, planMigration, recordMap } from "./legacy-case";

const at = "2026-01-01T00:00:00.000Z";
const names = [
  "gardener-scheduler",
  "gardener-controller-manager",
  "gardener-admission-controller",
  "gardener-apiserver",
  "garden-kube-apiserver",
  "etcd-main",
];
const workloads = Object.fromEntries(legacyRoles.map((role, index) => [role, { name: names[index], replicas: 1 }]));
const begun = {
  startedAt: at,
  minor: "1.140",
  fingerprints: {},
  workloads,
  namespace: "garden",
  namespaceUid: "one",
  hadDenyAll: false,
};
const cutOver = { ...begun, snapshot: { name: "Full", revision: 1 }, sealedAt: at, copiedAt: at };
const verified = { at, report: [], heartbeats: { soil: "before" } };
const switched = { cutOver, verified, switch: { startedAt: at, seedsBackAt: at, finishedAt: at } };
const stopped = {
  "StatefulSet/etcd-main": { "spec.replicas": 0, "spec.template.spec.nodeSelector": { "shootwright-fenced": "true" } },
};

const withGarden = (record, more = {}) =>
  planMigration({ changes: stopped, runtime: [recordMap(record), exampleGarden], ...more });

const editedMidway = (garden, encryption?) =>
  planMigration({
    runtime: [recordMap({ cutOver: { ...begun, backupBuckets: ["shoots"], encryption } })],
    from: { until: "cutOver" },
    garden,
  });

describe("the stage of a migration", () => {
  const cases = [
    ["verifying", { cutOver }, "cutOver", true],
    ["verified", { cutOver, verified }, "cutOver", false],
    ["verified", { cutOver, verified }, "switch", true],
    ["switching", { cutOver, verified, switch: { startedAt: at } }, "cutOver", true],
    ["switched", switched, "prepare", false],
    ["retiring", { ...switched, retirement: { startedAt: at } }, "switch", false],
  ];
  for (const [stage, record, until, urgent] of cases) {
    it(`is ${stage}, and ${urgent ? "urgent" : "not urgent"} with until: ${until}`, async () => {
      const plan = await withGarden(record, { from: { until } });
      assert.deepEqual([plan.stage, plan.urgent, plan.errors], [stage, urgent, []]);
    });
  }

  it("is cutting-over and urgent, with the next step", async () => {
    const { stage, urgent, lines } = await planMigration({
      runtime: [recordMap({ cutOver: begun })],
      from: { until: "cutOver" },
    });
    assert.deepEqual([stage, urgent, lines.at(-1)], ["cutting-over", true, "  next: stop legacy gardener-scheduler"]);
  });

  it("keeps what is done in the stack when `until` is lowered", async () => {
    assert.equal((await withGarden(switched)).work.goal, "switch");
  });

  const refusals = [
    ["cut-over-unfinished", () => planMigration({ runtime: [recordMap({ cutOver: begun })] })],
    ["cut-over-refused", () => withGarden(switched, { changes: {} })],
    ["cut-over-refused", () => planMigration({ changes: stopped, runtime: [recordMap(switched)] })],
    ["cluster-identity", () => editedMidway({ "spec.virtualCluster.gardener.clusterIdentity": "another" })],
    ["bucket-shared", () => editedMidway({ "spec.virtualCluster.etcd.main.backup.bucketName": "legacy-etcd" })],
    ["bucket-shared", () => editedMidway({ "spec.virtualCluster.etcd.main.backup.bucketName": "shoots" })],
    ["extra-encrypted-resources", () => editedMidway({}, { provider: "aescbc", resources: ["configmaps"] })],
    ["encryption-unusable", () => editedMidway({}, { provider: "aesgcm", resources: [] })],
    ["minor-differs", () => withGarden({ cutOver, verified }, { version: "1.141.0" })],
    ["rollback-unfinished", () => withGarden({ cutOver, rollback: { startedAt: at } })],
    ["garden-left", () => withGarden({ cutOver, rollback: { startedAt: at, finishedAt: at } })],
    ["recovery-kit-missing", () => withGarden(switched, { from: { until: "retire" } })],
    [
      "legacy-changed",
      () =>
        withGarden(switched, {
          changes: { home: { apiVersion: "v1", kind: "Namespace", metadata: { name: "garden", uid: "two" } } },
        }),
    ],
  ];
  for (const [code, plan] of refusals) {
    it(`stops at ${code}`, async () => {
      const { errors, work } = await plan();
      assert.deepEqual([errors, work], [[code], undefined]);
    });
  }

  it("goes by the identity that the preflight accepted, and not by the flag, once the cut-over has begun", async () => {
    const { errors } = await planMigration({
      runtime: [recordMap({ cutOver: { ...begun, clusterIdentity: "stored" } })],
      from: { until: "cutOver" },
      garden: { "spec.virtualCluster.gardener.clusterIdentity": "stored" },
    });
    assert.deepEqual(errors, []);
  });

  it("stops the ETCD of a Garden that is gone before a rollback starts the legacy one", async () => {
    const workload = (kind, name, spec = {}, status = {}) => ({
      apiVersion: "apps/v1",
      kind,
      metadata: { name, namespace: "garden" },
      spec,
      status,
    });
    const operator = (spec) => workload("Deployment", "gardener-operator", spec);
    const etcd = (...rest) => workload("StatefulSet", "virtual-garden-etcd-main", ...rest);
    const off = { replicas: 0 };
    const fenced = { ...off, template: { spec: { nodeSelector: { "shootwright-fenced": "true" } } } };
    const next = async (...newSide) => {
      const runtime = [recordMap({ cutOver, rollback: { startedAt: at } }), ...newSide];
      return (await planMigration({ changes: stopped, runtime, from: { rollback: true } })).lines.at(-1);
    };
    assert.deepEqual(
      [
        await next(operator(), etcd()),
        await next(operator(off), etcd()),
        await next(operator(off), etcd(fenced, { replicas: 1 })),
        await next(operator(off), etcd(fenced)),
      ],
      [
        "  next: stop the new gardener-operator",
        "  next: stop the new virtual-garden-etcd-main",
        "  next: the new virtual-garden-etcd-main still has pods",
        "  next: start legacy etcd-main",
      ],
    );
  });

  it("does not act on the record of a newer release", () =>
    assert.rejects(withGarden({ version: 2 }), /a newer release/));

  it("plans a rollback from a snapshot that has no Secrets, and asks for consent after the switch", async () => {
    const from = { rollback: true };
    const runtime = [recordMap({ cutOver, verified }), heldBack(exampleGarden, { dns: false })];
    const [early, late] = [
      await planMigration({ changes: stopped, runtime, from }),
      await withGarden(switched, { from }),
    ];
    assert.deepEqual([early.errors, early.urgent, early.consents], [[], true, []]);
    assert.match(late.consents[0].id, /^rollback:garden@/);
  });
});

describe("the Garden that a snapshot is restored into", () => {
  const path = "spec.runtimeCluster.settings";
  const withAnnotations = (annotations) => edited(exampleGarden, { [path]: { loadBalancerServices: { annotations } } });
  const other = { "service.beta.kubernetes.io/aws-load-balancer-type": "nlb" };

  for (const name of ["external-dns.alpha.kubernetes.io/hostname", "dns.gardener.cloud/dnsnames"]) {
    it(`gets ${name} only at the switch`, () => {
      const { dns: _, ...spec } = withAnnotations({ ...other, [name]: "api.example.org" }).spec;
      const [restored, switching] = [false, true].map((dns) => heldBack({ ...exampleGarden, spec }, { dns }));
      assert.deepEqual(restored.spec.runtimeCluster.settings.loadBalancerServices.annotations, other);
      assert.deepEqual([restored, switching].map(writesDns), [false, true]);
    });
  }
});

describe("a restored webhook", () => {
  const webhook = (group, resource, more = {}) => ({
    name: "it",
    rules: [{ operations: ["UPDATE"], apiGroups: [group], resources: [resource] }],
    ...more,
  });
  const configuration = (hook, name = "cloud") =>
    webhookConfigurationSchema.parse({ metadata: { name }, webhooks: [hook] });
  const cases = [
    ["on Secrets", true, webhook("", "secrets")],
    ["on ShootStates", true, webhook("core.gardener.cloud", "shootstates")],
    ["on everything", true, webhook("*", "*/*")],
    ["on what the Garden also encrypts", true, webhook("", "configmaps")],
    ["on Shoots", false, webhook("core.gardener.cloud", "shoots")],
    ["that fails open", false, webhook("", "secrets", { failurePolicy: "Ignore" })],
    ["on deletions", false, { name: "it", rules: [{ operations: ["DELETE"], apiGroups: ["*"], resources: ["*"] }] }],
    ["of Gardener's own", false, webhook("", "secrets"), "gardener-admission-controller"],
  ];
  for (const [which, blocks, hook, name] of cases) {
    it(`${which} is ${blocks ? "" : "not "}suspended`, () =>
      assert.equal(suspended(configuration(hook, name), ["configmaps"]) !== undefined, blocks));
  }

  it("gets its own conditions back", () => {
    const before = configuration(webhook("", "secrets", { matchConditions: [{ name: "own", expression: "true" }] }));
    assert.deepEqual(resumed({ ...before, webhooks: suspended(before, []) }), before.webhooks);
  });
});

describe("a rollback", () => {
  const beating = (heartbeat) => ({ value: { soil: { gardenletReady: true, heartbeat } } });
  const silent = { fault: "no answer" };
  const consents = [
    ["no consent while every heartbeat is the restored one", { verified }, beating("before"), undefined],
    ["consent after a new heartbeat", { verified }, beating("after"), /have used/],
    ["consent after a heartbeat ahead of the verification", {}, beating("2026-01-01T00:00:01Z"), /have used/],
    ["consent when a verified garden is silent", { verified }, silent, /cannot be asked/],
    ["no consent for a garden that never served", {}, silent, undefined],
  ];
  for (const [what, progress, seeds, reason] of consents) {
    it(`needs ${what}`, () => {
      const consent = rollbackConsent({ id: "abc", cutOver, ...progress }, seeds);
      if (reason) assert.match(consent.reason, reason);
      else assert.equal(consent, undefined);
    });
  }

  it("needs consent when the record is of a release that kept no contents", () => {
    const { reason } = rollbackConsent({ id: "abc", cutOver, verified }, beating("before"), { value: {} });
    assert.match(reason, /does not say what the new garden held/);
  });

  it("needs neither the chart nor the Extensions' files", async () => {
    const plan = (rollback) =>
      planGarden({
        section: {
          operator: { chart: "gone" },
          extensions: ["gone.yaml"],
          migrateFrom: { cluster: "runtime", rollback },
        },
      });
    assert.ok((await plan(false)).errors.includes("operator-chart-missing"));
    const { errors, stage } = await plan(true);
    assert.deepEqual([errors, stage], [[], "superseded"]);
  });
});

describe("the switch", () => {
  const facts = (soil, more = {}) => ({
    now: at,
    record: { cutOver, verified, switch: { startedAt: at } },
    unmovedGardenlets: [],
    redirects: [],
    seeds: { soil },
    mayBeMissing: [],
    labelledImports: ["shootwright-import-ca"],
    ...more,
  });

  it("does not take a restored GardenletReady for a gardenlet that is back", () => {
    assert.equal(nextSwitch(facts({ gardenletReady: true, heartbeat: "before" })).kind, "wait");
    assert.equal(nextSwitch(facts({ gardenletReady: false, heartbeat: "after" })).kind, "wait");
    assert.equal(nextSwitch(facts({ gardenletReady: true, heartbeat: "after" })).action.record.switch.seedsBackAt, at);
  });

  it("does not wait for a Seed that may be missing", () => {
    assert.equal(nextSwitch(facts(undefined, { mayBeMissing: ["seeds.core.gardener.cloud/soil"] })).kind, "act");
  });

  it("withdraws an import label that came back", () => {
    assert.deepEqual(nextSwitch(facts(undefined, { record: switched })).action, {
      type: "withdrawLabel",
      secret: "shootwright-import-ca",
    });
  });
});

describe("the retirement", () => {
  const inGarden = (kind, name, labels = {}, spec = {}) => ({
    apiVersion: kind === "Deployment" ? "apps/v1" : "v1",
    kind,
    metadata: { name, namespace: "garden", labels },
    spec,
  });

  it("spares a gardenlet that came with the same release, and what it mounts", async () => {
    const mounts = (secretName) => ({ template: { spec: { volumes: [{ name: "v", secret: { secretName } }] } } });
    const going = [inGarden("Deployment", "gardener-scheduler"), inGarden("Secret", "scheduler-kubeconfig")];
    const release = [
      ...going,
      inGarden("Deployment", "labelled", { role: "gardenlet" }, mounts("bootstrap")),
      inGarden("Deployment", "listed", {}, mounts("certificate")),
      inGarden("ConfigMap", "its-configuration", { role: "gardenlet" }),
      ...["bootstrap", "certificate", "its-kubeconfig"].map((name) => inGarden("Secret", name)),
    ];
    const { value: source } = parseSnapshot(JSON.stringify(listOf(release)), "legacy");
    const gardenlets = [{ namespace: "garden", deployment: "listed", secret: "its-kubeconfig" }];
    const from = { cluster: "legacy", namespace: "garden", gardenlets };
    const migration = { cluster: "runtime", from, clusters: { source: async () => source } };
    assert.deepEqual(await readLeftovers(migration, release, undefined), going);
  });

  it("is previewed with what it deletes, and only once it is the goal", async () => {
    const from = { until: "retire", recoveryKit: { file: "kit", passphrase: { secretConfig: "kit" } } };
    const text = async (plan) => (await plan).lines.join("\n");
    const late = await text(withGarden(switched, { from, secrets: { kit: "words" } }));
    assert.match(late, /the retirement deletes:\n {4}Deployment: .*garden-kube-apiserver/);
    assert.match(late, /StatefulSet: etcd-main\n/);
    assert.doesNotMatch(late, /gardenlet|PersistentVolume/);
    assert.match(await text(planMigration({ from })), /the retirement deletes, unless the operator adopts them:/);
    assert.doesNotMatch(await text(withGarden(switched)), /retirement deletes/);
  });

  it("spares a name that the operator writes itself, in the same cluster only", async () => {
    const recorded = ["garden-kube-apiserver", "virtual-garden-kube-apiserver"].map((name) => ({
      apiVersion: "apps/v1",
      kind: "Deployment",
      metadata: { name, namespace: "garden" },
    }));
    const { value: source } = parseSnapshot(JSON.stringify(listOf(recorded)), "legacy");
    const going = (cluster) =>
      readLeftovers(
        {
          cluster,
          from: { cluster: "legacy", namespace: "garden", gardenlets: [] },
          clusters: { source: async () => source },
        },
        recorded,
        undefined,
      );
    assert.deepEqual([await going("legacy"), await going("runtime")], [[recorded[0]], recorded]);
  });

  it("spares what the operator adopted, what Helm is to keep, and what the Garden refers to", () => {
    const goes = (metadata) =>
      mayRetire({ kind: "ConfigMap", metadata: { name: "old", ...metadata } }, new Set(["authentication-config"]));
    assert.equal(goes({}), true);
    assert.equal(goes({ annotations: { "resources.gardener.cloud/origin": "garden/x" } }), false);
    assert.equal(goes({ annotations: { "helm.sh/resource-policy": "keep" } }), false);
    assert.equal(goes({ ownerReferences: [{ kind: "Etcd" }] }), false);
    assert.equal(goes({ name: "authentication-config" }), false);
  });
});
