#!/usr/bin/env node
const { existsSync, readdirSync, statSync } = require("node:fs");
const path = require("node:path");

const root = path.join(__dirname, "..");
const stamp = path.join(root, "dist", ".built");

/** In a checkout, a build that is older than a source file is passed over. */
function buildIsCurrent() {
  if (!existsSync(stamp)) return false;
  if (root.split(path.sep).includes("node_modules")) return true;
  const built = statSync(stamp).mtimeMs;
  return ["cli", "cluster", "plan", "config", "gardener"]
    .map((layer) => path.join(root, layer))
    .filter((folder) => existsSync(folder))
    .flatMap((folder) => [folder, ...readdirSync(folder, { recursive: true }).map((name) => path.join(folder, name))])
    .every((file) => statSync(file).mtimeMs <= built);
}

function hasDependencies() {
  try {
    return Boolean(require.resolve("commander"));
  } catch {
    return false;
  }
}

if (!hasDependencies()) {
  console.error(`shootwright: its dependencies are not installed. Run "npm ci" in ${root}.`);
  process.exitCode = 1;
} else if (buildIsCurrent()) {
  require("../dist/cli/run-process.js").runProcess();
} else {
  require("./typescript.js");
  require("../cli/run-process.ts").runProcess();
}
