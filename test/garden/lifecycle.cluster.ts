import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import path from "node:path";
import { load } from "js-yaml";
import { defineKind, kinds } from "../../cluster/kinds";
import { KubeClient } from "../../cluster/kube-client";
import { listAll } from "../../cluster/object-source";
import { operatorDeployment } from "../../features/garden/plan/garden-plan";
import { whyNotReady } from "../../features/garden/plan/readiness";
import { extensionKind, gardenKind } from "../../features/garden/read/kinds";
import { eventually } from "../../sandbox/eventually";
import { runProcess } from "../../sandbox/processes";
import { Workspace } from "../../sandbox/pulumi/workspace";
import { startOperator } from "../../sandbox/stand-ins/operator";
import { startRuntimeCluster } from "../../sandbox/stand-ins/operator-runtime";
import { findTool } from "../../sandbox/tools/find-tool";
import { listOf, runCli } from "../cli/run-cli";
import { kubeconfigWith } from "../support/least-rights";
import { scratchFolder, writeFiles } from "../support/scratch";
import { chart, edited, exampleCrds, exampleExtension, exampleGarden } from "./garden-case";

// One story: each test starts from what the one before has left.
describe("a Garden that Helm installed, under the stack", function () {
  this.timeout(180_000);
  this.bail(true);
  const password = "correct-horse-battery";
  const backupSecret = { namespace: "garden", name: "etcd-backup" };
  const env = [{ name: "FROM_HELM", value: "1" }];
  const folder = scratchFolder();
  const file = (name) => path.join(folder, name);
  let landscape = {
    apiVersion: "shootwright/v1",
    kind: "Landscape",
    gardenerVersion: "1.140.5",
    clusters: { runtime: { kubeconfig: "runtime.kubeconfig" } },
    garden: {
      cluster: "runtime",
      manifest: "garden.json",
      secrets: { "etcd-backup": { accessKey: { secretConfig: "backupKey" } } },
      operator: { chart, values: { env } },
      timeoutSeconds: 40,
    },
  };
  let cluster;
  let workspace;
  let helm;
  let uids;
  let failure;

  const configure = (fields) => {
    landscape = edited(landscape, fields);
    writeFiles(folder, { "landscape.json": JSON.stringify(landscape) });
  };
  const want = (garden) => writeFiles(folder, { "garden.json": JSON.stringify(listOf([garden, exampleExtension])) });
  const get = (kind, ref) => cluster.client.get(kind, ref);
  const garden = () => get(gardenKind, exampleGarden.metadata);
  const container = async () => (await get(kinds.deployment, operatorDeployment)).spec.template.spec.containers[0];
  const pods = async () => (await listAll(cluster.client, kinds.pod)).map(({ metadata }) => metadata.uid);
  const precious = async () => {
    const objects = await Promise.all([
      garden(),
      get(extensionKind, exampleExtension.metadata),
      get(kinds.namespace, { name: "garden" }),
      get(kinds.secret, backupSecret),
      get(kinds.deployment, operatorDeployment),
      ...exampleCrds.map(({ metadata }) => get(kinds.customResourceDefinition, metadata)),
    ]);
    return objects.map(({ metadata }) => [metadata.name, metadata.uid, metadata.deletionTimestamp]);
  };
  const assertNothingLost = async () => {
    assert.deepEqual(await precious(), uids);
    const writes = [...(await cluster.audit.writes()), ...(await cluster.audit.writes("rotated"))];
    assert.deepEqual(
      writes.filter(({ verb, name }) => verb === "delete" && !name.startsWith("sh.helm.release.")),
      [],
    );
  };

  before(async () => {
    configure({});
    want(exampleGarden);
    [cluster, workspace] = await Promise.all([
      startRuntimeCluster({ audit: true }),
      Workspace.create({
        landscape: file("landscape.json"),
        secrets: { backupKey: password },
        kubernetesProvider: true,
      }),
    ]);
    cpSync(await kubeconfigWith(cluster, "garden"), file("runtime.kubeconfig"));
    startOperator(cluster, {
      async onReconcile(_garden, { progress }) {
        await progress(40, "Waiting until etcd is ready");
        if (failure) throw new Error(failure);
      },
    });
    const executable = await findTool("helm");
    const flags = [`--kubeconfig=${cluster.kubeconfig}`, "--namespace=garden"];
    helm = async (...args) => (await runProcess(executable, [...args, ...flags])).stdout;
    writeFiles(folder, {
      "values.json": JSON.stringify({ env, image: { tag: "v1.140.5" } }),
      "own/Chart.yaml": "{apiVersion: v2, name: own, version: 1.0.0}",
      "own/templates/garden.yaml": JSON.stringify(edited(exampleGarden, { "spec.runtimeCluster.settings.a": 1 })),
      "own/templates/extension.yaml": JSON.stringify(exampleExtension),
    });
    // Helm 3 writes on the client's side, and Helm 4 by default on the server's.
    const clientSide = (await helm("version")).includes('"v4') ? ["--server-side=false"] : [];
    await helm("install", "op", chart, "--create-namespace", `--values=${file("values.json")}`, ...clientSide);
    await eventually("the CRDs", () => helm("install", "own", file("own")).catch(() => undefined));
    const annotations = { "kubectl.kubernetes.io/last-applied-configuration": `{"stringData":"${password}"}` };
    await cluster.client.create(kinds.secret, { metadata: { ...backupSecret, annotations } });
    await eventually("the Garden", async () => whyNotReady(await garden(), "1.140.5") === undefined);
    uids = await precious();
    await cluster.audit.clear();
  });
  after(() => Promise.all([workspace?.remove(), cluster?.stop()]));

  it("is taken over with the same UIDs and pods, and Helm forgets it", async () => {
    const before = await pods();
    const { output } = await workspace.up();
    await assertNothingLost();
    assert.deepEqual(await pods(), before);
    assert.equal(await helm("list", "--short"), "");
    assert.match(output, /adoption-fields-dropped/);
    assert.doesNotMatch(output, /adoption-values-differ/);
    assert.deepEqual((await garden()).spec.runtimeCluster.settings, { verticalPodAutoscaler: { enabled: true } });
    assert.equal(atob((await get(kinds.secret, backupSecret)).data.accessKey), password);
    for (const text of [output, workspace.readState()]) {
      assert.ok(!text.includes(password) && !text.includes(btoa(password)));
    }
    assert.match(output, /gateway +: "192.0.2.10"/);
  });

  it("then has no change, and a preview writes nothing", async () => {
    await cluster.audit.clear();
    assert.deepEqual((await workspace.preview()).changes, []);
    assert.deepEqual(await cluster.audit.writes(), []);
  });

  it("survives a renamed cluster entry with a rotated kubeconfig, and drops what Helm had set", async () => {
    const rotated = load(readFileSync(cluster.kubeconfigFor("rotated", ["garden-plan", "garden-write"]), "utf8"));
    const { "certificate-authority-data": authority, server } = rotated.clusters[0].cluster;
    rotated.clusters[0].cluster = {
      server: server.replace("127.0.0.1", "localhost"),
      "certificate-authority": "ca.crt",
    };
    writeFiles(folder, { "new/kubeconfig": JSON.stringify(rotated), "new/ca.crt": Buffer.from(authority, "base64") });
    configure({
      clusters: { renamed: { kubeconfig: "new/kubeconfig" } },
      "garden.cluster": "renamed",
      "garden.operator.values": { config: { logLevel: null, logFormat: "json" } },
    });
    const { output } = await workspace.up();
    assert.doesNotMatch(output, /replace/);
    await assertNothingLost();
    const { spec } = await get(kinds.deployment, operatorDeployment);
    assert.equal(spec.template.spec.containers[0].env, undefined);
    assert.equal(spec.template.metadata.labels.release, "op");
    const config = await get(kinds.configMap, { namespace: "garden", ...spec.template.spec.volumes[0].configMap });
    assert.equal(config.data["config.yaml"], "logFormat: json");
  });

  it("survives an upgrade to manifests that drop a CRD, and ends a failed wait with the operator's error", async () => {
    const rendered = await helm("template", "op", chart, "--set=image.tag=v1.141.0");
    const kept = rendered.split("\n---").filter((text) => !text.includes("name: gardens.operator"));
    writeFiles(folder, { "operator.yaml": kept.join("\n---") });
    configure({
      gardenerVersion: "1.141.0",
      "garden.operator": { manifests: ["operator.yaml"] },
      "garden.timeoutSeconds": 5,
    });
    failure = "the bucket refuses our key";
    const { status, output } = await workspace.tryUp();
    assert.notEqual(status, 0);
    assert.match(output, /gave up waiting for Garden example after 5 s: .*the bucket refuses our key/);
    assert.match(output, /operator-crd-missing/);
    failure = undefined;
    configure({ "garden.timeoutSeconds": 40 });
    await workspace.up();
    assert.equal((await garden()).status.gardener.version, "v1.141.0");
    assert.match((await container()).image, /:v1.141.0$/);
    await assertNothingLost();
  });

  it("mends a Garden that was edited and an operator that was stopped, without a refresh", async () => {
    await cluster.client.mergePatch(kinds.deployment, operatorDeployment, { spec: { replicas: 0 } });
    const spec = { runtimeCluster: { provider: { region: "south" } } };
    await cluster.client.mergePatch(gardenKind, exampleGarden.metadata, { spec });
    await workspace.up();
    assert.equal((await garden()).spec.runtimeCluster.provider.region, "north");
    assert.equal(whyNotReady(await garden(), "1.141.0"), undefined);
  });

  it("is not renamed, and nothing else is written in that run", async () => {
    await cluster.audit.clear();
    want(edited(exampleGarden, { "metadata.name": "renamed" }));
    assert.match((await workspace.tryUp()).output, /second-garden[\s\S]*Nothing was written/);
    assert.deepEqual(await cluster.audit.writes("rotated"), []);
    want(exampleGarden);
  });

  it("gives a kubeconfig whose token is new and expires", async () => {
    // The runtime cluster plays the virtual garden too.
    const account = { namespace: "kube-system", name: "gardener" };
    await cluster.client.create(defineKind("v1", "ServiceAccount"), { metadata: account });
    await cluster.client.create(defineKind("rbac.authorization.k8s.io/v1", "ClusterRoleBinding"), {
      metadata: { name: "gardener" },
      roleRef: { kind: "ClusterRole", name: "cluster-admin" },
      subjects: [{ kind: "ServiceAccount", ...account }],
    });
    const run = () => runCli(["kubeconfig", "--landscape", file("landscape.json"), "--minutes", "15"]);
    assert.match((await run()).stderr, /holds no kubeconfig with a token/);
    const issued = await cluster.client.request(
      "POST",
      "/api/v1/namespaces/kube-system/serviceaccounts/gardener/token",
      {},
    );
    const own = edited(load(readFileSync(cluster.kubeconfig, "utf8")), {
      "users.0.user": { token: issued.status.token },
    });
    const stringData = { kubeconfig: JSON.stringify(own) };
    await cluster.client.create(kinds.secret, { metadata: { namespace: "garden", name: "gardener" }, stringData });
    const result = await run();
    const claims = JSON.parse(Buffer.from(result.json().users[0].user.token.split(".")[1], "base64url").toString());
    assert.equal(claims.exp - claims.iat, 900);
    const client = await KubeClient.open("virtual", { text: result.stdout });
    assert.ok(await client.get(kinds.namespace, { name: "garden" }));
    client.close();
  });

  it("survives a removed block, comes back from the cluster alone, and survives destroy", async () => {
    const [before, whole] = [await pods(), landscape];
    configure({ garden: undefined, clusters: {} });
    await workspace.up();
    assert.doesNotMatch(workspace.readState(), /shootwright:garden:/);
    await assertNothingLost();
    configure({ ...whole, "garden.operator": { chart } });
    await workspace.up();
    await workspace.destroy();
    await assertNothingLost();
    assert.deepEqual(await pods(), before);
  });
});
