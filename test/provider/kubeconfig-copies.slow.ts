import assert from "node:assert/strict";
import { readdirSync, utimesSync } from "node:fs";
import path from "node:path";
import { ResourceProviderClient } from "@pulumi/pulumi/proto/provider_grpc_pb";
import { ConfigureRequest } from "@pulumi/pulumi/proto/provider_pb";
import { dump } from "js-yaml";
import { sha256 } from "../../gardener/hash";
import { singleKubeconfig } from "../../objects/single-kubeconfig";
import { removeCopies } from "../../provider/kubeconfig-copies";
import { grpc } from "../../provider/sdk-modules";
import { eventually } from "../../sandbox/eventually";
import { checkout } from "../../sandbox/folders";
import { startProcess } from "../../sandbox/processes";
import { scratchFolder, writeFiles } from "../support/scratch";

const host = "127.0.0.1:1";
const kubeconfig = (server = host) =>
  dump(singleKubeconfig("it", { server: `https://${server}` }, { token: "t" }), { noArrayIndent: true });

describe("the Kubernetes provider's copies of a kubeconfig", () => {
  const mark = (pid) => `shootwright-run-${sha256(host).slice(0, 12)}-${pid}`;
  // Above the highest process id of any system.
  const ended = 2 ** 30;

  it("are told from the original, and from files that are older, of another cluster or named otherwise", () => {
    const folder = scratchFolder();
    const others = { kubeconfig1: kubeconfig(), kubeconfig111111111: kubeconfig(`${host}0`) };
    const [old, original] = ["kubeconfig222222222", "kubeconfig333333333"];
    const kept = { ...others, [old]: kubeconfig(), [original]: kubeconfig() };
    writeFiles(folder, { ...kept, kubeconfig444444444: kubeconfig(), [mark(ended)]: "" });
    utimesSync(path.join(folder, old), 0, 0);
    removeCopies(folder, host, ended, path.join(folder, original));
    assert.deepEqual(readdirSync(folder).sort(), Object.keys(kept));
  });

  it("stay until the last run for the cluster has ended", () => {
    const folder = scratchFolder();
    writeFiles(folder, { kubeconfig444444444: kubeconfig(), [mark(ended)]: "", [mark(process.pid)]: "" });
    removeCopies(folder, host, ended, "");
    assert.equal(readdirSync(folder).length, 3);
    removeCopies(folder, host, process.pid, "");
    assert.deepEqual(readdirSync(folder), []);
  });

  it("go when the plugin is killed with its process group, as the engine does it", async () => {
    const [project, temporary] = [scratchFolder(), scratchFolder()];
    const garden = { cluster: "runtime", manifest: "garden.yaml", operator: { chart: "chart" } };
    const spec = { gardenerVersion: "1.140.5", clusters: { runtime: { kubeconfig: "kubeconfig" } }, garden };
    writeFiles(project, {
      kubeconfig: kubeconfig(),
      "landscape.yaml": dump({ apiVersion: "shootwright/v1", kind: "Landscape", ...spec }),
    });
    const PULUMI_CONFIG = JSON.stringify({ landscape: path.join(project, "landscape.yaml") });
    const env = { ...process.env, PULUMI_CONFIG, TMPDIR: temporary };
    const plugin = startProcess(path.join(checkout, "bin/plugin/pulumi-resource-shootwright"), [host], { env });
    const left = () => readdirSync(temporary).filter((name) => !name.startsWith("tsx-"));
    try {
      const [port] = await eventually("the plugin's port", () => /^\d+$/m.exec(plugin.output()));
      const options = { "grpc.enable_http_proxy": 0 };
      const client = new ResourceProviderClient(`127.0.0.1:${port}`, grpc.credentials.createInsecure(), options);
      assert.ifError(await new Promise((answered) => client.configure(new ConfigureRequest(), answered)));
      client.close();
      writeFiles(temporary, { kubeconfig444444444: kubeconfig() });
      assert.equal(left().length, 2);
    } finally {
      process.kill(-plugin.pid, "SIGKILL");
    }
    await eventually("an empty folder", () => left().length === 0);
  }).timeout(120_000);
});
