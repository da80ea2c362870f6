import { checkout } from "./folders";
import { runProcess } from "./processes";

/** Compiles the checkout if its build is missing or stale, so that the CLI, the program and the plugin run as shipped. */
export async function ensureBuild(): Promise<void> {
  const { buildIsCurrent }: { buildIsCurrent(): boolean } = require("../bin/load.js");
  if (!buildIsCurrent()) await runProcess(process.execPath, ["scripts/run.js", "scripts/build.ts"], { cwd: checkout });
}
