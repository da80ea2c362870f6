import { readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import { kinds } from "../cluster/kinds";
import { kubeObjectSchema } from "../objects/kube-object";
import { temporaryFolder } from "../sandbox/folders";
import { type Garden, startGarden } from "../sandbox/garden/garden";
import { findTool } from "../sandbox/tools/find-tool";
import type { Benchmark } from "./benchmark";
import { cloudProfile, conditions, poolsPerShoot, shootManifest } from "./fleet";
import { describeMeasurement, type Measurement, measure, measureCli, summarise } from "./measure";

const shoots = 2500;
const rounds = 3;

function manifestOf(index: number): object {
  const { spec, ...rest } = shootManifest(index);
  const maintenance = { timeWindow: { begin: "220000+0000", end: "230000+0000" } };
  return { ...rest, spec: { ...spec, seedName: undefined, credentialsBindingName: "aws", maintenance } };
}

/** Through admission, so that each Shoot has all its defaults and `managedFields`. No gardenlet runs. */
async function addShoots(garden: Garden): Promise<void> {
  const { spec } = cloudProfile;
  const versions = spec.kubernetes.versions
    .filter(({ version }) => /^1\.3[34]\./.test(version))
    .map(({ version }) => ({ version }));
  const machineImages = spec.machineImages.map((image) => ({
    ...image,
    versions: image.versions.map((it) => ({ ...it, classification: undefined })),
  }));
  await garden.apply([
    { ...cloudProfile, metadata: { name: "aws" }, spec: { ...spec, kubernetes: { versions }, machineImages } },
  ]);
  const lastOperation = {
    type: "Reconcile",
    state: "Succeeded",
    progress: 100,
    description: "Done.",
    lastUpdateTime: "2026-01-16T07:40:05Z",
  };
  const status = {
    gardener: { id: "a", name: "gardenlet", version: "v1.150.0" },
    observedGeneration: 1,
    conditions,
    lastOperation,
  };
  let next = 0;
  const work = async (): Promise<void> => {
    for (let index = next++; index < shoots; index = next++) {
      const manifest = kubeObjectSchema.parse(manifestOf(index));
      await garden.apply([manifest]);
      await garden.client.mergePatch(kinds.shoot, manifest.metadata, { status }, "status");
    }
  };
  await Promise.all(Array.from({ length: 8 }, work));
}

/** A time means nothing unless the answer was right. */
function expectAll(outputFile: string, verdict: string): void {
  const schema = z.object({ pools: z.array(z.object({ verdict: z.literal(verdict) })).length(shoots * poolsPerShoot) });
  schema.parse(JSON.parse(readFileSync(outputFile, "utf8")));
}

export const benchmark: Benchmark = async ({ figure, goal }) => {
  const garden = await startGarden();
  try {
    await addShoots(garden);
    const folder = temporaryFolder("bench");
    const [manifests, output] = [path.join(folder, "shoots.json"), path.join(folder, "output.json")];
    writeFileSync(manifests, JSON.stringify(Array.from({ length: shoots }, (_, index) => manifestOf(index))));
    const forecast = ["forecast", "--garden-kubeconfig", garden.kubeconfig, "--output", "json"];
    const get = ["--kubeconfig", garden.kubeconfig, "--cache-dir", folder, "get", "shoots", "-A", "-o", "json"];
    const [upgrades, unchanged, kubectl]: [Measurement[], Measurement[], Measurement[]] = [[], [], []];
    // The programs take turns, so that a change in the machine's load falls on all.
    for (let round = 0; round < rounds; round++) {
      upgrades.push(await measureCli([...forecast, "--gardener-version", "1.151.0"], output));
      expectAll(output, "live");
      unchanged.push(await measureCli([...forecast, manifests], output));
      expectAll(output, "none");
      kubectl.push(await measure(await findTool("kubectl"), get, output));
    }
    const [ours, theirs] = [summarise(upgrades), summarise(kubectl)];
    figure(`upgrade of ${shoots * poolsPerShoot} pools (median of ${rounds})`, describeMeasurement(ours));
    figure(`the same pools with ${shoots} unchanged manifests`, describeMeasurement(summarise(unchanged)));
    figure(
      `kubectl get shoots -A -o json, ${(statSync(output).size / 1e6).toFixed(0)} MB`,
      describeMeasurement(theirs),
    );
    goal("10000 pools, times kubectl's time", ours.seconds / theirs.seconds, 0.5);
    goal("10000 pools, MB", ours.megabytes, 300);
  } finally {
    await garden.stop();
  }
};
