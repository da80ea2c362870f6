import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { kinds } from "../../cluster/kinds";
import { listAll } from "../../cluster/object-source";
import { ovnRolloutStep } from "../../features/networks/write/steps";
import { eventually } from "../../sandbox/eventually";
import { ScratchLandscape } from "../../sandbox/example-kit";
import { ovnKubeconfig, ovnRolledOut, startOvnCluster } from "../../sandbox/ovn/ovn-cluster";
import { Workspace } from "../../sandbox/pulumi/workspace";
import { kubeconfigWith } from "../support/least-rights";
import { dual, hungKey, modeKey, namespace, release, single } from "./fixtures";

// One story, in order: each test starts from the cluster that the one before has left.
describe("OVN-Kubernetes under pulumi up, with the real workload controllers", function () {
  this.timeout(180_000);
  const landscape = new ScratchLandscape("dual-stack");
  const started = [];
  let cluster;
  let workspace;
  let isStuck = (_pod) => false;

  const get = (kind, name) => cluster.client.get(kind, { namespace, name });
  const conf = async () => (await get(kinds.configMap, "ovnkube-config")).data["ovnkube.conf"];
  const written = async () => (await cluster.audit.writes()).filter((w) => w.status === 200).map(({ name }) => name);
  const times = (count, line) => Array(count).fill(line);
  const want = (...entries) => {
    const networks = entries.map((entry) => ({ cluster: "runtime", ...entry }));
    const clusters = { runtime: { kubeconfig: ovnKubeconfig } };
    writeFileSync(
      landscape.path(),
      JSON.stringify({ apiVersion: "shootwright/v1", kind: "Landscape", clusters, networks }),
    );
  };
  const unstick = () => {
    isStuck = () => false;
    cluster.kubelet.retry();
  };
  const onStart = async (pod) => {
    if (isStuck(pod)) return { state: "waiting", reason: "CrashLoopBackOff", message: "no route to the database" };
    const { labels, annotations } = pod.metadata;
    started.push(`${labels.app} ${annotations[modeKey]} ${pod.spec.containers[0].image.split(":")[1]}`);
    await sleep(60);
    return undefined;
  };

  before(async () => {
    [cluster, workspace] = await Promise.all([
      startOvnCluster({ audit: true, onStart }),
      Workspace.create({ landscape: landscape.path() }),
    ]);
    landscape.connect(ovnKubeconfig, { kubeconfig: await kubeconfigWith(cluster, "networks") });
  });
  beforeEach(async () => {
    started.length = 0;
    await cluster.audit.clear();
  });
  after(() => Promise.all([workspace?.remove(), cluster?.stop()]));

  it("previews what is held, and writes nothing", async () => {
    const { changes, diagnostics } = await workspace.preview();
    const text = diagnostics.map(({ message }) => message).join("");
    assert.ok(changes.some(({ type }) => type === "shootwright:networks:OvnRollout"));
    assert.match(text, /hold +DaemonSet ovnkube-node: restart as dual-stack, then roll to 4\.7\.1/);
    assert.match(text, /why: masters are converted before nodes/);
    assert.doesNotMatch(text, /lack|unknown/);
    assert.deepEqual(await cluster.audit.writes(), []);
  });

  it("converts, then upgrades, in one up, and keeps everything else", async () => {
    const before = await conf();
    await workspace.up();
    assert.deepEqual(await written(), [
      "ovnkube-config",
      "ovnkube-master",
      "ovnkube-node",
      "ovnkube-node",
      "ovnkube-master",
    ]);
    assert.deepEqual(started, [
      ...times(2, "ovnkube-master dual-stack 4.7.0"),
      ...times(4, "ovnkube-node dual-stack 4.7.0"),
      ...times(4, "ovnkube-node dual-stack 4.7.1"),
      ...times(2, "ovnkube-master dual-stack 4.7.1"),
    ]);
    assert.equal(await conf(), before.replace("/14/23", "/14/23,fd01::/48/64").replace("0.0/16", "0.0/16,fd02::/112"));
    const { metadata, spec } = await get(kinds.daemonSet, "ovnkube-node");
    const { containers } = spec.template.spec;
    assert.equal(metadata.annotations[modeKey], "dual-stack");
    assert.deepEqual(
      containers.map(({ image }) => image),
      ["example.org/ovn:4.7.1", "example.org/kube-rbac-proxy:0.8.0", "example.org/ovn:4.7.1"],
    );
    assert.equal(containers[2].args.length, 1);
  });

  it("changes nothing in a second up, also after a refresh", async () => {
    await workspace.up("--refresh", "--expect-no-changes");
    assert.deepEqual(await cluster.audit.writes(), []);
  });

  it("leaves the cluster alone when the stack is destroyed", async () => {
    await workspace.destroy();
    assert.deepEqual(await cluster.audit.writes(), []);
  });

  it("writes no more after kill -9, and goes on from there, on the way back", async () => {
    want(single);
    let held = false;
    isStuck = () => {
      held = true;
      return true;
    };
    const run = workspace.spawn(["up", "--yes", "--skip-preview"]);
    await eventually("the first master to be replaced", () => held);
    await run.kill("SIGKILL");
    unstick();
    await ovnRolledOut(cluster.client);
    await workspace.must("cancel", "--yes");
    // Longer than the longest pause between two looks of a plugin that had survived.
    await sleep(2200);
    assert.deepEqual(await written(), ["ovnkube-config", "ovnkube-master"]);
    await workspace.up();
    assert.deepEqual(await written(), ["ovnkube-config", "ovnkube-master", "ovnkube-node"]);
    assert.deepEqual(started, [
      ...times(2, "ovnkube-master single-stack 4.7.1"),
      ...times(4, "ovnkube-node single-stack 4.7.1"),
    ]);
    assert.doesNotMatch(await conf(), /fd0/);
  });

  it("holds the nodes behind a stuck Deployment, and gives up with the pod's own error", async () => {
    const { metadata, spec } = await get(kinds.daemonSet, "ovnkube-master");
    await cluster.client.delete(kinds.daemonSet, metadata);
    const { "deprecated.daemonset.template.generation": _, ...annotations } = metadata.annotations;
    await cluster.client.create(kinds.deployment, {
      metadata: { namespace, name: "ovnkube-control-plane", annotations },
      spec: { replicas: 2, selector: spec.selector, template: spec.template },
    });
    await ovnRolledOut(cluster.client);
    isStuck = () => true;
    want({ ...dual, timeoutSeconds: 3 });
    const { status, output } = await workspace.tryUp();
    assert.notEqual(status, 0);
    assert.match(output, /gave up waiting .* masters are converted before nodes \(Deployment ovnkube-control-plane/);
    assert.match(output, /on master-\d: CrashLoopBackOff: no route to the database/);
    assert.deepEqual(await written(), ["ovnkube-config", "ovnkube-control-plane"]);
  });

  it("finishes that conversion, and then an upgrade whose last node hangs", async () => {
    unstick();
    let upgraded = 0;
    isStuck = ({ metadata, spec }) =>
      metadata.labels.app === "ovnkube-node" && spec.containers[0].image.endsWith("4.8.0") && ++upgraded === 3;
    want({ ...dual, release: release("4.8.0"), hungAfterSeconds: 1 });
    const { output } = await workspace.up();
    assert.match(output, /hung rollout .* 3 of 4 pods updated/);
    assert.deepEqual(started, [
      "ovnkube-master dual-stack 4.7.1",
      "ovnkube-master dual-stack 4.7.1",
      ...times(4, "ovnkube-node dual-stack 4.7.1"),
      ...times(2, "ovnkube-node dual-stack 4.8.0"),
      ...times(2, "ovnkube-master dual-stack 4.8.0"),
    ]);
    assert.equal((await get(kinds.daemonSet, "ovnkube-node")).metadata.annotations[hungKey], "");
    const clusters = { source: async () => cluster.client };
    const entry = { cluster: "runtime", ...dual, release: release("4.8.0") };
    assert.equal(await ovnRolloutStep.pendingWork(entry, { clusters }), undefined);
  });

  it("leaves the cluster alone when the entry goes", async () => {
    const pods = async () => (await listAll(cluster.client, kinds.pod)).map(({ metadata }) => metadata.uid);
    const before = await pods();
    want();
    assert.match((await workspace.up()).output, /2 deleted/);
    assert.deepEqual(await cluster.audit.writes(), []);
    assert.deepEqual(await pods(), before);
  });
});
