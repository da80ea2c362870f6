import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import path from "node:path";
import { kinds } from "../../cluster/kinds";
import { startCluster } from "../../sandbox/cluster/cluster";
import { eventually } from "../../sandbox/eventually";
import { checkout } from "../../sandbox/folders";
import { Workspace } from "../../sandbox/pulumi/workspace";
import { scratchFolder } from "../support/scratch";
import { processesWith } from "./alive";

const sdk = (name) => `require(${JSON.stringify(path.join(checkout, "node_modules/@pulumi", name))})`;

// The error has no stack, since Node 20 takes many seconds to colour one that holds frames of the Pulumi SDK.
const source = `
const pulumi = ${sdk("pulumi")};
export = async (): Promise<object> => {
  const config = new pulumi.Config();
  if (process.env.CASE === "throw") throw Object.assign(new pulumi.RunError("refused on purpose"), { stack: "" });
  if (process.env.CASE === "hang") await pulumi.log.info("hanging").then(() => new Promise(() => setInterval(() => {}, 1000)));
  const provider = new (${sdk("kubernetes/provider")}.Provider)("sandbox", { kubeconfig: config.require("kubeconfig") });
  const metadata = { name: "from-pulumi", namespace: "kube-system" };
  new (${sdk("kubernetes/core/v1/configMap")}.ConfigMap)("map", { metadata }, { provider });
  return { token: config.requireSecret("token"), transpiled: process.env.PULUMI_NODEJS_TYPESCRIPT ?? "by tsx" };
};
`;

describe("a sandbox workspace", function () {
  this.timeout(180_000);
  let cluster;
  let workspace: Workspace;

  before(async () => {
    cluster = await startCluster({ crds: false, controllers: [] });
    workspace = await Workspace.create({
      program: path.join(scratchFolder({ "program.ts": source }), "program.ts"),
      config: { kubeconfig: cluster.kubeconfig },
      secrets: { token: "-a secret\nof two lines" },
      kubernetesProvider: true,
    });
  });
  after(() => cluster?.stop());

  it("previews and applies with the real Kubernetes provider, and keeps secrets encrypted", async () => {
    const { changes } = await workspace.preview();
    assert.deepEqual(
      changes.map(({ op, type, name }) => `${op} ${type} ${name}`),
      [
        "create pulumi:pulumi:Stack shootwright-dev",
        "create pulumi:providers:kubernetes sandbox",
        "create kubernetes:core/v1:ConfigMap map",
      ],
    );
    assert.doesNotMatch((await workspace.up()).output, /warning/);
    assert.ok(await cluster.client.get(kinds.configMap, { namespace: "kube-system", name: "from-pulumi" }));
    const outputs = await workspace.outputs("--show-secrets");
    assert.deepEqual(outputs, { token: "-a secret\nof two lines", transpiled: "by tsx" });
    assert.match(workspace.readState(), /from-pulumi/);
    assert.doesNotMatch(workspace.readState(), /a secret/);
  });

  it("leaves no copy of the kubeconfig outside its own folder", async () => {
    const temporary = scratchFolder();
    const { status, output } = await workspace.spawn(["preview"], { env: { TMPDIR: temporary } }).done;
    assert.equal(status, 0, output);
    const copiesIn = (folder) => readdirSync(folder).filter((name) => /^kubeconfig\d+$/.test(name));
    assert.deepEqual(copiesIn(temporary), []);
    assert.notDeepEqual(copiesIn(path.dirname(workspace.folder)), []);
  });

  it("shows a program's error once", async () => {
    const { status, output } = await workspace.spawn(["preview"], { env: { CASE: "throw" } }).done;
    assert.notEqual(status, 0);
    assert.equal(
      output
        .split("Diagnostics:")[1]
        .match(/error:.*/g)
        .join(),
      "error: refused on purpose",
    );
  });

  it("ends the program when the engine is killed, and leaves the lock for `pulumi cancel`", async () => {
    const run = workspace.spawn(["up", "--yes", "--skip-preview"], { env: { CASE: "hang" } });
    await eventually("the program to hang", () => run.output().includes("hanging"));
    assert.notDeepEqual(processesWith(workspace.folder), []);
    await run.kill();
    await eventually("the program to end", () => processesWith(workspace.folder).length === 0, 10_000);
    const locks = () => readdirSync(path.resolve(workspace.stateFile, "../../../locks"), { recursive: true }).join();
    assert.match(locks(), /\.json/);
    await workspace.must("cancel", "--yes");
    assert.doesNotMatch(locks(), /\.json/);
  });
});
