import assert from "node:assert/strict";
import { chmodSync, existsSync, readFileSync, symlinkSync, utimesSync } from "node:fs";
import path from "node:path";
import { checkout } from "../../sandbox/folders";
import { startProcess } from "../../sandbox/processes";
import { scratchFolder, writeFiles } from "../support/scratch";

/** Plays `npm ci`, with a tsx that takes TypeScript for JavaScript. */
const npm = `#!/bin/sh
echo "$*" >>npm-calls
[ -e npm-broken ] && exit 1
sleep 0.2
mkdir -p node_modules/mocha node_modules/tsx
touch node_modules/tsx/cjs.js node_modules/.package-lock.json
`;

function freshClone(files = {}) {
  const folder = scratchFolder({
    "scripts/run.js": readFileSync(path.join(checkout, "scripts/run.js")),
    "package.json": JSON.stringify({ engines: { node: ">=20.19" } }),
    "package-lock.json": "{}",
    "bin/typescript.js": readFileSync(path.join(checkout, "bin/typescript.js")),
    "echo.ts": "console.log(require.main === module, process.argv.slice(2).join('|')); process.exitCode = 7;",
    "fake/npm": npm,
    ...files,
  });
  chmodSync(path.join(folder, "fake/npm"), 0o755);
  const env = { ...process.env, PATH: `${folder}/fake:${process.env.PATH}`, NODE_ENV: "production" };
  const log = path.join(folder, "npm-calls");
  return {
    folder,
    run: (...args) => startProcess(process.execPath, ["scripts/run.js", "echo.ts", ...args], { cwd: folder, env }).done,
    installs: () => (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : []),
  };
}

describe("scripts/run.js", () => {
  it("installs once for two runs, with dev dependencies, and again for a newer lock file", async () => {
    const clone = freshClone();
    for (const { status, stdout } of await Promise.all([clone.run("a b", "--c"), clone.run("a b", "--c")])) {
      assert.deepEqual({ status, stdout }, { status: 7, stdout: "true a b|--c\n" });
    }
    assert.deepEqual(clone.installs(), ["ci --include=dev --ignore-scripts"]);
    utimesSync(path.join(clone.folder, "node_modules/.package-lock.json"), 0, 0);
    await clone.run();
    assert.equal(clone.installs().length, 2);
  });

  it("never installs through a linked node_modules", async () => {
    const clone = freshClone();
    symlinkSync(scratchFolder({ "tsx/cjs.js": "" }), path.join(clone.folder, "node_modules"));
    assert.equal((await clone.run()).status, 7);
    assert.deepEqual(clone.installs(), []);
  });

  it("runs nothing after a failed install", async () => {
    const { status, output } = await freshClone({ "npm-broken": "" }).run();
    assert.equal(status, 1);
    assert.match(output, /npm ci failed/);
  });

  it("refuses a Node.js that is too old, before it installs", async () => {
    const clone = freshClone();
    writeFiles(clone.folder, { "package.json": JSON.stringify({ engines: { node: ">=100.2" } }) });
    assert.match((await clone.run()).stderr, /needs Node\.js 100\.2 or later/);
    assert.deepEqual(clone.installs(), []);
  });
});
