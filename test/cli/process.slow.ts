import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, cpSync, symlinkSync } from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { ensureBuild } from "../../sandbox/ensure-build";
import { checkout } from "../../sandbox/folders";
import { include } from "../../tsconfig.build.json";
import { scratchFolder, writeFiles } from "../support/scratch";
import { readVectors } from "../vectors/read-vectors";
import { liveShoot } from "./run-cli";
import { assertAgrees, vectorFlags } from "./vector-case";

describe("the built CLI as a process", function () {
  this.timeout(180_000);
  // A copy, since one test edits the source.
  let copy = "";
  const binary = () => path.join(copy, "bin/shootwright.js");
  const run = (args, options = {}, nodeArgs = []) =>
    spawnSync(process.execPath, [...nodeArgs, binary(), ...args], { cwd: copy, encoding: "utf8", ...options });
  const upgrade = ["forecast", "--live", "fleet.json", "--gardener-version", "1.146.0", "--check", "-o", "json"];
  const loaded = (args) => run(args, {}, ["--require", "./modules.js"]).stderr;

  before(async () => {
    await ensureBuild();
    copy = scratchFolder({
      "fleet.json": JSON.stringify(Array.from({ length: 300 }, (_, index) => liveShoot(`s${index}`)).flat()),
      "modules.js": 'process.on("exit", () => console.error(Object.keys(require.cache).join("\\n")));',
    });
    const sources = ["bin", ...include];
    // The build comes last, and so is newer than its sources.
    for (const name of [...sources, "package.json", "tsconfig.json", "tsconfig.build.json", "dist"]) {
      cpSync(path.join(checkout, name), path.join(copy, name), { recursive: true });
    }
    symlinkSync(path.join(checkout, "node_modules"), path.join(copy, "node_modules"));
  });

  it("agrees with Gardener, with manifests on standard input", () => {
    const edits = readVectors("forecasts").filter(({ manifests }) => manifests.length > 0);
    for (const vector of edits.filter((_, index) => index % 50 === 0)) {
      writeFiles(copy, { "live.json": JSON.stringify(vector.live) });
      const input = JSON.stringify(vector.manifests);
      assertAgrees(vector, run(["forecast", "-", "--live", "live.json", ...vectorFlags(vector)], { input }));
    }
  });

  it("completes a flag in bash", () => {
    const script = `shootwright() { "$NODE" "$CLI" "$@"; }
      COMP_LINE="shootwright approve --pr" COMP_POINT=24 COMP_WORDS=(shootwright approve --pr) COMP_CWORD=2
      source <(shootwright completion bash)
      _shootwright_completion && echo "\${COMPREPLY[@]}"`;
    const env = { ...process.env, NODE: process.execPath, CLI: binary() };
    assert.equal(spawnSync("bash", ["-c", script], { env, encoding: "utf8" }).stdout, "--prune\n");
  });

  it("loads neither Pulumi, the Kubernetes client nor a compiler to forecast from files", () => {
    const modules = loaded(upgrade);
    assert.match(modules, /dist\/cli\/main\.js/);
    assert.doesNotMatch(modules, /@pulumi|@kubernetes|kube-client|\/tsx\//);
  });

  it("writes all of a long output to a slow reader", async () => {
    const child = spawn(process.execPath, [binary(), ...upgrade], { cwd: copy });
    const closed = once(child, "close");
    await once(child.stdout, "readable");
    await sleep(200);
    assert.equal(JSON.parse(await text(child.stdout)).pools.length, 600);
    assert.equal((await closed)[0], 2);
  });

  it("stays quiet and keeps its status when the reader leaves", async () => {
    const child = spawn(process.execPath, [binary(), ...upgrade], { cwd: copy });
    child.stdout.destroy();
    const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, "close")]);
    assert.deepEqual([stderr, status], ["", 2]);
  });

  it("runs the source once that is newer than the build", () => {
    appendFileSync(path.join(copy, "cli/main.ts"), '\nconsole.log("edited");\n');
    assert.match(run(["--version"]).stdout, /^edited\n\d/);
  });
});
