import { appendFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { dump } from "js-yaml";
import { temporaryFolder } from "../sandbox/folders";
import type { Benchmark } from "./benchmark";
import { liveObjects, poolsPerShoot, runningVersion, shootManifest } from "./fleet";
import { describeMeasurement, type Measurement, measureCli, repeat } from "./measure";
import { expectRolls, upgradeFlags } from "./upgrade";

/** A List as kubectl prints it. */
const layouts = {
  json: {
    head: '{\n    "apiVersion": "v1",\n    "items": [\n',
    item: (object: object) => JSON.stringify(object, undefined, 4).replace(/^/gm, " ".repeat(8)),
    separator: ",\n",
    tail: '\n    ],\n    "kind": "List"\n}\n',
  },
  yaml: {
    head: "apiVersion: v1\nitems:\n",
    item: (object: object) => dump([object], { noRefs: true, noArrayIndent: true, lineWidth: -1 }),
    separator: "",
    tail: "kind: List\n",
  },
};
type Format = keyof typeof layouts;

function writeSeed(folder: string, format: Format, shoots: number): string {
  const file = path.join(folder, `seed-${shoots}.${format}`);
  const { head, item, separator, tail } = layouts[format];
  writeFileSync(file, head);
  for (let index = 0; index < shoots; index++) {
    appendFileSync(file, (index > 0 ? separator : "") + liveObjects(index).map(item).join(separator));
  }
  appendFileSync(file, tail);
  return file;
}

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
    goal("ten times the pools, times the time", large.seconds / small.seconds, 10);
    goal("ten times the pools, times the memory", large.megabytes / small.megabytes, 10);
  }
};
