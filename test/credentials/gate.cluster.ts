import assert from "node:assert/strict";
import { readManifests } from "../../sandbox/cluster/crds";
import { ScratchLandscape } from "../../sandbox/example-kit";
import { Workspace } from "../../sandbox/pulumi/workspace";
import { cloudShoot, createAll, machineClass, madeUpLogin } from "../../sandbox/seed/cloud-shoot";
import { devKubeconfig } from "../../sandbox/seed/dev-seed";
import { type Seed, startSeed } from "../../sandbox/seed/seed";
import { furnishShoot } from "../../sandbox/seed/shoot-namespace";
import { secretTexts } from "../../sandbox/stand-ins/machine-controller";
import { realCrds } from "../support/shared";

describe("stale credentials beside an unapproved roll", function () {
  this.timeout(180_000);
  let landscape: ScratchLandscape;
  let seed: Seed;
  let workspace: Workspace;

  before(async () => {
    landscape = new ScratchLandscape("dev");
    [seed, workspace] = await Promise.all([
      startSeed({ crds: realCrds(), controllers: [], audit: true }),
      Workspace.create({ landscape: landscape.path() }),
    ]);
    landscape.connect(devKubeconfig, seed);
    landscape.edit("landscape.yaml", "    shoots:\n", "    syncMachineClassCredentials: true\n    shoots:\n");
    const [[shoot], [cloudProfile]] = [
      readManifests(landscape.path("shoots/shop.yaml")),
      readManifests(landscape.path("cloudprofile.yaml")),
    ];
    await furnishShoot(seed.client, { shoot, cloudProfile });
    await workspace.up();
  });

  after(() => Promise.all([workspace?.remove(), seed?.stop()]));

  it("are mended by up with its own preview, while the roll writes and deletes nothing", async () => {
    const [old, current] = [madeUpLogin("aws", "old"), madeUpLogin("aws", "new")];
    const namespace = "shoot--dev--other";
    const stale = machineClass(namespace, "a", { data: old.inClass });
    await createAll(seed.client, [...cloudShoot(namespace, "aws", current.source), ...stale]);
    landscape.edit("shoots/shop.yaml", "memory: 1Gi", "memory: 2Gi");
    landscape.edit("shoots/shop.yaml", "name: db", "name: sql");
    const urns = () =>
      workspace
        .readState()
        .match(/"urn": ?"[^"]+"/g)
        ?.sort();
    const before = urns();
    await seed.audit.clear();

    const { status, output } = await workspace.run("up", "--yes");

    assert.notEqual(status, 0, output);
    const end = output.slice(output.lastIndexOf("error: 2 pools need approval"));
    assert.match(end, /garden-dev\/shop\/web@/, output);
    assert.match(end, /garden-dev\/shop\/db@/, output);
    const writes = (await seed.audit.writes()).map(({ verb, namespace, name }) => `${verb} ${namespace}/${name}`);
    assert.deepEqual(writes, [`patch ${namespace}/a`]);
    assert.deepEqual(await secretTexts(seed.client, { namespace, name: "a" }), {
      userData: "boot a",
      ...current.inClass,
    });
    assert.ok(before?.some((urn) => urn.includes("db")));
    assert.deepEqual(urns(), before);
  });
});
