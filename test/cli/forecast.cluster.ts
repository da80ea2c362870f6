import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { defineKind, kinds } from "../../cluster/kinds";
import { startCluster } from "../../sandbox/cluster/cluster";
import { findTool } from "../../sandbox/tools/find-tool";
import { scratchFolder } from "../support/scratch";
import { liveShoot, machineOf, runCli, shootNamed, verdictsOf } from "./run-cli";

const rbac = "rbac.authorization.k8s.io";
const secretName = "worker-pools-operatingsystemconfig-hashes";
/** More than one page. */
const shoots = 260;

const rules = {
  clusters: { apiGroups: ["extensions.gardener.cloud"], resources: ["clusters"], verbs: ["list"] },
  secrets: { apiGroups: [""], resources: ["secrets"], resourceNames: [secretName], verbs: ["list"] },
  workers: { apiGroups: ["extensions.gardener.cloud"], resources: ["workers"], verbs: ["list"] },
  machines: { apiGroups: ["machine.sapcloud.io"], resources: ["machines"], verbs: ["list"] },
};

describe("shootwright forecast against a real API server", function () {
  this.timeout(180_000);
  let cluster: Awaited<ReturnType<typeof startCluster>>;
  const files = { "s0.json": shootNamed("s0", { machineType: "m5.xlarge" }) };
  const forecast = (source, more = {}) =>
    runCli(["forecast", "s0.json", ...source, "--gardener-version", "1.119.2", "--check", "-o", "json"], {
      ...files,
      ...more,
    });
  const as = (user) => ["--kubeconfig", cluster.kubeconfigFor(user)];

  async function grant(name, granted) {
    const metadata = { name };
    await cluster.client.create(defineKind(`${rbac}/v1`, "ClusterRole"), { metadata, rules: granted });
    await cluster.client.create(defineKind(`${rbac}/v1`, "ClusterRoleBinding"), {
      metadata,
      roleRef: { apiGroup: rbac, kind: "ClusterRole", name },
      subjects: [{ apiGroup: rbac, kind: "User", name }],
    });
  }

  before(async () => {
    cluster = await startCluster({ audit: true, controllers: [] });
    await grant("reader", Object.values(rules));
    await grant("least", [rules.clusters, rules.secrets]);
    await grant("no-secrets", [rules.clusters, rules.workers, rules.machines]);
    const add = async (_, index) => {
      const [object, secret] = liveShoot(`s${index}`);
      await cluster.client.create(kinds.namespace, { metadata: object.metadata });
      await cluster.client.create(kinds.cluster, object);
      await cluster.client.create(kinds.secret, secret);
    };
    await Promise.all(Array.from({ length: shoots }, add));
    for (const index of [0, 1, 2]) await cluster.client.create(kinds.machine, machineOf("s0", "cpu", index));
  });
  after(() => cluster?.stop());

  it("needs only list, pages, and asks for no other secret", async () => {
    const result = await forecast(as("reader"));
    assert.deepEqual([result.status, result.json().findings], [2, []]);
    assert.equal(result.json().pools.length, shoots * 2);
    const changed = result.json().pools.filter(({ verdict }) => verdict !== "none");
    assert.deepEqual(verdictsOf({ pools: changed }), ["garden-dev/s0/cpu roll"]);
    assert.equal(changed[0].nodes.current, 3);

    const requests = await cluster.audit.requests("reader");
    assert.deepEqual(requests.map(({ verb, resource, status }) => `${verb} ${resource} ${status}`).sort(), [
      "list clusters 200",
      "list clusters 200",
      "list machines 200",
      "list secrets 200",
      "list secrets 200",
      "list workers 200",
    ]);
    assert.ok(
      requests.every(
        ({ uri, resource, name }) => /limit=/.test(uri) && (resource !== "secrets" || name === secretName),
      ),
    );
  });

  it("does without Workers and Machines, and says what is lost", async () => {
    const result = await forecast(as("least"));
    assert.equal(result.status, 2);
    assert.deepEqual(
      result.json().findings.map(({ code }) => code),
      ["workers-not-readable", "machines-not-readable"],
    );
  });

  it("never takes forbidden secrets for lost ones", async () => {
    const result = await forecast(as("no-secrets"));
    assert.deepEqual([result.status, result.json().pools], [1, []]);
    assert.match(result.stderr, /403.*secrets/);
  });

  it("names the contexts when --context is none of them", async () => {
    const result = await forecast([...as("reader"), "--context", "other"]);
    assert.equal(result.status, 1);
    assert.match(result.stderr, /contexts: sandbox/);
  });

  for (const format of ["json", "yaml"]) {
    it(`gives the same from what kubectl get -o ${format} prints`, async () => {
      const kubectl = await findTool("kubectl");
      const common = ["--kubeconfig", cluster.kubeconfig, "--cache-dir", scratchFolder(), "get", "-A", "-o", format];
      const get = (...what) => execFileSync(kubectl, [...common, ...what], { maxBuffer: 1e8 });
      const saved = {
        objects: get("clusters.extensions.gardener.cloud,workers,machines"),
        secrets: get("secrets", "--field-selector", `metadata.name=${secretName}`),
      };
      const fromFiles = await forecast(["--live", "objects", "--live", "secrets"], saved);
      assert.deepEqual(fromFiles.json(), (await forecast(as("reader"))).json());
    });
  }
});
