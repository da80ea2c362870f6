import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import type { KubeObject } from "../../objects/kube-object";
import { reportMarkdown } from "../../planner/report/markdown";
import { failedReport, reportJson } from "../../planner/report/report";
import { reportText } from "../../planner/report/text";
import { cloudShoot, credentialMark, machineClass, madeUpLogin } from "../../sandbox/seed/cloud-shoot";
import { openSnapshot, planSnapshot } from "./snapshot-plan";

const [old, current] = [madeUpLogin("aws", "old"), madeUpLogin("aws", "new")];
const keys = ["providerAccessKeyId", "providerSecretAccessKey"];
const staleShoot = (namespace = "ns", type = "aws") => [
  ...cloudShoot(namespace, type, current.source),
  ...machineClass(namespace, "a", { data: old.inClass }),
];
const update = (secret = "ns/a") => ({ secret, action: "update", keys });
const skip = (secret = "ns/a") => ({ secret, action: "skip", keys: [] });
const without = (kind: string, objects: KubeObject[]) => objects.filter((object) => object.kind !== kind);
const edit = (objects: KubeObject[], kind: string, name: string, fields: object) =>
  objects.map((object) => (object.kind === kind && object.metadata.name === name ? { ...object, ...fields } : object));

async function outcome(...args: Parameters<typeof planSnapshot>) {
  const { json, findings } = await planSnapshot(...args);
  return [json.credentials, ...findings.map(({ code, subject }) => `${subject}: ${code}`)];
}

