import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { eventually } from "../../sandbox/eventually";
import { checkout } from "../../sandbox/folders";
import { runProcess, startProcess } from "../../sandbox/processes";
import { cacheFolder } from "../../sandbox/tools/cache";
import { clusterTools, findTool } from "../../sandbox/tools/find-tool";
import { scratchFolder } from "../support/scratch";
import { processesWith } from "./alive";

const gitStatus = async () => (await runProcess("git", ["status", "--porcelain"], { cwd: checkout })).stdout;

/** Runs a script as its npm command does, with a temporary folder of its own by which its processes are known. */
function startScript(args, variables = {}) {
  const temporary = scratchFolder();
  const env = { ...process.env, TMPDIR: temporary, ...variables };
  // tsx's cache would be cold otherwise.
  const tsxCache = `tsx-${process.geteuid()}`;
  mkdirSync(path.join(tmpdir(), tsxCache), { recursive: true });
  symlinkSync(path.join(tmpdir(), tsxCache), path.join(temporary, tsxCache));
  const run = startProcess(process.execPath, ["scripts/run.js", ...args], { cwd: checkout, env });
  return {
    ...run,
    processes: () => processesWith(temporary),
    folders: () => readdirSync(temporary).filter((name) => name.startsWith("shootwright-")),
    printed: (pattern) =>
      eventually(
        `the output ${pattern}`,
        () => run.output().match(pattern) ?? (run.hasEnded() && assert.fail(run.output())),
        120_000,
      ),
  };
}

/** A machine that has only these tools, and can fetch none. */
function machineWith(tools: Record<string, string> = {}) {
  const bin = scratchFolder();
  for (const [name, file] of Object.entries({ node: process.execPath, ...tools })) symlinkSync(file, `${bin}/${name}`);
  return { PATH: bin, SHOOTWRIGHT_CACHE: scratchFolder(), SHOOTWRIGHT_OFFLINE: "1", SHOOTWRIGHT_PULUMI: "" };
}

function assertForecastsTheRoll(output) {
  assert.match(output, /roll\s+garden-dev\/shop\s+web/);
  assert.match(output, /kubeReserved\.memory.*1Gi.*2Gi/);
  assert.match(
    output,
    /1 to roll .*, 1 unchanged/,
    `${output}\nIf the snapshot is stale, run sandbox/save-snapshot.ts.`,
  );
}

