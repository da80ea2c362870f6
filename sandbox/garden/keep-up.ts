import { writeFileSync } from "node:fs";
import path from "node:path";
import { ApiError } from "../../cluster/api-error";
import { printable } from "../../findings/plain-text";
import { type KubeObject, objectLabel } from "../../objects/kube-object";
import { note, step } from "../example-kit";
import { temporaryFolder } from "../folders";
import { shellWord } from "../pulumi/environment";
import type { StandInGardenlet } from "../stand-ins/gardenlet/gardenlet";
import { clusterTools, fetchTools, findTool } from "../tools/find-tool";
import { findGardenerProgram, pinnedGardener } from "../tools/gardener-programs";
import { type Garden, startGarden } from "./garden";
import { readGardenManifests } from "./manifests";

/** Long enough to watch a roll with kubectl. */
const bootMs = 3000;

/** Starts a garden with the Shoots of these files, folders and globs, and says how to reach it. */
export async function keepGardenUp(patterns: readonly string[]): Promise<void> {
  const { objects, seedNames } = readGardenManifests(patterns);
  await step("Get the tools", async () => {
    await fetchTools(["kubectl", ...clusterTools], note);
    await findGardenerProgram("gardener-apiserver", note);
  });
  const title = `Start a garden: etcd, kube-apiserver, and Gardener ${pinnedGardener}'s API server and controllers`;
  // Which tolerations a garden allows is its operator's choice, and no manifest tells.
  const gardener = { flags: ["--disable-admission-plugins=ShootTolerationRestriction"] };
  const garden = await step(title, () => startGarden({ controllerManager: true, gardener }));
  const seeds = new Map<string, StandInGardenlet>();
  await step(`Start a stand-in gardenlet for each seed: ${seedNames.join(", ")}`, async () => {
    for (const name of seedNames) seeds.set(name, await garden.addSeed(name, { bootMs }));
  });
  await step("Apply the manifests, and wait for their Machines", async () => {
    for (const object of objects) note(`${objectLabel(object)}: ${await outcomeOfApplying(garden, object)}`);
    for (const seed of seeds.values()) await seed.settled();
    const failed = [...seeds.values()].flatMap(({ events }) => events).filter(({ state }) => state === "Failed");
    for (const { shoot } of failed) note(`Shoot ${shoot}: failed, and its status says why`);
  });

  const [firstSeed] = seeds.values();
  const variables = {
    KUBECONFIG: garden.kubeconfigs.admin,
    MEMBER_KUBECONFIG: garden.kubeconfigs.member,
    VIEWER_KUBECONFIG: garden.kubeconfigs.viewer,
    SEED_KUBECONFIG: firstSeed?.cluster.kubeconfig ?? "",
  };
  const script = [
    ...Object.entries(variables).map(([name, value]) => `export ${name}=${shellWord(value)}`),
    `export PATH=${shellWord(path.dirname(await findTool("kubectl")))}:"$PATH"\n`,
  ].join("\n");
  const file = path.join(temporaryFolder("garden"), "env.sh");
  writeFileSync(file, script);
  console.log(`\nThe garden is up. In another shell, run\n\n    . ${file}\n\nwhich does this:\n`);
  note(script);
  for (const [name, { cluster }] of seeds) console.log(`The kubeconfig of seed ${name} is ${cluster.kubeconfig}`);
  console.log("Then try `kubectl get shoots -A`, edit a Shoot, and watch its roll with");
  console.log('`kubectl --kubeconfig "$SEED_KUBECONFIG" get machines -A -w`. Ctrl-C here ends the garden.');
}

/** One refusal is no reason to do without the other Shoots. */
async function outcomeOfApplying(garden: Garden, object: KubeObject): Promise<string> {
  try {
    await garden.apply([object]);
    return "applied";
  } catch (error) {
    if (error instanceof ApiError) return printable(`refused: ${error.message}`);
    throw error;
  }
}
