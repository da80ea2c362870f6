import { spawnSync } from "node:child_process";
import { rmSync, utimesSync, writeFileSync } from "node:fs";
import path from "node:path";

const root = path.join(__dirname, "..");
const dist = path.join(root, "dist");
const started = new Date();

// The compiler never removes the output of a source file that is gone.
rmSync(dist, { recursive: true, force: true });
const compiler = [require.resolve("typescript/bin/tsc"), "--project", "tsconfig.build.json"];
const { status } = spawnSync(process.execPath, compiler, { cwd: root, stdio: "inherit" });

if (status === 0) {
  // bin/load.js trusts the build if no source is newer than this, edits made while compiling included.
  const stamp = path.join(dist, ".built");
  writeFileSync(stamp, "");
  utimesSync(stamp, started, started);
}
process.exitCode = status ?? 1;
