#!/usr/bin/env node
const path = require("node:path");

function hasDependencies() {
  try {
    return Boolean(require.resolve("commander"));
  } catch {
    return false;
  }
}

if (hasDependencies()) {
  require("./load.js").load("cli/run-process").runProcess();
} else {
  console.error(`shootwright: its dependencies are not installed. Run "npm ci" in ${path.join(__dirname, "..")}.`);
  process.exitCode = 1;
}
