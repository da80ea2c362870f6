import { readdirSync } from "node:fs";
import { availableParallelism, cpus, loadavg } from "node:os";
import path from "node:path";
import { ensureBuild } from "../sandbox/ensure-build";
import type { Benchmark } from "./benchmark";

const suffix = ".bench.ts";

/** `npm run bench` runs every `bench/NAME.bench.ts`; `npm run bench -- NAME...` runs those. */
async function run(wanted: readonly string[]): Promise<number> {
  const names = readdirSync(__dirname)
    .filter((file) => file.endsWith(suffix))
    .map((file) => file.slice(0, -suffix.length));
  const unknown = wanted.filter((name) => !names.includes(name));
  if (unknown.length > 0) {
    console.error(`There is no benchmark ${unknown.join(", ")}. Choose from: ${names.join(", ")}.`);
    return 1;
  }
  await ensureBuild();
  const machine = `${availableParallelism()} x ${cpus()[0]?.model}`;
  console.log(`Node.js ${process.version} on ${machine}, load ${loadavg()[0]?.toFixed(1)} at the start`);
  let missed = 0;
  for (const name of wanted.length > 0 ? wanted : names) {
    console.log(`\n${name}`);
    const { benchmark }: { benchmark: Benchmark } = require(path.join(__dirname, name + suffix));
    await benchmark({
      figure: (what, value) => console.log(`  ${what}: ${value}`),
      goal(what, value, atMost) {
        if (!(value <= atMost)) missed++;
        console.log(`  ${what}: ${value.toFixed(2)} (at most ${atMost}: ${value <= atMost ? "met" : "MISSED"})`);
      },
    });
  }
  return missed > 0 ? 1 : 0;
}

run(process.argv.slice(2)).then(
  (status) => {
    process.exitCode = status;
  },
  (error) => {
    console.error(error);
    process.exitCode = 1;
  },
);
