import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { dump, load } from "js-yaml";
import { defineKind, kinds } from "../../cluster/kinds";
import { listAll } from "../../cluster/object-source";
import { installCrds, seedCrds } from "../../sandbox/cluster/crds";
import { eventually } from "../../sandbox/eventually";
import { ScratchLandscape } from "../../sandbox/example-kit";
import { startOvnCluster } from "../../sandbox/ovn/ovn-cluster";
import { Workspace } from "../../sandbox/pulumi/workspace";
import {
  cloudShoot,
  createAll,
  credentialMark,
  encoded,
  machineClass,
  madeUpLogin,
} from "../../sandbox/seed/cloud-shoot";
import { furnishShoot } from "../../sandbox/seed/shoot-namespace";
import { startOperator } from "../../sandbox/stand-ins/operator";
import { StandInOsExtension } from "../../sandbox/stand-ins/os-extension";
import { cloudProfile, owned, shoot } from "../nodes/fixtures";
import { hashesName, seedView } from "../nodes/seed-view";
import { writeFiles } from "../support/scratch";
import { realCrds } from "../support/shared";

const gardenKind = defineKind("operator.gardener.cloud/v1alpha1", "Garden");
const classSecret = { namespace: "shoot--dev--cloud", name: "cpu-z1-91931" };
const [revoked, current] = [madeUpLogin("aws", "revoked"), madeUpLogin("aws", "current")];
const backupAccessKey = `${credentialMark}-backup`;
const upArgs = ["up", "--yes", "--skip-preview"];

describe("one landscape with every section on", function () {
  this.timeout(240_000);
  this.bail(true);
  let landscape;
  let cluster;
  let extension;
  let stack;
  let view;

  const createStack = () =>
    Workspace.create({ landscape: landscape.path(), secrets: { backupAccessKey }, kubernetesProvider: true });
  const writes = async () => (await cluster.audit.writes()).map(({ verb, uri }) => `${verb} ${uri}`);

  /** What no run may delete or replace. */
  async function lasting() {
    const { client } = cluster;
    const objects = [
      ...(await listAll(client, gardenKind)),
      ...(await listAll(client, kinds.customResourceDefinition)),
      ...(await listAll(client, kinds.secret, { namespace: "garden" })),
      ...(await listAll(client, kinds.daemonSet)),
      await client.get(kinds.namespace, { name: "garden" }),
      await client.get(kinds.secret, classSecret),
      await view.secret(hashesName),
    ];
    return objects.map(({ metadata }) => `${metadata.name} ${metadata.uid} ${metadata.deletionTimestamp}`);
  }

  before(async () => {
    landscape = new ScratchLandscape("operator");
    const fieldsOf = (example) => load(readFileSync(example.path(), "utf8"));
    const seeds = [{ cluster: "runtime", shoots: [owned(["shop"])], syncMachineClassCredentials: true }];
    writeFileSync(
      landscape.path(),
      dump({ ...fieldsOf(new ScratchLandscape("dual-stack")), ...fieldsOf(landscape), seeds }),
    );
    writeFiles(landscape.folder, { "shop.yaml": dump(shoot()), "cloudprofile.yaml": dump(cloudProfile) });
    [cluster, stack] = await Promise.all([startOvnCluster({ audit: true }), createStack()]);
    landscape.connect("runtime.kubeconfig", cluster);
    await installCrds(cluster.client, seedCrds(realCrds()));
    extension = StandInOsExtension.start(cluster);
    startOperator(cluster);
    await furnishShoot(cluster.client, { shoot: shoot(), cloudProfile });
    const classes = machineClass(classSecret.namespace, classSecret.name, { data: revoked.inClass });
    await createAll(cluster.client, [...cloudShoot(classSecret.namespace, "aws", current.source), ...classes]);
    view = seedView(cluster);
  });
  beforeEach(() => cluster.audit.clear());
  after(() => Promise.all([stack?.remove(), cluster?.stop()]));

  it("writes nothing in a preview", async () => {
    const { changes } = await stack.preview();
    for (const section of ["nodes", "credentials", "networks", "garden"]) {
      assert.ok(
        changes.some(({ type }) => type.startsWith(`shootwright:${section}:`)),
        section,
      );
    }
    assert.deepEqual(await writes(), []);
  });

  it("refuses a second run at the same time, and ends its waits on Ctrl-C without leaving a lock", async () => {
    extension.pause();
    const first = stack.spawn(upArgs);
    await eventually("the configs", async () => (await view.names()).length === 2, 120_000);
    const second = await stack.tryUp();
    assert.notEqual(second.status, 0);
    assert.match(second.output, /locked/);
    const { status, output } = await first.kill("SIGINT");
    assert.notEqual(status, 0);
    assert.match(output, /cancelled while waiting for OperatingSystemConfig/);
    extension.recover();
  });

  it("then does the work of every section, and shows no secret", async () => {
    const { output } = await stack.up();
    assert.ok(await view.resource());
    const { data } = await cluster.client.get(kinds.secret, classSecret);
    assert.deepEqual(data, { ...data, ...encoded(current.inClass) });
    for (const { spec } of await listAll(cluster.client, kinds.daemonSet)) {
      assert.match(JSON.stringify(spec.template), /dual-stack.*ovn:4\.7\.1/);
    }
    assert.equal((await listAll(cluster.client, gardenKind))[0].status.lastOperation.state, "Succeeded");
    for (const secret of [credentialMark, btoa(credentialMark)])
      assert.ok(!(output + stack.readState()).includes(secret));
  });

  it("changes nothing after a refresh", async () => {
    await stack.refresh();
    await stack.up("--expect-no-changes");
    assert.deepEqual(await writes(), []);
  });

  it("replaces nothing when its state is lost, and destroys only what may go", async () => {
    const [kept, configs] = [
      await lasting(),
      (await view.configs()).map(({ metadata }) => [metadata.uid, metadata.generation]),
    ];
    await stack.remove();
    stack = await createStack();
    await stack.up();
    assert.deepEqual(
      (await view.configs()).map(({ metadata }) => [metadata.uid, metadata.generation]),
      configs,
    );
    await stack.destroy();
    assert.deepEqual(await view.names(), []);
    assert.deepEqual(await lasting(), kept);
  });
});
