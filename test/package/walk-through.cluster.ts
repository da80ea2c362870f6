import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import path from "node:path";
import { load } from "js-yaml";
import { checkout } from "../../sandbox/folders";
import { startGarden } from "../../sandbox/garden/garden";
import { gardenKinds } from "../../sandbox/garden/kinds";
import { readGardenManifests } from "../../sandbox/garden/manifests";
import { startProcess } from "../../sandbox/processes";
import { preparePulumiHome, withoutAmbient } from "../../sandbox/pulumi/environment";
import { findTool } from "../../sandbox/tools/find-tool";
import { scratchFolder } from "../support/scratch";
import { pack } from "./install";

const page = readFileSync(path.join(checkout, "docs", "walk-through.md"), "utf8");
const blocks = [...page.matchAll(/^```sh\n(.*?)^```/gms)].map(([, commands]) => commands);

describe("the manual's walk-through, from the tarball and as a project member", function () {
  this.timeout(600_000);
  this.bail(true);
  const [home, packed] = [scratchFolder(), scratchFolder()];
  let [garden, seed, env] = [];

  before(async () => {
    const packing = pack();
    garden = await startGarden();
    seed = await garden.addSeed("sandbox", { cluster: "garden" });
    await garden.apply(readGardenManifests([]).objects);
    await seed.settled();
    const tarball = await packing;
    cpSync(tarball, path.join(packed, path.basename(tarball)));
    cpSync(path.join(checkout, "examples", "kustomize-fleet"), path.join(packed, "examples", "kustomize-fleet"), {
      recursive: true,
    });
    const tools = await Promise.all(["pulumi", "kubectl"].map(async (tool) => path.dirname(await findTool(tool))));
    env = {
      ...withoutAmbient(process.env),
      ...preparePulumiHome(scratchFolder()),
      PATH: [path.dirname(process.execPath), ...tools, process.env.PATH].join(path.delimiter),
      CHECKOUT: packed,
      MEMBER_KUBECONFIG: garden.kubeconfigs.member,
      GIT_CONFIG_GLOBAL: path.join(scratchFolder({ config: "[user]\nname=test\nemail=test@example.com\n" }), "config"),
      // The install script of the Kubernetes SDK would download its provider.
      ...{ npm_config_ignore_scripts: "true", npm_config_audit: "false", npm_config_prefer_offline: "true" },
      ...(process.env.SHOOTWRIGHT_OFFLINE && { npm_config_offline: "true" }),
    };
  });
  after(() => garden?.stop());

  async function play(index, expected = 0) {
    const cwd = index === 0 ? home : path.join(home, "landscapes");
    const { status, output } = await startProcess("bash", ["-e", "-c", blocks[index]], { cwd, env }).done;
    assert.equal(status, expected, output);
    return output;
  }
  const stored = (name) => garden.client.get(gardenKinds.shoot, { namespace: "garden-dev", name });
  const diskOf = async (name) => (await stored(name)).spec.provider.workers.find((it) => it.name === "web").volume.size;
  const approved = () => load(readFileSync(path.join(home, "landscapes/landscapes/dev/landscape.yaml"))).rolls.approved;

  it("installs, adopts one shoot and creates the other", async () => {
    assert.equal(blocks.length, 7);
    const before = await stored("shop");
    for (const index of [0, 1, 2]) await play(index);
    await seed.settled();
    assert.deepEqual((await stored("shop")).spec, before.spec);
    assert.equal(await diskOf("blog"), "50Gi");
  });

  it("fails the check until both rolls are approved", async () => {
    assert.match(await play(3, 2), /volume\.size: 50Gi -> 80Gi/);
    await play(4);
    const pools = approved().map((id) => id.split("@")[0]);
    assert.deepEqual(pools.sort(), ["garden-dev/blog/web", "garden-dev/shop/web"]);
    assert.deepEqual([await diskOf("shop"), await diskOf("blog")], ["50Gi", "50Gi"]);
  });

  it("rolls development before production, and prunes the approvals", async () => {
    const seen = seed.events.length;
    await play(5);
    assert.deepEqual([await diskOf("shop"), await diskOf("blog")], ["80Gi", "80Gi"]);
    assert.deepEqual(
      seed.events.slice(seen).map(({ shoot, state }) => `${shoot} ${state}`),
      ["shop Processing", "shop Succeeded", "blog Processing", "blog Succeeded"].map((it) => `garden-dev/${it}`),
    );
    await play(6);
    assert.deepEqual(approved() ?? [], []);
  });
});
