import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { kinds } from "../../cluster/kinds";
import { gardenKind } from "../../features/garden/read/kinds";
import { eventually } from "../../sandbox/eventually";
import { Workspace } from "../../sandbox/pulumi/workspace";
import { describeWithShared } from "../support/shared";
import {
  assertHoldsNoKey,
  assertRolledBack,
  edit,
  gardenerDeployments,
  inGarden,
  recordOf,
  rehearse,
  replicasOf,
  shootsOf,
} from "./rehearsing";

describeWithShared("a migration within one cluster, on the real engine", function () {
  this.timeout(240_000);
  this.bail(true);
  let rehearsal;
  let workspace;
  let shoots;
  let emptyState;
  const printed: string[] = [];

  async function up() {
    const result = await workspace.tryUp("--diff");
    printed.push(result.output, workspace.readState());
    return result;
  }

  /** A step announces each write, so its next line comes once that write is made. The engine then gets SIGKILL. */
  async function upUntilFirstWrite() {
    const hasWritten =
      /CutOver legacy \S+ \(\S+\) (?!waiting)\w.*\n.*migration:|migration:Restore .*waiting for Garden/;
    const onOutput = () => void (hasWritten.test(run.output().replace(/^@ .*\n/gm, "")) && run.kill("SIGKILL"));
    const run = workspace.spawn(["up", "--yes", "--skip-preview"], { onOutput });
    const { status, output } = await run.done;
    assert.equal(status, null, output);
    printed.push(output);
    await workspace.must("cancel", "--yes");
  }

  before(async () => {
    rehearsal = await rehearse({ audit: true });
    const { landscape, secrets } = rehearsal;
    workspace = await Workspace.create({ landscape: landscape.path(), secrets, kubernetesProvider: true });
    emptyState = workspace.readState();
    shoots = await shootsOf(rehearsal.legacySide);
  });
  after(async () => {
    await workspace?.remove();
    await rehearsal?.stop();
  });

  it("previews the whole move without a write, and prepares it without a downtime", async () => {
    edit(rehearsal, "until: prepare", "until: retire");
    const { diagnostics, output } = await workspace.preview();
    printed.push(output);
    assert.match(diagnostics.map(({ message }) => message).join(), /stage preflight.*START THE DOWNTIME/s);
    assert.deepEqual(await rehearsal.runtime.audit.writes(), []);

    edit(rehearsal, "until: retire", "until: prepare");
    const { status, output: text } = await up();
    assert.equal(status, 0, text);
    assert.deepEqual(
      rehearsal.history.filter((event) => event.startsWith("stop")),
      [],
    );
    assert.equal(await rehearsal.runtime.client.get(gardenKind, { name: "example" }), undefined);
  });

  it("gets to the Garden through a kill -9 after each write, a destroy, and a pipeline that restores the replicas", async () => {
    edit(rehearsal, "until: prepare", "until: switch");
    const { client } = rehearsal.legacy;
    let kills = 0;
    let scaledUp = false;
    while (!(await client.get(gardenKind, { name: "example" }))) {
      await upUntilFirstWrite();
      kills++;
      if (scaledUp || !(await recordOf(rehearsal)).cutOver?.sealedAt) continue;
      scaledUp = true;
      await workspace.destroy();
      assert.deepEqual(await replicasOf(rehearsal.legacy, ["etcd-main"], kinds.statefulSet), [0]);
      await client.mergePatch(kinds.statefulSet, inGarden("etcd-main"), { spec: { replicas: 1 } });
      await eventually("its pod", () => client.get(kinds.pod, inGarden("etcd-main-0")));
    }
    assert.ok(scaledUp && kills >= 8, `${kills} kills`);
    assert.equal(rehearsal.history.filter((event) => event === "start etcd-main").length, 1);
  });

  it("goes on with its state lost, and leaves the operator's Deployments of the legacy names running", async () => {
    const running = async () =>
      (await replicasOf(rehearsal.runtime, gardenerDeployments)).every((count) => count === 1);
    await eventually("the takeover", running);
    writeFileSync(workspace.stateFile, emptyState);
    await rehearsal.runtime.audit.clear();
    const { status, output } = await up();
    assert.equal(status, 0, output);
    assert.match(output, /Verification passed.*Downtime: \d/s);
    assert.deepEqual(await shootsOf(rehearsal.newSide), shoots);
    assert.ok(rehearsal.newSide.garden.spec.virtualCluster.controlPlane.highAvailability);
    const writes = await rehearsal.runtime.audit.writes();
    assert.deepEqual(
      writes.filter(({ name }) => gardenerDeployments.includes(name)),
      [],
    );
  });

  it("changes nothing more, also after a refresh", async () => {
    await workspace.refresh();
    assert.deepEqual(
      (await workspace.preview()).changes.map(({ urn }) => urn),
      [],
    );
  });

  it("starts and stops nothing when the legacy entry is renamed, or the block is removed", async () => {
    const file = rehearsal.landscape.path();
    const [whole, history] = [readFileSync(file, "utf8"), [...rehearsal.history]];
    await rehearsal.runtime.audit.clear();
    const renamed = whole.replace("  legacy: {", "  old: {").replace("cluster: legacy", "cluster: old");
    for (const text of [renamed, renamed.replace(/ {2}migrateFrom:.*/s, "")]) {
      writeFileSync(file, text);
      const { status, output } = await up();
      assert.equal(status, 0, output);
    }
    writeFileSync(file, whole);
    assert.deepEqual(await rehearsal.runtime.audit.writes(), []);
    assert.deepEqual(rehearsal.history, history);
  });

  it("writes nothing under destroy", async () => {
    await rehearsal.runtime.audit.clear();
    await workspace.destroy();
    assert.deepEqual(await rehearsal.runtime.audit.writes(), []);
  });

  it("rolls back only with consent, then despite a fault elsewhere, and gives the gardenlet its old address", async () => {
    edit(rehearsal, "rollback: false", "rollback: true");
    const refused = await up();
    assert.notEqual(refused.status, 0);
    assert.deepEqual(await rehearsal.runtime.audit.writes(), []);

    const [id] = /rollback:garden@\w{8}/.exec(refused.output);
    edit(rehearsal, "\ngarden:\n", `\nrolls: { approved: ["${id}"] }\ngarden:\n`);
    edit(
      rehearsal,
      "\nclusters:\n",
      "\nseeds: [{ cluster: away, syncMachineClassCredentials: true }]\nclusters:\n  away: { kubeconfig: ./none }\n",
    );
    assert.match((await up()).output, /\[cluster-unreadable\]/);
    await assertRolledBack(rehearsal, shoots);
    const { data } = await rehearsal.legacy.client.get(kinds.secret, inGarden("gardenlet-kubeconfig"));
    assert.match(atob(data.kubeconfig), /server: https:\/\/gardener-kube-apiserver\.legacy\.example\.org/);
  });

  it("does not start the operator again when the block is removed", async () => {
    const file = rehearsal.landscape.path();
    writeFileSync(file, readFileSync(file, "utf8").replace(/ {2}migrateFrom:.*/s, ""));
    assert.match((await up()).output, /\[migration-unfinished\]/);
    assert.deepEqual(await replicasOf(rehearsal.runtime, ["gardener-operator"]), [0]);
  });

  it("has shown no key in its output, its state or its record", async () => {
    assertHoldsNoKey(rehearsal, [...printed, JSON.stringify(await recordOf(rehearsal))].join());
  });
});
