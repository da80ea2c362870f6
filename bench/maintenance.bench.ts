import { readFileSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import { temporaryFolder } from "../sandbox/folders";
import type { Benchmark } from "./benchmark";
import { liveObjects, runningVersion } from "./fleet";
import { describeMeasurement, type Measurement, measureCli, summarise } from "./measure";
import { writeSeed } from "./seed-file";

const shoots = 2500;
const from = Date.parse("2027-01-01T00:00:00Z");
const day = (days: number): string => new Date(from + days * 86_400_000).toISOString();

const versions = z.array(z.looseObject({ version: z.string() }));
const profileSchema = z.looseObject({
  spec: z.looseObject({
    kubernetes: z.looseObject({ versions }),
    machineImages: z.array(z.looseObject({ versions })),
  }),
});
const clusterSpecSchema = z.looseObject({
  cloudProfile: profileSchema,
  shoot: z.looseObject({ spec: z.looseObject({}) }),
});
const outputSchema = z.object({ windows: z.array(z.object({ state: z.literal("Succeeded") })) });

/** Every image but the newest expires, four days after the one before, and the running Kubernetes version on day 85. */
function withExpiries(index: number): object[] {
  const [cluster, ...others] = liveObjects(index);
  const spec = clusterSpecSchema.parse(cluster.spec);
  const { kubernetes, machineImages } = spec.cloudProfile.spec;
  for (const [at, image] of machineImages[0]?.versions.slice(0, -1).entries() ?? []) {
    image.expirationDate = day(4 * at + 2);
  }
  for (const each of kubernetes.versions.filter(({ version }) => version === "1.33.3")) each.expirationDate = day(85);
  const hour = (at: number): string => `${String(at % 24).padStart(2, "0")}0000+0000`;
  spec.shoot.spec.maintenance = {
    autoUpdate: { kubernetesVersion: false, machineImageVersion: false },
    timeWindow: { begin: hour(index), end: hour(index + 1) },
  };
  return [{ ...cluster, spec }, ...others];
}

export const benchmark: Benchmark = async ({ figure, goal }) => {
  const folder = temporaryFolder("bench");
  const [seed, output] = [writeSeed(folder, "json", shoots, withExpiries), path.join(folder, "output.json")];

  const source = ["--live", seed, "--gardener-version", runningVersion, "--output", "json"];
  const [plain, played]: [Measurement[], Measurement[]] = [[], []];
  while (played.length < 3) {
    plain.push(await measureCli(["forecast", ...source], output));
    played.push(await measureCli(["maintenance", ...source, "--from", day(0), "--until", day(90)], output));
  }
  // One shoot in twenty runs the newest image. All others roll twice.
  const { windows } = outputSchema.parse(JSON.parse(readFileSync(output, "utf8")));
  if (windows.length !== shoots * 2 - shoots / 20)
    throw new Error(`${windows.length} windows are not the expected number`);

  figure(`the forecast of ${shoots} shoots (median of 3)`, describeMeasurement(summarise(plain)));
  figure(
    `90 days of their maintenance, with ${windows.length} rolling windows`,
    describeMeasurement(summarise(played)),
  );
  goal("maintenance, times the forecast", summarise(played).seconds / summarise(plain).seconds, 1.5);
};
