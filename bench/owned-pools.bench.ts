import { writeFileSync } from "node:fs";
import path from "node:path";
import { dump } from "js-yaml";
import { kinds } from "../cluster/kinds";
import { listAll } from "../cluster/object-source";
import { ownerLabels } from "../features/nodes/plan/marks";
import { POOL_HASHES_SECRET } from "../gardener/pool-hashes";
import { valueAt } from "../input/document";
import type { KubeObject } from "../objects/kube-object";
import { readManifests } from "../sandbox/cluster/crds";
import { ScratchLandscape } from "../sandbox/example-kit";
import { Workspace } from "../sandbox/pulumi/workspace";
import { devKubeconfig } from "../sandbox/seed/dev-seed";
import { type Seed, startSeed } from "../sandbox/seed/seed";
import { furnishShoot } from "../sandbox/seed/shoot-namespace";
import { type Benchmark, median } from "./benchmark";

const [shootCount, poolsEach, rounds] = [50, 4, 3];
// Only for the set-up's `up`, which would otherwise spend minutes rewriting state.
const env = { PULUMI_SKIP_CHECKPOINTS: "true" };

/** `pulumi preview` of 200 owned pools without a change, beside a program that only declares the same objects. */
export const benchmark: Benchmark = async (results) => {
  const seed = await startSeed({ controllers: [], audit: true });
  try {
    const landscape = new ScratchLandscape("dev");
    await addShoots(landscape, seed);
    const ours = await Workspace.create({ landscape: landscape.path(), env });
    await ours.up();
    const objects = await copiesForBareProgram(seed);
    writeFileSync(landscape.path("objects.json"), JSON.stringify(objects));
    const config = { kubeconfig: seed.kubeconfig, objects: landscape.path("objects.json") };
    const bare = await Workspace.create({
      program: path.join(__dirname, "bare-program.ts"),
      config,
      env,
      kubernetesProvider: true,
    });
    await bare.up();

    await seed.audit.clear();
    await previewSeconds(ours);
    const requests = await seed.audit.requests();
    results.figure("requests of one preview", String(requests.length));

    const times: [number[], number[]] = [[], []];
    for (let round = 0; round < rounds; round++) {
      times[0].push(await previewSeconds(ours));
      times[1].push(await previewSeconds(bare));
    }
    const [ourTime, bareTime] = [median(times[0]), median(times[1])];
    results.figure(`preview of ${shootCount * poolsEach} owned pools`, `${ourTime.toFixed(1)} s`);
    results.figure(`preview of the same ${objects.length} objects, ready-made`, `${bareTime.toFixed(1)} s`);
    results.goal("owned pools / bare program", ourTime / bareTime, 0.5);
    results.goal("requests for a single shoot", requests.filter(({ uri }) => uri.includes("shoot--")).length, 0);
  } finally {
    await seed.stop();
  }
};

async function previewSeconds(workspace: Workspace): Promise<number> {
  const start = performance.now();
  await workspace.must("preview", "--expect-no-changes");
  return (performance.now() - start) / 1000;
}

/** Copies of the dev shoot, in its place. */
async function addShoots(landscape: ScratchLandscape, seed: Seed): Promise<void> {
  const [[template], [cloudProfile]] = [
    readManifests(landscape.path("shoots/shop.yaml")),
    readManifests(landscape.path("cloudprofile.yaml")),
  ];
  const shoots = Array.from({ length: shootCount }, (_, index) => {
    const shoot = structuredClone(template);
    const pools = valueAt(shoot, ["spec", "provider", "workers"]);
    if (!shoot || !Array.isArray(pools)) throw new Error("the dev shoot has no pools");
    shoot.metadata.name = `shop${index}`;
    while (pools.length < poolsEach) pools.push({ ...pools[0], name: `pool${pools.length}` });
    return shoot;
  });
  for (const shoot of shoots) await furnishShoot(seed.client, { shoot, cloudProfile });
  writeFileSync(landscape.path("shoots/shop.yaml"), shoots.map((shoot) => dump(shoot, { noRefs: true })).join("---\n"));
  landscape.connect(devKubeconfig, seed);
}

/** Everything that the stack wrote, in namespaces of its own, where no extension acts on it. */
async function copiesForBareProgram({ client }: Seed): Promise<KubeObject[]> {
  const ours = [kinds.operatingSystemConfig, kinds.managedResource, kinds.secret].map((kind) =>
    listAll(client, kind, { labels: ownerLabels }),
  );
  const live = await Promise.all([...ours, listAll(client, kinds.secret, { name: POOL_HASHES_SECRET })]);
  const copies = live.flat().map(({ status: _, metadata: { name, namespace, labels }, ...object }) => ({
    ...object,
    metadata: { name, namespace: `bare-${namespace}`, labels: { ...labels, "shootwright/owner": "bare" } },
  }));
  for (const name of new Set(copies.map(({ metadata }) => metadata.namespace)))
    await client.create(kinds.namespace, { metadata: { name } });
  return copies;
}
