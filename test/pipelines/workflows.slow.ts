import assert from "node:assert/strict";
import { chmodSync, cpSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import ical from "ical.js";
import { checkout } from "../../sandbox/folders";
import { runProcess } from "../../sandbox/processes";
import { findTool } from "../../sandbox/tools/find-tool";
import { listOf, runCli } from "../cli/run-cli";
import { inDays, profileWith } from "../maintenance/example-garden";
import { bumped, shootOf } from "../report/example-fleet";
import { scratchFolder, writeFiles } from "../support/scratch";
import { recipe, shipped } from "./recipes";

const files = [...readdirSync(shipped("github")).map((file) => `github/${file}`), "flux/merge.yaml"];
const workflows = Object.fromEntries(files.map((file) => [path.basename(file, ".yaml"), recipe(file)[0]]));
const jobs = Object.values(workflows).flatMap((workflow) => Object.entries(workflow.jobs));

/** Runs a step as GitHub does, which adds pipefail only for `shell: bash`. */
function runStep({ steps }, title, cwd, env) {
  const { run, shell } = steps.find(({ name }) => name === title);
  return runProcess("bash", [...(shell === "bash" ? ["-eo", "pipefail"] : ["-e"]), "-c", run], { cwd, env });
}

describe("the GitHub workflows, in a project that init has made", function () {
  this.timeout(180_000);
  const project = scratchFolder({
    "tools/npx": `#!/bin/sh\nshift 2\nexec "${process.execPath}" "${checkout}/bin/shootwright.js" "$@"\n`,
  });
  const read = (file) => readFileSync(path.join(project, file), "utf8");
  const env = {
    PATH: `${project}/tools:${process.env.PATH}`,
    STACK: "prod",
    GITHUB_STEP_SUMMARY: "summary.md",
    GITHUB_OUTPUT: "outputs",
  };
  const step = (job, title) => {
    writeFiles(project, { "summary.md": "", outputs: "" });
    return runStep(job, title, project, env);
  };

  const file = "landscapes/prod/landscape.yaml";
  const [, landscape] = /```yaml\n(.*?)```/s.exec(readFileSync(path.join(checkout, "docs/pipelines.md"), "utf8"));
  const status = {
    gardener: { version: "1.155.2" },
    seedName: "eu",
    lastOperation: { type: "Reconcile", state: "Succeeded" },
  };
  const [blog, shop] = [shootOf("blog", { status }), shootOf("shop", { status, purpose: "production" })];
  /** The same with the snapshot in the place of the live garden. */
  const asIfLive = landscape.replace("kubeconfig: garden.kubeconfig", "snapshot: ../../snapshots/garden.json");
  const propose = (text, ...shoots) =>
    writeFiles(project, { [file]: text, "landscapes/prod/fleet/shoots.json": JSON.stringify(listOf(shoots)) });

  before(async () => {
    assert.equal((await runCli(["init", project, "--stack", "prod"])).status, 0);
    for (const each of files) cpSync(shipped(each), path.join(project, ".github", "workflows", path.basename(each)));
    chmodSync(path.join(project, "tools/npx"), 0o755);
    const profile = profileWith({ images: { "1877.4.0": inDays(9), "1877.5.0": {} } });
    writeFiles(project, { "snapshots/garden.json": JSON.stringify(listOf([profile, blog, shop])) });
    await git(project, "init");
    await git(project, "commit", "--allow-empty", "--message=first");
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
    assert.doesNotMatch(JSON.stringify(workflows.forecast), /secrets|pull_request_target/);
    assert.doesNotMatch(JSON.stringify(workflows.forecast.jobs.comment), /checkout|npm/);
    assert.doesNotMatch(JSON.stringify(workflows.merge.jobs.promote), /npm|npx/);
  });

  it("pass a bump of a development shoot, and fail one of production, with the comment written, until it is approved", async () => {
    const plan = () => step(workflows.forecast.jobs.plan, "Plan");
    propose(landscape, bumped(blog));
    await plan();
    assert.match(read("plan.md"), /allowed by image-bumps/);
    propose(landscape, bumped(blog), bumped(shop));
    await assert.rejects(plan(), /status 2/);
    assert.equal(read("summary.md"), read("plan.md"));
    assert.match(read("plan.md"), /garden-dev\/shop\/web@/);
    const approve = ["approve", "--landscape", path.join(project, file), "--snapshot", path.join(project, "snapshots")];
    assert.equal((await runCli(approve)).status, 0);
    await plan();
  });

  it("promote only a commit that has passed the check", async () => {
    const { check, promote } = workflows.merge.jobs;
    assert.deepEqual([promote.needs, promote.if, check["continue-on-error"]], ["check", undefined, undefined]);
    const gated = asIfLive.replace("apply: true", "apply: false");
    propose(gated, bumped(shop));
    await assert.rejects(step(check, "Plan"), /status 2/);
    propose(gated, bumped(blog));
    await step(check, "Plan");
    assert.equal(read("outputs"), `commit=${await git(project, "rev-parse", "HEAD")}\n`);
  });

  it("write the maintenance calendar", async () => {
    propose(asIfLive, { ...blog, status: undefined });
    await step(workflows.maintenance.jobs.calendar, "Calendar");
    assert.match(read("summary.md"), new RegExp(inDays(9).slice(0, 10)));
    assert.equal(new ical.Component(ical.parse(read("rolls.ics"))).getAllSubcomponents("vevent").length, 2);
  });
});

const gitEnv = {
  PATH: process.env.PATH,
  GIT_CONFIG_NOSYSTEM: "1",
  ...Object.fromEntries(
    ["AUTHOR", "COMMITTER"].flatMap((role) => [
      [`GIT_${role}_NAME`, "test"],
      [`GIT_${role}_EMAIL`, "test@example.com"],
    ]),
  ),
};

async function git(cwd, ...args) {
  return (await runProcess("git", args, { cwd, env: gitEnv })).stdout.trim();
}

describe("the push to the branch applied, against a local remote", () => {
  const { promote } = workflows.merge.jobs;
  let remote = "";

  beforeEach(async () => {
    remote = scratchFolder();
    await git(remote, "init", "--initial-branch=main");
  });

  async function merge() {
    await git(remote, "commit", "--allow-empty", "--message=a merge");
    return git(remote, "rev-parse", "HEAD");
  }

  /** Stands in for actions/checkout, whose default depth is 1, in a new folder as on each run. */
  async function runJob(commit, inputs = promote.steps[0].with) {
    const folder = scratchFolder();
    const depth = inputs["fetch-depth"] ?? 1;
    await git(folder, "init");
    await git(folder, "remote", "add", "origin", `file://${remote}`);
    await git(folder, "fetch", "origin", ...(depth > 0 ? [`--depth=${depth}`, commit] : []));
    await git(folder, "checkout", "--detach", commit);
    await runStep(promote, "Push", folder, gitEnv);
    return git(remote, "rev-parse", "applied");
  }

  it("works the second time, and moves it to the checked commit though main has gone on", async () => {
    const first = await merge();
    assert.equal(await runJob(first), first);
    const second = await merge();
    await merge();
    assert.equal(await runJob(second), second);
  });

  it("would not from a shallow clone", async () => {
    await runJob(await merge());
    await assert.rejects(runJob(await merge(), {}), /rejected/);
  });

  it("does not move it back when an old run is repeated", async () => {
    const [first, second] = [await merge(), await merge()];
    await runJob(second);
    await assert.rejects(runJob(first), /rejected/);
    assert.equal(await git(remote, "rev-parse", "applied"), second);
  });
});
