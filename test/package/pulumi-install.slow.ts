import assert from "node:assert/strict";
import { cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { globSync } from "tinyglobby";
import { runProcess } from "../../sandbox/processes";
import { preparePulumiHome, withoutAmbient } from "../../sandbox/pulumi/environment";
import { findTool } from "../../sandbox/tools/find-tool";
import { runCli } from "../cli/run-cli";
import { scratchFolder } from "../support/scratch";
import { pack } from "./install";

describe("a project that init has made", function () {
  this.timeout(600_000);

  it("is installed by pulumi install and previewed, in another place than it was made in", async () => {
    const [made, clone] = [scratchFolder(), scratchFolder()];
    const tarball = path.join(made, "vendor", "shootwright.tgz");
    cpSync(await pack(), tarball);
    assert.equal((await runCli(["init", made, "--package", tarball])).status, 0);
    for (const file of globSync("**", { cwd: made, dot: true, ignore: "vendor", absolute: true }))
      assert.ok(!readFileSync(file, "utf8").includes(path.basename(made) + path.sep), file);
    cpSync(made, clone, { recursive: true });
    rmSync(path.join(made, "vendor"), { recursive: true });

    // The install script of the Kubernetes SDK would download its provider.
    const npm = { npm_config_ignore_scripts: "true", npm_config_audit: "false", npm_config_prefer_offline: "true" };
    const offline = process.env.SHOOTWRIGHT_OFFLINE ? { npm_config_offline: "true" } : {};
    const env = { ...withoutAmbient(process.env), ...preparePulumiHome(scratchFolder()), ...npm, ...offline };
    const engine = await findTool("pulumi");
    const pulumi = (...args) => runProcess(engine, ["--non-interactive", ...args], { cwd: clone, env });
    await pulumi("install", "--no-plugins");
    assert.ok(existsSync(path.join(clone, "node_modules", ".bin", "shootwright")));
    await pulumi("stack", "init", "dev");
    assert.match((await pulumi("preview")).stdout, /pulumi:pulumi:Stack/);
  });
});