describe("the credentials section, from a snapshot", () => {
  it("finds secrets by either label, once each, and names keys but no value", async () => {
    const [legacyLabel, label] = ["garden.sapcloud.io/purpose", "gardener.cloud/purpose"];
    const plan = await planSnapshot([
      ...machineClass("ns", "d", { data: old.inClass, labels: {} }),
      ...machineClass("ns", "c", {
        data: current.inClass,
        labels: { [label]: "machineclass", [legacyLabel]: "machineclass" },
      }),
      ...machineClass("ns", "b", { labels: { [legacyLabel]: "machineclass" } }),
      ...staleShoot(),
    ]);
    assert.deepEqual(plan.json.credentials, [update(), update("ns/b"), { secret: "ns/c", action: "none", keys: [] }]);
    assert.deepEqual(plan.lines, [
      "3 machine class secrets in seed: 2 to update, 1 up to date, 0 skipped.",
      "  update ns/a: providerAccessKeyId, providerSecretAccessKey",
      "  update ns/b: providerAccessKeyId, providerSecretAccessKey",
    ]);
    assert.equal(plan.urgent, true);
    assert.doesNotMatch(JSON.stringify(plan), new RegExp(`${credentialMark}|${btoa(credentialMark)}`));
  });

  it("reads nothing when it is off", async () => {
    const plan = await planSnapshot(staleShoot(), false, { away: { kubeconfig: "absent" } });
    assert.deepEqual(plan, { findings: [], work: undefined, json: { credentials: [] }, lines: [], urgent: false });
  });

  it("is not urgent when nothing is stale", async () => {
    const plan = await planSnapshot([
      ...cloudShoot("ns", "aws", old.source),
      ...machineClass("ns", "a", { data: old.inClass }),
    ]);
    assert.deepEqual([plan.urgent, plan.work?.seeds], [false, [{ cluster: "seed", providers: {} }]]);
  });

  it("takes the provider from the Cluster, then from a class, once the Worker is gone", async () => {
    const objects = without("Worker", staleShoot());
    const spec = { shoot: { spec: { provider: { type: "aws" } } } };
    const cluster = {
      apiVersion: "extensions.gardener.cloud/v1alpha1",
      kind: "Cluster",
      metadata: { name: "ns" },
      spec,
    };
    assert.deepEqual(await outcome([...objects, cluster]), [[update()]]);
    assert.deepEqual(await outcome(edit(objects, "MachineClass", "a", { provider: "AWS" })), [[update()]]);
    assert.deepEqual(await outcome(objects), [[skip()], "ns: credentials-provider-unknown"]);
  });

  it("takes the source that the Worker names", async () => {
    const objects = edit(staleShoot(), "Worker", "worker", { spec: { type: "aws", secretRef: { name: "other" } } });
    assert.deepEqual(await outcome(objects), [[skip()], "ns: credentials-source-missing"]);
    const other = {
      apiVersion: "v1",
      kind: "Secret",
      metadata: { namespace: "ns", name: "other" },
      stringData: old.source,
    };
    assert.deepEqual(await outcome([...objects, other]), [[{ secret: "ns/a", action: "none", keys: [] }]]);
  });

  it("refuses to choose between Workers that disagree", async () => {
    const second = { ...cloudShoot("ns", "gcp", {})[1], metadata: { namespace: "ns", name: "second" } };
    assert.deepEqual(await outcome([...staleShoot(), second]), [[skip()], "ns: credentials-source-ambiguous"]);
  });

  it("follows a class's secretRef and not its name, to a secret without data", async () => {
    const objects = edit(staleShoot(), "Secret", "a", { data: undefined });
    const renamed = { metadata: { namespace: "ns", name: "z" }, secretRef: { name: "a" } };
    assert.deepEqual(await outcome(edit(objects, "MachineClass", "a", renamed)), [[update()]]);
    const elsewhere = edit(objects, "MachineClass", "a", { secretRef: { name: "z" } });
    assert.deepEqual(await outcome(elsewhere), [[skip()], "ns/a: credentials-secret-unused"]);
  });

  it("recognises workload identity by the source's label", async () => {
    const shoot = cloudShoot(
      "ns",
      "gcp",
      { token: "t" },
      { "workloadidentity.security.gardener.cloud/provider": "gcp" },
    );
    const plan = await planSnapshot([...shoot, ...machineClass("ns", "a", { data: { serviceAccountJSON: "{}" } })]);
    assert.deepEqual(plan.json.credentials, [skip()]);
    assert.match(plan.findings[0]?.message ?? "", /serviceAccountJSON, which the driver takes in place of the token/);
  });

  it("keeps the work of other shoots and seeds beside an error", async () => {
    const plan = await planSnapshot([...staleShoot(), ...staleShoot("odd", "hcloud")], true, {
      away: { kubeconfig: "absent" },
    });
    assert.deepEqual(plan.json.credentials, [update(), skip("odd/a")]);
    assert.deepEqual(
      plan.findings.map(({ subject }) => subject),
      ["odd", "seed away"],
    );
    assert.deepEqual([plan.urgent, plan.work?.seeds.map(({ cluster }) => cluster)], [true, ["seed"]]);
  });

  it("gives the line of a malformed value, and not the value", async () => {
    const broken = edit(staleShoot("bad"), "Secret", "cloudprovider", { data: { accessKeyID: 987654321 } });
    const plan = await planSnapshot([...broken, ...staleShoot()]);
    assert.deepEqual(plan.json.credentials, [skip("bad/a"), update()]);
    assert.ok(plan.findings[0]?.location?.line);
    assert.doesNotMatch(JSON.stringify(plan), /987654321/);
  });

  it("decides the same on tokens as on values", async () => {
    const objects = [
      ...staleShoot(),
      ...machineClass("ns", "b", { data: current.inClass }),
      ...cloudShoot("empty", "gcp", { "serviceaccount.json": "" }),
      ...machineClass("empty", "a"),
    ];
    const token = (value: string) => value && `hmac:${createHmac("sha256", "k").update(value).digest("hex")}`;
    const masked = objects.map(({ data, ...object }) => ({
      ...object,
      data: Object.fromEntries(Object.entries(data ?? {}).map(([key, value]) => [key, token(value)])),
    }));
    const actions = [skip("empty/a"), update(), { secret: "ns/b", action: "none", keys: [] }];
    assert.deepEqual(await outcome(masked), [actions, "empty: credentials-source-incomplete"]);
  });

  it("gives each skipped secret a finding in JSON, and folds them for a person", async () => {
    const names = Array.from({ length: 11 }, (_, index) => `c${index}`).sort();
    const classes = names.flatMap((name) => machineClass("ns", name, { byReference: true }));
    const leftovers = names.flatMap((name) =>
      machineClass("ns", `old-${name}`, { byReference: true, data: old.inClass }),
    );
    const { findings } = await planSnapshot([...cloudShoot("ns", "aws", old.source), ...classes, ...leftovers]);
    const report = failedReport(findings);
    const notices = JSON.parse(reportJson(report)).findings.filter(({ code }) => code === "credentials-by-reference");
    assert.deepEqual(
      notices.map(({ subject }) => subject),
      names.map((name) => `ns/${name}`),
    );
    for (const text of [reportText(report), reportMarkdown(report)]) {
      assert.match(text, /ns\/c0 and 10 more/);
      assert.equal(text.match(/credentials-by-reference/g)?.length, 1);
      assert.equal(text.match(/credentials-outrank-source/g)?.length, 11);
    }
    assert.equal(reportText(report, { all: true }).match(/credentials-by-reference/g)?.length, 11);
  });
});

describe("syncMachineClassCredentials", () => {
  const mapped = (hcloud: unknown) => ({ providers: { hcloud } });

  it("maps another provider's keys", async () => {
    const setting = mapped({ keys: { accessKeyID: "id" } });
    assert.deepEqual(await outcome(staleShoot("ns", "hcloud"), setting), [[{ ...update(), keys: ["id"] }]]);
  });

  for (const [setting, expected] of [
    ["on", /must be true or false or a mapping/],
    [{ provider: {} }, /Did you mean providers/],
    [mapped({ token: "token" }), /keys is missing/],
    [mapped({ keys: {} }), /needs at least one key/],
    [mapped({ keys: { token: "userData" } }), /bootstrap script/],
    [mapped({ keys: { a: "x" }, optionalKeys: { b: "x" } }), /another entry writes the same key/],
    [mapped({ keys: { a: "x" }, optionalKeys: { a: "y" } }), /is also under keys/],
    [mapped({ keys: { a: "x y" } }), /name of a key in a Secret/],
  ] as const) {
    it(`refuses ${JSON.stringify(setting)}`, () => {
      const { value, findings } = openSnapshot([], setting);
      assert.equal(value, undefined);
      assert.match(findings.map(({ message, fix }) => `${message} ${fix}`).join("\n"), expected);
      assert.ok(findings.every(({ location }) => location?.line));
    });
  }
});
