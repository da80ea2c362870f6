import assert from "node:assert/strict";
import { cpSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import path from "node:path";
import { checkout } from "../../sandbox/folders";
import { runProcess, succeeded } from "../../sandbox/processes";
import { preparePulumiHome, withoutAmbient } from "../../sandbox/pulumi/environment";
import { startSeed } from "../../sandbox/seed/seed";
import { furnishShoot } from "../../sandbox/seed/shoot-namespace";
import { findTool } from "../../sandbox/tools/find-tool";
import { cloudProfile, keys, owned, shoot, TestLandscape } from "../nodes/fixtures";
import { seedView } from "../nodes/seed-view";
import { scratchFolder, writeFiles } from "../support/scratch";

const run = async (command, args, options) => succeeded(await runProcess(command, args, options), command);

// Tests reach no registry, so the declared dependencies are links to the checkout's. No other module can be found.
describe("the packed package, outside the checkout", function () {
  this.timeout(180_000);
  const project = scratchFolder();
  const installed = path.join(project, "node_modules", "shootwright");
  const node = (...args) => run(process.execPath, args, { cwd: project });
  let files;
  let seed;

  before(async () => {
    const folder = scratchFolder();
    // Packing builds anew, which other tests must not see.
    const leftOut = [".git", "dist", "node_modules"].map((name) => path.join(checkout, name));
    cpSync(checkout, folder, { recursive: true, filter: (source) => !leftOut.includes(source) });
    symlinkSync(path.join(checkout, "node_modules"), path.join(folder, "node_modules"));
    const { stdout } = await run("npm", ["pack", "--silent"], { cwd: folder });
    mkdirSync(installed, { recursive: true });
    await run("tar", [
      "-xzf",
      path.join(folder, stdout.trim().split("\n").pop()),
      "--strip-components=1",
      "-C",
      installed,
    ]);
    files = readdirSync(installed, { recursive: true });
    for (const name of [...Object.keys(require(path.join(installed, "package.json")).dependencies), "@types/node"]) {
      mkdirSync(path.dirname(path.join(project, "node_modules", name)), { recursive: true });
      symlinkSync(path.join(checkout, "node_modules", name), path.join(project, "node_modules", name));
    }
  });
  after(() => seed?.stop());

  it("holds no tests, no sandbox and no TypeScript but declarations", () => {
    assert.deepEqual(
      files.filter((file) => /(^|\/)(test|sandbox|bench|scripts)\/|(?<!\.d)\.ts$/.test(file)),
      [],
    );
  });

  it("gives keys and plans without loading Pulumi", async () => {
    const script = `
      const { behaviourOf, parseVersion, poolKey } = require("shootwright/keys");
      const { shootSchema, viewsOf } = require("shootwright/planner");
      const behaviour = behaviourOf(parseVersion("1.140.5"));
      const [{ inputs }] = viewsOf(shootSchema.parse(${JSON.stringify(shoot())}), behaviour);
      console.log(poolKey(inputs, 2, behaviour), Object.keys(require.cache).some((file) => file.includes("@pulumi")));`;
    assert.equal((await node("-e", script)).stdout, `${keys.v2} false\n`);
  });

  it("runs where it is unpacked outside node_modules", async () => {
    const unpacked = path.join(project, "unpacked");
    cpSync(installed, unpacked, { recursive: true });
    const { stdout } = await node(path.join(unpacked, "bin", "shootwright.js"), "--version");
    assert.equal(stdout, `${require("../../package.json").version}\n`);
  });

  it("names its own folder as the dependency of a project elsewhere", async () => {
    await node(path.join(installed, "bin", "shootwright.js"), "init", "other");
    const { dependencies } = require(path.join(project, "other", "package.json"));
    assert.equal(dependencies.shootwright, "file:../node_modules/shootwright");
    // npm runs this in a folder that it links to.
    await run("npm", ["run", "prepare"], { cwd: installed });
  });

  it("has types", async () => {
    const program = `import { poolKey, ShootNodeConfig } from "shootwright";
      // @ts-expect-error
      export const key: number = poolKey(null as never, 2, null as never);
      // @ts-expect-error
      new ShootNodeConfig("a", { plan: 1 });`;
    writeFiles(project, { "typed.ts": program });
    await node(
      require.resolve("typescript/bin/tsc"),
      "--noEmit",
      "--strict",
      "--skipLibCheck",
      "--module",
      "node20",
      "typed.ts",
    );
  });

  it("writes a project in which pulumi up works, through the committed plugin", async () => {
    await node(path.join(installed, "bin", "shootwright.js"), "init");
    seed = await startSeed({ controllers: [] });
    await furnishShoot(seed.client, { shoot: shoot(), cloudProfile });
    const fields = {
      clusters: { eu: { kubeconfig: seed.kubeconfig } },
      seeds: [{ cluster: "eu", shoots: [owned(["shop"])] }],
    };
    cpSync(new TestLandscape().write(fields, shoot()).folder, path.join(project, "landscapes", "dev"), {
      recursive: true,
    });
    const options = { cwd: project, env: { ...withoutAmbient(process.env), ...preparePulumiHome(scratchFolder()) } };
    for (const args of [
      ["stack", "init", "dev"],
      ["up", "--yes"],
    ])
      await run(await findTool("pulumi"), ["--non-interactive", ...args], options);
    assert.deepEqual(await seedView(seed).names(), [`${keys.v2}-init`, `${keys.v2}-original`]);
  });
});
