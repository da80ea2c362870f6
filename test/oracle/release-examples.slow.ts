import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { load } from "js-yaml";
import { runProcess } from "../../sandbox/processes";
import { oracleModule, pinnedGardener } from "../../sandbox/tools/gardener-programs";
import { listOf, runCli } from "../cli/run-cli";
import { set } from "../forecast/example-seed";

const blanks = {
  "<some-provider-name>": "aws",
  "<some-provider-specific-infrastructure-config>": "{}",
  "<some-provider-specific-controlplane-config>": "{}",
  "<some-provider-specific-cloudprofile-config>": "{}",
  "<some-network-extension-name>": "calico",
  "<some-image-name>": "gardenlinux",
  "<some-image-version>": "15.4.20220818",
};
const local = "dev-setup/gardenconfig/components/cloudprofile/cloudprofile.yaml";
const examples = {
  "example/90-shoot.yaml": "example/30-cloudprofile.yaml",
  "example/provider-local/shoot.yaml": local,
  "example/provider-local/shoot-ipv6.yaml": local,
  "example/provider-local/managedseeds/shoot-managedseed.yaml": local,
};

describe(`the example Shoots of Gardener ${pinnedGardener}`, () => {
  let folder;
  before(async () => {
    const args = ["mod", "download", "-json", "github.com/gardener/gardener"];
    folder = JSON.parse((await runProcess("go", args, { cwd: oracleModule })).stdout).Dir;
  });
  const read = (file) =>
    load(readFileSync(path.join(folder, file), "utf8").replace(/<some-[\w-]+>/g, (it) => blanks[it]));

  async function verdicts(file, profile, edit) {
    const [shoot, edited] = [read(file), read(file)];
    set(edit)(edited, edited.spec.provider.workers?.[0]);
    const cluster = {
      apiVersion: "extensions.gardener.cloud/v1alpha1",
      kind: "Cluster",
      metadata: { name: `shoot--example--${shoot.metadata.name}` },
      spec: {
        shoot: { ...shoot, status: { gardener: { version: `v${pinnedGardener}` } } },
        cloudProfile: read(profile),
      },
    };
    const files = { "shoot.json": edited, "seed.json": listOf([cluster]) };
    const { status, stderr, json } = await runCli(
      ["forecast", "shoot.json", "--live", "seed.json", "-o", "json"],
      files,
    );
    assert.equal(status, 0, stderr);
    return json().pools.map(({ verdict }) => verdict);
  }

  for (const [file, profile] of Object.entries(examples)) {
    for (const [edit, expected] of [
      [{}, ["none"]],
      [{ "pool.maximum": 9 }, ["none"]],
      [{ "kubelet.maxPods": 90 }, ["live"]],
      [{ "kubelet.kubeReserved.memory": "2Gi" }, ["roll"]],
      [{ "pool.volume.size": "77Gi" }, ["roll"]],
      [{ "pool.name": "other" }, ["create", "remove"]],
    ]) {
      it(`${file} with ${JSON.stringify(edit)} is ${expected.join(" and ")}`, async () =>
        assert.deepEqual((await verdicts(file, profile, edit)).sort(), expected));
    }
  }

  it("have no pool where they have no workers", async () =>
    assert.deepEqual(await verdicts("example/provider-local/shoot-workerless.yaml", local, {}), []));
});
