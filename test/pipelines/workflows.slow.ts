import assert from "node:assert/strict";
import { chmodSync, cpSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { load } from "js-yaml";
import { checkout } from "../../sandbox/folders";
import { runProcess } from "../../sandbox/processes";
import { findTool } from "../../sandbox/tools/find-tool";
import { listOf, liveShoot, runCli, shootNamed } from "../cli/run-cli";
import { scratchFolder, writeFiles } from "../support/scratch";

const shipped = path.join(checkout, "pipelines", "github");
const workflows = Object.fromEntries(
  readdirSync(shipped).map((file) => [file, load(readFileSync(path.join(shipped, file), "utf8"))]),
);
const jobs = Object.values(workflows).flatMap((workflow) => Object.entries(workflow.jobs));

describe("the GitHub workflows, in a project that init has made", function () {
  this.timeout(180_000);
  const project = scratchFolder({
    ".git/HEAD": "",
    "tools/npx": `#!/bin/sh\nshift 2\nexec "${process.execPath}" "${checkout}/bin/shootwright.js" "$@"\n`,
  });
  const read = (file) => readFileSync(path.join(project, file), "utf8");

  before(async () => {
    assert.equal((await runCli(["init", project, "--stack", "prod"])).status, 0);
    cpSync(shipped, path.join(project, ".github", "workflows"), { recursive: true });
    chmodSync(path.join(project, "tools/npx"), 0o755);
  });

  it("pass actionlint and shellcheck", async () => {
    const args = ["-shellcheck", await findTool("shellcheck")];
    assert.equal((await runProcess(await findTool("actionlint"), args, { cwd: project })).stdout, "");
  });

  it("put no expression into a script, and give a pull request's code no secret and no right to write", () => {
    for (const [name, { steps = [], permissions }] of jobs) {
      assert.deepEqual(permissions, name === "comment" ? { "pull-requests": "write" } : { contents: "read" });
      for (const { run = "" } of steps) assert.doesNotMatch(run, /\$\{\{/);
    }
    assert.doesNotMatch(JSON.stringify(workflows["forecast.yaml"]), /secrets|pull_request_target/);
    assert.doesNotMatch(JSON.stringify(workflows["forecast.yaml"].jobs.comment), /checkout|npm/);
  });

  it("apply the Shoots only after the check, and run the stack only after that", () => {
    const { shoots, up } = workflows["merge.yaml"].jobs;
    const [check, apply] = shoots.steps.slice(-2);
    assert.match(`${check.run}${apply.run}`, /shootwright plan .* --check .*kubectl .* apply/s);
    assert.deepEqual(
      [check.shell, check["continue-on-error"], apply.if, up.needs, up.if],
      ["bash", undefined, undefined, "shoots", undefined],
    );
  });

  it("fail a pull request on an unapproved roll, with the comment written, and pass once it is approved", async () => {
    const { run, shell } = workflows["forecast.yaml"].jobs.plan.steps.find(({ name }) => name === "Plan");
    // What GitHub makes of `shell: bash`.
    const script = ["-eo", "pipefail", "-c", run];
    const env = { PATH: `${project}/tools:${process.env.PATH}`, STACK: "prod", GITHUB_STEP_SUMMARY: "summary.md" };
    const step = () => runProcess(shell, script, { cwd: project, env });
    const file = "landscapes/prod/landscape.yaml";
    const uncommented = read(file)
      .replace(/^# (?=gardenerVersion|clusters|seeds| )/gm, "")
      .replace("1.140.5", "1.119.2");
    writeFiles(project, {
      [file]: uncommented,
      "landscapes/prod/shoots/shop.json": JSON.stringify(shootNamed("shop", { machineType: "m5.xlarge" })),
      "snapshots/seed.json": JSON.stringify(listOf(liveShoot("shop"))),
    });
    await assert.rejects(step(), /status 2/);
    assert.equal(read("summary.md"), read("plan.md"));
    const [id] = /garden-dev\/shop\/cpu@\w+/.exec(read("plan.md"));
    writeFiles(project, { [file]: `${uncommented}  - ${id} # roll\n` });
    await step();
  });
});
