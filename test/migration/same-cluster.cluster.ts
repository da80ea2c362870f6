import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { kinds } from "../../cluster/kinds";
import { listAll } from "../../cluster/object-source";
import { gardenKind } from "../../features/garden/read/kinds";
import { retirableKinds } from "../../features/migration/read/kinds";
import { guardedGardenStep } from "../../features/migration/write/before-garden-write";
import * as steps from "../../features/migration/write/steps";
import { kindOf } from "../../sandbox/migration/create-objects";
import { shootKind } from "../../sandbox/migration/garden-server";
import { installOperator } from "../../sandbox/migration/without-engine";
import { runCli } from "../cli/run-cli";
import { kubeconfigWith } from "../support/least-rights";
import { scratchFolder } from "../support/scratch";
import { describeWithShared } from "../support/shared";
import { secretsWebhook } from "./in-memory/serving";
import { apply, assertHoldsNoKey, edit, gardenerDeployments, inGarden, rehearse, shootsOf } from "./rehearsing";

describeWithShared("a migration within one cluster, past its obstacles to the retirement", function () {
  this.timeout(120_000);
  this.bail(true);
  let rehearsal;
  let readOnly;
  const stopped = () => rehearsal.history.filter((event) => event.startsWith("stop"));

  /** With no right to write the legacy or the runtime cluster. */
  function runReadOnly(...args) {
    const file = rehearsal.landscape.path("read-only.yaml");
    const text = readFileSync(rehearsal.landscape.path(), "utf8")
      .replace("./legacy.kubeconfig", readOnly.legacy)
      .replace("./runtime.kubeconfig", readOnly.runtime);
    writeFileSync(file, text);
    const entries = Object.entries(rehearsal.secrets).map(([key, value]) => [`SHOOTWRIGHT_SECRET_${key}`, value]);
    return runCli([...args, "--landscape", file], {}, { env: Object.fromEntries(entries) });
  }

  before(async () => {
    rehearsal = await rehearse();
    await installOperator(rehearsal);
    const { legacy } = rehearsal;
    readOnly = {
      legacy: await kubeconfigWith(legacy, "migration-plan"),
      runtime: await kubeconfigWith(legacy, "garden-plan", "migration-plan"),
    };
    edit(rehearsal, "until: prepare", "until: retire");
  });
  after(() => rehearsal?.stop());

  it("is planned with the roles for a plan, and its snapshot holds no key", async () => {
    const { status, stdout, stderr } = await runReadOnly("plan");
    assert.equal(status, 0, stdout + stderr);
    const folder = scratchFolder();
    const saved = await runReadOnly("snapshot", "--to", folder);
    assert.equal(saved.status, 0, saved.stderr);
    const texts = readdirSync(folder).map((file) => readFileSync(path.join(folder, file), "utf8"));
    assert.ok(texts.length > 0);
    assertHoldsNoKey(rehearsal, [stdout, ...texts].join());
  });

  it("stops nothing while the trial cannot write the bucket, and tries again in the next run", async () => {
    const bucket = path.join(rehearsal.setting.buckets, "garden-etcd");
    writeFileSync(bucket, "not a folder");
    await assert.rejects(apply(rehearsal, [steps.preparationStep]), /container \S+ failed:\n.*garden-etcd/s);
    await assert.rejects(apply(rehearsal, [steps.cutOverStep]), /since they were prepared/);
    assert.deepEqual(stopped(), []);
    rmSync(bucket);
    await apply(rehearsal, [steps.preparationStep]);
  });

  it("stops nothing while the operator's webhook would refuse the Garden", async () => {
    const [right, wrong] = ["clusterIdentity: legacy-example", "gardenerAPIServer: { featureGates: { HVPA: true } }"];
    rehearsal.landscape.edit("garden.yaml", right, `${right}\n      ${wrong}`);
    await assert.rejects(
      apply(rehearsal, [steps.preparationStep]),
      /would be refused as it is written: .*featureGates/,
    );
    assert.deepEqual(stopped(), []);
    rehearsal.landscape.edit("garden.yaml", `\n      ${wrong}`, "");
    // The webhook accepts this only with HA, which is held back.
    rehearsal.landscape.edit(
      "garden.yaml",
      "    settings:\n",
      "    settings:\n      topologyAwareRouting: { enabled: true }\n",
    );
    await apply(rehearsal, [steps.preparationStep]);
  });

  it("finds that the cluster has no VPA, with the roles for a plan", async () => {
    const [right, wrong] = ["verticalPodAutoscaler: { enabled: true }", "verticalPodAutoscaler: { enabled: false }"];
    rehearsal.landscape.edit("garden.yaml", right, wrong);
    const { status, stdout, stderr } = await runReadOnly("plan");
    rehearsal.landscape.edit("garden.yaml", wrong, right);
    assert.equal(status, 1);
    assert.match(stdout + stderr, /its cluster has none.*vpa-missing|vpa-missing.*its cluster has none/s);
  });

  it("does not create a Garden that the plan had seen", async () => {
    const write = ({ cluster, manifest }, context) =>
      guardedGardenStep.apply({ cluster, manifest, version: "1.140.5", timeoutSeconds: 5, mayCreate: false }, context);
    await assert.rejects(apply(rehearsal, [{ apply: write }]), /it has gone since this run began/);
    assert.deepEqual(await listAll(rehearsal.runtime.client, gardenKind), []);
  });

  it("gives up on a pod that does not go, and stops nothing after it", async () => {
    const { client } = rehearsal.legacy;
    const pods = await listAll(client, kinds.pod, { namespace: "garden" });
    const { metadata } = pods.find((pod) => pod.metadata.name.startsWith("gardener-scheduler"));
    await client.mergePatch(kinds.pod, metadata, { metadata: { finalizers: ["example.org/hold"] } });
    edit(rehearsal, "timeoutSeconds: 90", "timeoutSeconds: 2");
    await assert.rejects(apply(rehearsal, [steps.cutOverStep]), /gave up waiting .* after 2 s: .*gardener-scheduler/);
    assert.deepEqual(
      stopped().filter((event) => event !== "stop gardener-scheduler"),
      [],
    );
    edit(rehearsal, "timeoutSeconds: 2", "timeoutSeconds: 90");
    await client.mergePatch(kinds.pod, metadata, { metadata: { finalizers: null } });
  });

  it("sees the Garden through a restored webhook that cannot be reached, and leaves that as it was", async () => {
    const kind = kindOf(secretsWebhook);
    const { webhooks } = await rehearsal.legacySide.server.client.create(kind, secretsWebhook);
    await apply(rehearsal, [steps.cutOverStep, steps.restoreStep, steps.verificationStep]);
    assert.deepEqual((await rehearsal.newSide.server.client.get(kind, secretsWebhook.metadata)).webhooks, webhooks);
  });

  it("plans a rollback without an approval until the new garden is written", async () => {
    edit(rehearsal, "rollback: false", "rollback: true");
    const untouched = await runReadOnly("plan");
    await rehearsal.newSide.server.client.create(shootKind, { metadata: { namespace: "garden-dev", name: "new" } });
    const written = await runReadOnly("plan");
    edit(rehearsal, "rollback: true", "rollback: false");
    assert.match(untouched.stdout, /up will stop the new side/);
    assert.doesNotMatch(untouched.stdout, /rollback:garden@/);
    assert.match(written.stdout, /shoots\.core\.gardener\.cloud were written since the verification/);
  });

  it("retires exactly what the plan listed, and nothing that the operator adopted", async () => {
    const { client } = rehearsal.legacy;
    await apply(rehearsal, [steps.switchStep]);
    const everything = async () => {
      const lists = retirableKinds.map((kind) => listAll(client, kind, { namespace: "garden", ifServed: true }));
      return (await Promise.all(lists)).flat().map(({ kind, metadata }) => `${kind} ${metadata.name} ${metadata.uid}`);
    };
    const [before, shoots] = [await everything(), await shootsOf(rehearsal.newSide)];
    const { stdout } = await runReadOnly("plan");
    const listed = [...stdout.split("the retirement deletes:")[1].matchAll(/^ {4}(\w+): (.*)$/gm)].flatMap(
      ([, kind, names]) => names.split(", ").map((name) => `${kind} ${name}`),
    );

    await apply(rehearsal, [steps.retirementStep]);
    const after = await everything();
    const gone = before.filter((each) => !after.includes(each)).map((each) => each.replace(/ \S+$/, ""));
    assert.deepEqual(gone.sort(), listed.sort());
    for (const name of ["Deployment garden-kube-apiserver", "StatefulSet etcd-main"]) assert.ok(gone.includes(name));
    for (const name of [...gardenerDeployments, "gardenlet"]) {
      assert.ok(!gone.includes(`Deployment ${name}`) && !gone.includes(`Service ${name}`), name);
      assert.equal((await client.get(kinds.deployment, inGarden(name))).spec.replicas, 1);
    }
    assert.deepEqual(await shootsOf(rehearsal.newSide), shoots);
    assert.equal(rehearsal.overlapped, false);
  });
});
