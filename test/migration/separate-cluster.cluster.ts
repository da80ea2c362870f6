import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, renameSync, statSync } from "node:fs";
import path from "node:path";
import { load } from "js-yaml";
import { kinds } from "../../cluster/kinds";
import { listAll } from "../../cluster/object-source";
import { operatorRolloutStep } from "../../features/garden/write/operator-rollout";
import { claimKind, druidEtcdKind, volumeKind } from "../../features/migration/read/kinds";
import * as steps from "../../features/migration/write/steps";
import { eventually } from "../../sandbox/eventually";
import { shootKind } from "../../sandbox/migration/garden-server";
import { installOperator } from "../../sandbox/migration/without-engine";
import { describeWithShared } from "../support/shared";
import { apply, assertRolledBack, edit, inGarden, recordOf, rehearse, replicasOf, shootsOf } from "./rehearsing";

describeWithShared("a druid ETCD moves to another cluster, in runs that die after every write", function () {
  this.timeout(120_000);
  this.bail(true);
  let rehearsal;
  let shoots;
  const made = new Set();

  /** A write that was made before does not end a run again, or a step of several writes would never finish. */
  async function dieAfterWrites(clusters) {
    for (const name of ["legacy", "runtime", "soil"]) {
      const client = await clusters.client(name);
      const request = client.request.bind(client);
      client.request = async (method, url, body, ...rest) => {
        const answer = await request(method, url, body, ...rest);
        // Each try at the inventory begins a new round.
        const record = body?.data?.record?.replace(/"round": \d+/, "");
        const write = JSON.stringify([method, url, url.includes("/secrets") ? body?.metadata?.name : (record ?? body)]);
        if (method === "GET" || rest[0]?.dryRun || made.has(write)) return answer;
        made.add(write);
        throw new Error("died");
      };
    }
  }

  async function applyDying(...some) {
    for (;;) {
      try {
        return await apply(rehearsal, some, dieAfterWrites);
      } catch (error) {
        if (error.message !== "died") throw error;
      }
    }
  }

  before(async () => {
    rehearsal = await rehearse({ separate: true, druid: true });
    await installOperator(rehearsal);
  });
  after(() => rehearsal?.stop());

  it("finds a leftover in the operator's prefix before anything stops", async () => {
    const bucket = path.join(rehearsal.setting.buckets, "garden-etcd");
    await apply(rehearsal, [steps.preparationStep]);
    const prefix = path.join(bucket, "virtual-garden-etcd-main/etcd-main/v2");
    const scratch = path.join(bucket, "shootwright-trial/v2");
    execFileSync("mkdir", ["-p", prefix]);
    const leftover = path.join(prefix, "Full-00000000-00900000-1700000000");
    renameSync(path.join(scratch, readdirSync(scratch)[0]), leftover);
    edit(rehearsal, "    until: prepare", "    until: switch\n    jobs: { podLabels: { another: route } }");
    await assert.rejects(apply(rehearsal, [steps.preparationStep]), /already holds Full-00000000-00900000-1700000000/);
    await assert.rejects(apply(rehearsal, [steps.cutOverStep]), /since they were prepared/);
    assert.deepEqual(
      rehearsal.history.filter((event) => event.startsWith("stop")),
      [],
    );
    renameSync(leftover, path.join(rehearsal.setting.buckets, "moved-away"));
  });

  it("stops the legacy side in order", async () => {
    shoots = await shootsOf(rehearsal.legacySide);
    await applyDying(steps.preparationStep, steps.cutOverStep);
    assert.deepEqual(
      rehearsal.history.filter((event) => event.startsWith("stop")).map((event) => event.slice(5)),
      [
        "gardener-scheduler",
        "gardener-controller-manager",
        ...Array(3).fill("gardener-admission-controller"),
        "gardener-apiserver",
        "garden-kube-apiserver",
        "etcd-main",
      ],
    );
  });

  it("rolls back before there is a Garden", async () => {
    await applyDying(steps.rollbackStep);
    await assertRolledBack(rehearsal, shoots);
    assert.deepEqual(await replicasOf(rehearsal.runtime, ["gardener-operator"]), [0]);
  });

  it("carries what was written since into a second attempt", async () => {
    await rehearsal.legacySide.server.client.create(shootKind, { metadata: { namespace: "garden-dev", name: "late" } });
    shoots = await shootsOf(rehearsal.legacySide);
    const { preparationStep, cutOverStep, restoreStep, verificationStep } = steps;
    const operator = { cluster: "runtime", version: "1.140.5", replicas: 1, timeoutSeconds: 90 };
    const startOperator = { apply: (_, context) => operatorRolloutStep.apply(operator, context) };
    await applyDying(startOperator, preparationStep, cutOverStep);
    const { report } = await applyDying(restoreStep, verificationStep);
    assert.ok(report.includes("  ok      shoots.core.gardener.cloud: 7 of 7 with the same UID"), report.join("\n"));
    assert.deepEqual(await shootsOf(rehearsal.newSide), shoots);
    assert.equal(rehearsal.newSide.garden.spec.dns, undefined);
  });

  it("keeps legacy ETCD down when a pipeline gives it its replicas back", async () => {
    const { client } = rehearsal.legacy;
    const annotations = { "gardener.cloud/operation": "reconcile" };
    await client.mergePatch(druidEtcdKind, inGarden("etcd-main"), { metadata: { annotations }, spec: { replicas: 1 } });
    await eventually("its pod", () => client.get(kinds.pod, inGarden("etcd-main-0")));
    await applyDying(steps.cutOverStep);
    assert.equal(await client.get(kinds.pod, inGarden("etcd-main-0")), undefined);
    assert.equal(rehearsal.overlapped, false);
  });

  it("retires nothing before the switch", () =>
    assert.rejects(apply(rehearsal, [steps.retirementStep]), /before the switch/));

  it("switches, and withdraws the import labels", async () => {
    await applyDying(steps.switchStep);
    const labels = { "secrets-manager-use-data-for-name": true };
    assert.deepEqual(await listAll(rehearsal.runtime.client, kinds.secret, { labels }), []);
    assert.ok(rehearsal.history.includes("stop gardenlet"));
  });

  it("retires the legacy objects, and keeps the volume, the gardenlet and a kit that openssl opens", async () => {
    await applyDying(steps.retirementStep);
    const { client } = rehearsal.legacy;
    const names = async (kind) =>
      (await listAll(client, kind, { namespace: "garden" })).map(({ metadata }) => metadata.name);
    assert.deepEqual(await names(kinds.deployment), ["gardenlet"]);
    assert.deepEqual(await names(kinds.secret), ["gardenlet-kubeconfig", "sh.helm.release.v1.gardenlet.v1"]);
    for (const kind of [druidEtcdKind, kinds.statefulSet, kinds.service, kinds.configMap])
      assert.deepEqual(await names(kind), []);
    assert.equal((await client.get(claimKind, inGarden("data-etcd-main-0"))).metadata.deletionTimestamp, undefined);
    assert.equal((await client.get(volumeKind, { name: "legacy-etcd" })).spec.persistentVolumeReclaimPolicy, "Retain");
    assert.deepEqual(await listAll(rehearsal.newSide.server.client, kinds.secret, { labels: { owner: "helm" } }), []);

    const file = rehearsal.landscape.path("recovery-kit.yaml.enc");
    const flags = ["enc", "-d", "-aes-256-cbc", "-pbkdf2", "-iter", "600000", "-pass", "pass:rehearsal", "-in", file];
    const { items } = load(execFileSync("openssl", flags, { encoding: "utf8" }));
    const key = items.find(({ metadata }) => metadata.name === "garden-service-account-key").data[
      "service_account.key"
    ];
    assert.equal(atob(key), rehearsal.setting.keys.serviceAccountKey);
    assert.equal(statSync(file).mode & 0o077, 0);
  });

  it("refuses a rollback after that", async () => {
    await apply(rehearsal, [steps.rollbackStep]).then(assert.fail, (error) =>
      assert.match(error.message, /nothing to roll back to/),
    );
    assert.ok((await recordOf(rehearsal)).retirement.finishedAt);
    assert.ok(made.size > 80, `only ${made.size} writes ended a run`);
    assert.equal(rehearsal.overlapped, false);
  });
});
