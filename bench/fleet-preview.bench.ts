import { writeFileSync } from "node:fs";
import path from "node:path";
import { dump } from "js-yaml";
import { applyObject } from "../cluster/field-ownership";
import { kinds } from "../cluster/kinds";
import { applyBody } from "../features/fleet/plan/apply-body";
import { eachOf } from "../features/fleet/write/stored-object";
import { type KubeObject, kubeObjectSchema } from "../objects/kube-object";
import { readManifests } from "../sandbox/cluster/crds";
import { ScratchLandscape } from "../sandbox/example-kit";
import { patiently } from "../sandbox/garden/furnisher";
import { type Garden, startGarden } from "../sandbox/garden/garden";
import { Workspace } from "../sandbox/pulumi/workspace";
import { pinnedGardener } from "../sandbox/tools/gardener-programs";
import { type Benchmark, median } from "./benchmark";

const [few, many, rounds, projects] = [500, 2500, 3, 10];
// Only for the yardstick's `up`, which would otherwise spend minutes rewriting state.
const env = { PULUMI_SKIP_CHECKPOINTS: "true" };

const landscapeFile = {
  apiVersion: "shootwright/v1",
  kind: "Landscape",
  clusters: { garden: { kubeconfig: "garden.kubeconfig" } },
  fleet: { cluster: "garden", manifests: ["fleet.yaml"], waves: [{ name: "all", maxShoots: 5 }] },
};

/** `pulumi preview` of an unchanged fleet on the real gardener-apiserver, beside a program that declares each Shoot. */
export const benchmark: Benchmark = async ({ figure, goal }) => {
  const garden = await startGarden({ audit: true });
  try {
    const landscape = new ScratchLandscape("dev");
    landscape.connect("garden.kubeconfig", garden);
    writeFileSync(landscape.path(), dump(landscapeFile));
    await garden.apply(readManifests(landscape.path("cloudprofile.yaml")));
    const [template] = readManifests(landscape.path("shoots/shop.yaml"));
    const shoots = Array.from({ length: many }, (_, index) =>
      kubeObjectSchema.parse({
        ...template,
        metadata: { name: `s${index}`, namespace: `garden-p${index % projects}` },
      }),
    );
    const ours = await Workspace.create({ landscape: landscape.path() });
    const growFleet = async (from: number, to: number): Promise<void> => {
      await createApplied(garden, shoots.slice(from, to));
      const texts = shoots.slice(0, to).map((shoot) => dump(shoot, { noRefs: true }));
      writeFileSync(landscape.path("fleet.yaml"), texts.join("---\n"));
    };

    await growFleet(0, few);
    await ours.up();
    writeFileSync(landscape.path("objects.json"), JSON.stringify(shoots.slice(0, few)));
    const config = { kubeconfig: garden.kubeconfig, objects: landscape.path("objects.json") };
    const program = path.join(__dirname, "bare-program.ts");
    const bare = await Workspace.create({ program, config, env, kubernetesProvider: true });
    await bare.up();
    const [fewTime, bareTime] = [await previewSeconds(ours, rounds), await previewSeconds(bare, 1)];
    figure(`preview of ${few} unchanged Shoots`, `${fewTime.toFixed(1)} s`);
    figure("the same with @pulumi/kubernetes", `${bareTime.toFixed(1)} s, ${kilobytes(bare)} kB of state`);
    goal("fleet / bare program", fewTime / bareTime, 0.5);

    await growFleet(few, many);
    await garden.audit.clear();
    const manyTime = await previewSeconds(ours, rounds);
    const requests = await garden.audit.requests();
    figure(`preview of ${many} unchanged Shoots`, `${manyTime.toFixed(1)} s, ${requests.length / rounds} requests`);
    goal("five times the Shoots, times the time", manyTime / fewTime, many / few);
    goal("requests for a single object", requests.filter(({ name }) => name !== undefined).length, 0);
    await ours.up();
    goal("state, kB", kilobytes(ours), 10);
  } finally {
    await garden.stop();
  }
};

/** As the stack would have left them, and reconciled. That takes half the requests of an `up`, and no gardenlet. */
async function createApplied(garden: Garden, shoots: readonly KubeObject[]): Promise<void> {
  await garden.prepare(shoots.slice(0, projects));
  const now = new Date().toISOString();
  const status = {
    observedGeneration: 1,
    gardener: { id: "bench", name: "bench", version: `v${pinnedGardener}` },
    lastOperation: { type: "Reconcile", state: "Succeeded", progress: 100, description: "done", lastUpdateTime: now },
  };
  await eachOf(shoots, async (shoot) => {
    await patiently(() => applyObject(garden.client, kinds.shoot, applyBody(shoot, undefined, "shootwright/dev").body));
    await garden.client.mergePatch(kinds.shoot, shoot.metadata, { status }, "status");
  });
}

async function previewSeconds(workspace: Workspace, runs: number): Promise<number> {
  const times: number[] = [];
  while (times.length < runs) {
    const start = performance.now();
    await workspace.must("preview", "--expect-no-changes");
    times.push((performance.now() - start) / 1000);
  }
  return median(times);
}

function kilobytes(workspace: Workspace): number {
  return Math.round(workspace.readState().length / 1000);
}
