import { note, ScratchLandscape, showPulumi, showShootwright, step } from "../example-kit";
import { foldDiff } from "../pulumi/fold-diff";
import { Workspace } from "../pulumi/workspace";
import { devKubeconfig, startDevSeed } from "../seed/dev-seed";
import { clusterTools, fetchTools, MissingToolError, type Tool } from "../tools/find-tool";

/** The main job: apply a landscape, edit one pool, and see from the preview that its nodes would be replaced. */
export async function play(): Promise<void> {
  const landscape = new ScratchLandscape("dev");
  const [noPulumi, noCluster] = await step("Get the tools", async () => [
    await whyMissing(["pulumi"]),
    await whyMissing(clusterTools),
  ]);
  if (noPulumi) await planOnSnapshot(landscape);
  else if (noCluster) await previewOnSnapshot(landscape);
  else await previewOnSeed(landscape);
  const missing = [noPulumi, noCluster].filter(Boolean);
  if (missing.length > 0) console.log(`\nThis ran without a cluster. For the whole example:\n${missing.join("\n")}`);
}

async function whyMissing(tools: readonly Tool[]): Promise<string | undefined> {
  try {
    await fetchTools(tools, note);
    return undefined;
  } catch (error) {
    if (!(error instanceof MissingToolError)) throw error;
    note(`going on without ${tools.join(", ")}`);
    return error.message;
  }
}

async function previewOnSeed(landscape: ScratchLandscape): Promise<void> {
  const [seed, workspace] = await step("Start a seed: etcd, kube-apiserver and a stand-in OS extension", () =>
    Promise.all([startDevSeed(), Workspace.create({ landscape: landscape.path() })]),
  );
  landscape.connect(devKubeconfig, seed);
  await step("Apply the dev landscape", () =>
    showPulumi(workspace, ["up", "--yes", "--skip-preview", "--suppress-progress"]),
  );
  await reserveMoreMemory(landscape);
  await step("Preview the edit", () => showPulumi(workspace, ["preview", "--diff"], { shorten: foldDiff }));
  await seed.stop();
}

async function previewOnSnapshot(landscape: ScratchLandscape): Promise<void> {
  await reserveMoreMemory(landscape);
  await step("Preview the edit against the bundled snapshot of the seed", async () => {
    note("This stack has never been applied, so Pulumi lists every resource as new. The forecast shows the edit.");
    await showPulumi(await Workspace.create({ landscape: landscape.path("offline.yaml") }), ["preview"]);
  });
}

async function planOnSnapshot(landscape: ScratchLandscape): Promise<void> {
  await reserveMoreMemory(landscape);
  await step("Plan the edit against the bundled snapshot of the seed, without Pulumi", () =>
    showShootwright(["plan", "--landscape", "offline.yaml"], landscape.folder),
  );
}

function reserveMoreMemory(landscape: ScratchLandscape): Promise<void> {
  const [before, after] = ["memory: 1Gi", "memory: 2Gi"];
  return step("In a scratch copy of shoots/shop.yaml, raise kubeReserved of the pool web", () => {
    landscape.edit("shoots/shop.yaml", before, after);
    note(`- ${before}\n+ ${after}`);
  });
}