describe("the sandbox's commands", function () {
  this.timeout(240_000);
  let connections = 0;
  let decoys: Record<string, string>;
  let decoyFolder: string;
  let statusBefore: string;
  const decoyServer = createServer((socket) => {
    connections++;
    socket.destroy();
  });
  const decoyFiles = () => readdirSync(decoyFolder, { recursive: true }).sort();
  let decoyFilesBefore: unknown;

  before(async () => {
    await once(decoyServer.listen(0, "127.0.0.1"), "listening");
    const url = `https://127.0.0.1:${decoyServer.address().port}`;
    const kubeconfig = JSON.stringify({
      "current-context": "own",
      clusters: [{ name: "own", cluster: { server: url } }],
      contexts: [{ name: "own", context: { cluster: "own", user: "own" } }],
      users: [{ name: "own", user: { token: "own" } }],
    });
    const login = JSON.stringify({ current: url, accessTokens: { [url]: "own" } });
    decoyFolder = scratchFolder({ ".kube/config": kubeconfig, ".pulumi/credentials.json": login });
    decoyFilesBefore = decoyFiles();
    decoys = {
      SHOOTWRIGHT_CACHE: cacheFolder(),
      HOME: decoyFolder,
      KUBECONFIG: `${decoyFolder}/.kube/config`,
      PULUMI_HOME: `${decoyFolder}/.pulumi`,
      PULUMI_CREDENTIALS_PATH: `${decoyFolder}/.pulumi`,
      PULUMI_BACKEND_URL: url,
      PULUMI_ACCESS_TOKEN: "own",
      PULUMI_STACK: "production",
      PULUMI_CONFIG_PASSPHRASE: "own",
    };
    statusBefore = await gitStatus();
  });
  after(() => void decoyServer.close());
  afterEach(async () => assert.equal(await gitStatus(), statusBefore));

  it("npm start previews the roll, ignores the user's cluster and login, and leaves nothing behind", async () => {
    const script = startScript(["sandbox/start.ts"], decoys);
    const { status, output } = await script.done;
    assert.equal(status, 0, output);
    const preview = output.slice(output.indexOf("$ pulumi preview --diff"));
    assertForecastsTheRoll(preview);
    assert.match(preview, /\+ shootwright:\S*OperatingSystemConfig: \(create\)/);
    assert.equal(connections, 0);
    assert.deepEqual(decoyFiles(), decoyFilesBefore);
    await eventually("its processes to end", () => script.processes().length === 0, 10_000);
    assert.deepEqual(script.folders(), []);
  });

  it("npm start leaves no process or folder behind after kill -9", async () => {
    const script = startScript(["sandbox/start.ts"]);
    await script.printed(/Updating \(dev\)/);
    for (const name of ["etcd", "kube-apiserver", "kube-controller-manager"]) {
      assert.ok(
        script.processes().some((line) => line.includes(`/${name} `)),
        name,
      );
    }
    await script.kill("SIGKILL");
    await eventually("its processes to end", () => script.processes().length === 0, 10_000);
    assert.deepEqual(script.folders(), []);
  });

  it("npm start previews against the snapshot where the cluster binaries cannot be had", async () => {
    const machine = { ...machineWith(), SHOOTWRIGHT_PULUMI: await findTool("pulumi") };
    const { status, output } = await startScript(["sandbox/start.ts"], machine).done;
    assert.equal(status, 0, output);
    assert.match(output, /Previewing update/);
    assertForecastsTheRoll(output);
    assert.match(output, /Put etcd on PATH/);
  });

  it("npm start plans against the snapshot where Pulumi cannot be had either", async () => {
    const { status, output } = await startScript(["sandbox/start.ts"], machineWith()).done;
    assert.equal(status, 0, output);
    assertForecastsTheRoll(output);
    assert.match(output, /Put pulumi on PATH/);
  });

  it("npm start lists the examples for a wrong name", async () => {
    const { status, stderr } = await startScript(["sandbox/start.ts", "../folders"]).done;
    assert.equal(status, 1);
    assert.match(stderr, /no example "\.\.\/folders"[\s\S]*one of: .*\bdev\b/);
  });

  it("npm run sandbox gives an environment for plain pulumi and kubectl, and cleans up on Ctrl-C", async () => {
    const script = startScript(["sandbox/keep-up.ts"], decoys);
    try {
      const [, file] = await script.printed(/^ {4}\. (.*env\.sh)$/m);
      const commands = '. "$0" && pulumi up --yes --skip-preview && kubectl get osc -A -o name';
      const env = { ...process.env, ...decoys };
      const { stdout } = await runProcess("/bin/sh", ["-c", commands, file], { cwd: scratchFolder(), env });
      assert.equal(stdout.match(/^operatingsystemconfig\./gm)?.length, 4, stdout);
      assert.equal(await gitStatus(), statusBefore);
      assert.equal(connections, 0);
      assert.match((await startScript(["sandbox/keep-up.ts"]).done).stderr, /has a sandbox up already/);
    } finally {
      await script.kill("SIGINT");
    }
    assert.equal((await script.done).status, 130);
    await eventually("its processes to end", () => script.processes().length === 0, 10_000);
    assert.deepEqual(script.folders(), []);
    assert.doesNotMatch(readdirSync(path.join(checkout, "landscapes/dev")).join(), /kubeconfig/);
  });

  it("npm run sandbox -- garden keeps the user's Shoots up, names a refused one, and cleans up on Ctrl-C", async () => {
    const shop = path.join(checkout, "landscapes/dev/shoots/shop.yaml");
    const odd = readFileSync(shop, "utf8").replace("name: shop", "name: odd").replace("1.33.7", "1.33.1");
    const manifests = [shop, scratchFolder({ "odd.yaml": odd }), "landscapes/dev/cloudprofile.yaml"];
    const script = startScript(["sandbox/keep-up.ts", "garden", ...manifests], { ...decoys, INIT_CWD: checkout });
    try {
      const [, file] = await script.printed(/^ {4}\. (.*env\.sh)$/m);
      assert.match(script.output(), /garden-dev\/odd: refused: .*1\.33\.1/);
      const commands = `. "$0" && kubectl --kubeconfig "$VIEWER_KUBECONFIG" -n garden-dev get shoots -o name &&
        kubectl --kubeconfig "$SEED_KUBECONFIG" get machines -A -o name`;
      const env = { ...process.env, ...decoys };
      const { stdout } = await runProcess("/bin/sh", ["-c", commands, file], { cwd: scratchFolder(), env });
      assert.deepEqual(stdout.match(/^shoot\..*/gm), ["shoot.core.gardener.cloud/shop"]);
      assert.equal(stdout.match(/^machine\./gm)?.length, 4 + 2, stdout);
      assert.equal(connections, 0);
    } finally {
      await script.kill("SIGINT");
    }
    await eventually("its processes to end", () => script.processes().length === 0, 10_000);
    assert.deepEqual(script.folders(), []);
  });

  it("npm run sandbox -- garden says that it needs Go, and a wrong name gets the usage", async () => {
    const tools = Object.fromEntries(
      await Promise.all(["kubectl", ...clusterTools].map(async (name) => [name, await findTool(name)])),
    );
    const machine = { ...machineWith(tools), SHOOTWRIGHT_OFFLINE: "" };
    const { status, stderr } = await startScript(["sandbox/keep-up.ts", "garden"], machine).done;
    assert.equal(status, 1);
    assert.match(stderr, /go is not on PATH\nIt needs Go/);
    assert.match((await startScript(["sandbox/keep-up.ts", "park"]).done).stderr, /no sandbox "park"\.\nUsage/);
  });

  it("npm test counts what passed, failed and was skipped, and fails for a file that does not load", async () => {
    const folder = scratchFolder({
      "mixed.js": 'it("a", () => {}); it("b", () => { throw new Error("b"); }); it("c");',
      "broken.js": 'throw new Error("does not load");',
    });
    const lastLine = async (...args) => {
      const { status, stdout } = await startScript(["scripts/test.ts", "--fast", "test/sandbox/tools.test.ts", ...args])
        .done;
      return `${status}: ${stdout.trimEnd().split("\n").at(-1)}`;
    };
    assert.equal(await lastLine(`${folder}/mixed.js`, "--grep", "^[abc]$"), "1: 1 passed, 1 failed, 1 skipped");
    assert.equal(await lastLine(`${folder}/mixed.js`, "--grep", "^a$", "--reporter", "dot"), "0: 1 passed, 0 failed");
    assert.equal(await lastLine(`${folder}/broken.js`), "1: 0 passed, 1 failed");
  });
});
