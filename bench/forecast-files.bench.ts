import { statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { dump } from "js-yaml";
import { temporaryFolder } from "../sandbox/folders";
import type { Benchmark } from "./benchmark";
import { poolsPerShoot, runningVersion, shootManifest } from "./fleet";
import { describeMeasurement, type Measurement, measureCli, repeat } from "./measure";
import { type Format, writeSeed } from "./seed-file";
import { expectRolls, upgradeFlags } from "./upgrade";

export const benchmark: Benchmark = async ({ figure, goal }) => {
  const folder = temporaryFolder("bench");
  const output = path.join(folder, "output.json");

  const manifest = path.join(folder, "shoot.yaml");
  writeFileSync(manifest, dump(shootManifest(0, "100m")));
  const oneShoot = [manifest, "--live", writeSeed(folder, "yaml", 1), "--gardener-version", runningVersion];
  const { seconds } = await repeat(9, () => measureCli(["forecast", ...oneShoot], output));
  goal("one edited shoot from files, seconds (median of 9)", seconds, 0.5);

  const upgrade = async (format: Format, shoots: number): Promise<Measurement> => {
    const file = writeSeed(folder, format, shoots);
    const result = await repeat(3, () => measureCli(["forecast", "--live", file, ...upgradeFlags], output));
    expectRolls(output, shoots * poolsPerShoot);
    const input = `${(statSync(file).size / 1e6).toFixed(0)} MB of ${format.toUpperCase()}`;
    figure(`${shoots * poolsPerShoot} pools from ${input} (median of 3)`, describeMeasurement(result));
    return result;
  };
  for (const format of ["json", "yaml"] as const) {
    const [small, large] = [await upgrade(format, 250), await upgrade(format, 2500)];
    if (format === "json") goal("10000 pools, MB", large.megabytes, 300);
    goal("ten times the pools, times the time", large.seconds / small.seconds, 10);
    goal("ten times the pools, times the memory", large.megabytes / small.megabytes, 10);
  }
};
