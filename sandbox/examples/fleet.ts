import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { objectPath } from "../../objects/kube-object";
import { readManifests } from "../cluster/crds";
import { ensureBuild } from "../ensure-build";
import { note, ScratchLandscape, showPulumi, step } from "../example-kit";
import { checkout } from "../folders";
import { type Garden, startGarden } from "../garden/garden";
import { gardenKinds } from "../garden/kinds";
import { peakOf, type RecordedRoll, RollRecord } from "../garden/roll-record";
import { startProcess } from "../processes";
import { Workspace } from "../pulumi/workspace";
import { clusterTools, fetchTools } from "../tools/find-tool";
import { findGardenerProgram } from "../tools/gardener-programs";

const files = ["dev", "staging", "prod"].map((project) => `shoots/${project}.yaml`);
const canary = { namespace: "garden-dev", name: "shop" };
const bootMs = 200;

/** An image bump for a dozen shoots is refused, approved, halted by a failing canary, and resumed. */
export async function play(): Promise<void> {
  const landscape = new ScratchLandscape("fleet");
  await step("Get the tools", async () => {
    await Promise.all([fetchTools(["pulumi", ...clusterTools], note), ensureBuild()]);
    await findGardenerProgram("gardener-apiserver", note);
  });
  const [garden, workspace] = await step("Start a garden: etcd, kube-apiserver and the real gardener-apiserver", () =>
    Promise.all([startGarden(), Workspace.create({ landscape: landscape.path() })]),
  );
  const seeds = await step(
    "Start two seeds with stand-in gardenlets, and create a dozen shoots without the stack",
    async () => {
      const started = await Promise.all(["eu-1", "eu-2"].map((name) => garden.addSeed(name, { bootMs })));
      await garden.apply(
        ["cloudprofile.yaml", ...files].flatMap((file) => readManifests(landscape.path(file))),
        "kubectl",
      );
      for (const [index, seed] of started.entries()) landscape.connect(`eu-${index + 1}.kubeconfig`, seed.cluster);
      await Promise.all(started.map((seed) => seed.settled()));
      return started;
    },
  );
  landscape.connect("garden.kubeconfig", garden);
  const record = new RollRecord(garden);
  const upArguments = ["up", "--yes", "--skip-preview"];
  const failingUp = async (why: RegExp): Promise<void> => {
    const { status, output } = await showPulumi(workspace, upArguments, { mayFail: true });
    assert.ok(status !== 0 && why.test(output), `pulumi up was to fail with ${why}`);
  };

  await step("Adopt the shoots, which rolls none", () => showPulumi(workspace, upArguments));
  await step("Bump the image of all twelve: the gate refuses", async () => {
    for (const file of files.map((name) => landscape.path(name))) {
      writeFileSync(file, readFileSync(file, "utf8").replaceAll("1877.8.0", "1877.9.0"));
    }
    await failingUp(/Nothing was written/);
    assert.deepEqual(await record.rolls(), []);
  });
  await step("Approve it", () => showCli(landscape, "approve"));
  await step("Roll it out. The second canary fails, and halts the rest", async () => {
    for (const seed of seeds) seed.fail(objectPath(canary), { description: "the quota of m6i.large is used up" });
    await failingUp(/the quota of m6i.large is used up/);
    assert.equal((await record.rolls()).length, 2);
  });
  await step("Ask how far it is, without Pulumi", () => showCli(landscape, "status", 1));
  await step("Mend the cause, have gardenlet retry, and resume", async () => {
    for (const seed of seeds) await seed.recover(objectPath(canary));
    await retry(garden);
    await showPulumi(workspace, upArguments);
  });
  await step("Check the garden's own record", async () => checkRecord(await record.rolls()));
  await step("Preview again", () => showPulumi(workspace, ["preview", "--expect-no-changes", "--suppress-progress"]));
  await garden.stop();
}

async function retry({ client }: Garden): Promise<void> {
  note(`$ kubectl annotate shoot ${canary.name} -n ${canary.namespace} gardener.cloud/operation=retry`);
  await client.mergePatch(gardenKinds.shoot, canary, {
    metadata: { annotations: { "gardener.cloud/operation": "retry" } },
  });
}

async function showCli(landscape: ScratchLandscape, command: string, expected = 0): Promise<void> {
  const args = [command, "--landscape", "landscape.yaml"];
  note(`$ shootwright ${args.join(" ")}`);
  const program = path.join(checkout, "bin", "shootwright.js");
  const { status, output } = await startProcess(process.execPath, [program, ...args], { cwd: landscape.folder }).done;
  process.stdout.write(output);
  assert.equal(status, expected, `shootwright ${command} ended with status ${status}`);
}

function checkRecord(rolls: readonly RecordedRoll[]): void {
  const waves = ["dev", "staging", "prod"].map((project) =>
    rolls.filter(({ shoot }) => shoot.startsWith(`garden-${project}/`)),
  );
  for (const [index, wave] of waves.entries()) {
    const { shoots, nodes } = peakOf(wave);
    note(`${wave.map(({ shoot }) => shoot).join(", ")}\n  at most ${shoots} at once, with ${nodes} nodes`);
    const earlier = waves.slice(0, index).flat();
    assert.ok(wave.every(({ from }) => earlier.every(({ to }) => to < from)));
  }
  const { shoots, nodes } = peakOf(waves.at(-1) ?? []);
  assert.ok(rolls.length === 12 && shoots <= 3 && nodes <= 8);
  note("Each shoot rolled once, after the wave before it and within the bounds.");
}
