import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import path from "node:path";
import { checkout } from "../sandbox/folders";
import { median } from "./benchmark";

export interface Measurement {
  readonly seconds: number;
  /** Peak resident memory; 0 for a program other than ours. */
  readonly megabytes: number;
}

/** One whole process, from its start to its end, with standard output going to a file. */
export async function measure(command: string, args: readonly string[], outputFile: string): Promise<Measurement> {
  const output = openSync(outputFile, "w");
  const start = performance.now();
  const child = spawn(command, args, { stdio: ["ignore", output, "inherit", "pipe"] });
  let kilobytes = "";
  child.stdio[3]?.on("data", (chunk) => {
    kilobytes += chunk;
  });
  const [status] = await once(child, "close");
  closeSync(output);
  if (status !== 0) throw new Error(`${command} ${args.join(" ")} ended with status ${status}`);
  return { seconds: (performance.now() - start) / 1000, megabytes: (Number(kilobytes) * 1024) / 1e6 };
}

/** The compiled CLI, as users run it. */
export function measureCli(args: readonly string[], outputFile: string): Promise<Measurement> {
  const program = ["--require", path.join(__dirname, "peak-memory.js"), path.join(checkout, "bin", "shootwright.js")];
  return measure(process.execPath, [...program, ...args], outputFile);
}

/** The median time and the highest memory. */
export function summarise(runs: readonly Measurement[]): Measurement {
  return {
    seconds: median(runs.map(({ seconds }) => seconds)),
    megabytes: Math.max(...runs.map(({ megabytes }) => megabytes)),
  };
}

export async function repeat(times: number, run: () => Promise<Measurement>): Promise<Measurement> {
  const runs: Measurement[] = [];
  while (runs.length < times) runs.push(await run());
  return summarise(runs);
}

export function describeMeasurement({ seconds, megabytes }: Measurement): string {
  return `${seconds.toFixed(2)} s${megabytes > 0 ? `, ${megabytes.toFixed(0)} MB` : ""}`;
}
