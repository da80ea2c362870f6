import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import { checkout } from "../sandbox/folders";
import { include } from "../tsconfig.json";

const sources = include.filter((name) => existsSync(path.join(checkout, name)));

const installed = (tool: string): string => path.join(checkout, "node_modules", ".bin", tool);

const checks = [
  { title: "format and lint", tool: installed("biome"), args: ["check", "--error-on-warnings", "."] },
  { title: "types", tool: installed("tsc"), args: [] },
  { title: "import direction", tool: installed("depcruise"), args: sources },
  { title: "gofmt and go vet", tool: process.execPath, args: ["scripts/run.js", "scripts/go-checks.ts"] },
];

// Every check runs, so that one pass shows all that is wrong.
const failed = checks.filter(({ title, tool, args }) => {
  console.log(`Checking ${title}`);
  const { status, error } = spawnSync(tool, args, { cwd: checkout, stdio: "inherit" });
  if (error) console.error(error.message);
  return status !== 0;
});

if (failed.length > 0) {
  console.error(`Failed: ${failed.map(({ title }) => title).join("; ")}. "npm run format" mends the format.`);
  process.exitCode = 1;
}
