import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { gt, minVersion } from "semver";
import { globSync } from "tinyglobby";
import { dependencies, version } from "../../package.json";
import { startEtcd } from "../../sandbox/cluster/etcd";
import { applyAs } from "../../sandbox/garden/kinds";
import { startGardenServer } from "../../sandbox/migration/garden-server";
import { createLegacyKeys, legacyIssuer, legacyObjects } from "../../sandbox/migration/legacy-objects";
import { offlineLandscape, toolFlags } from "../../sandbox/migration/offline-landscape";
import { takeSnapshot } from "../../sandbox/migration/snapshot-store";
import { parsePreview } from "../../sandbox/pulumi/preview";
import { startSeed } from "../../sandbox/seed/seed";
import { furnishShoot } from "../../sandbox/seed/shoot-namespace";
import { cloudProfile, keys, owned, shoot, TestLandscape } from "../nodes/fixtures";
import { seedView } from "../nodes/seed-view";
import { scratchFolder, writeFiles } from "../support/scratch";
import { installExample, pack } from "./install";

const sdks = ["@pulumi/pulumi", "@pulumi/kubernetes"];
const oldestOf = (sdk) => minVersion(dependencies[sdk]).version;
// Outside the SDK's ranges, so that it gets copies of its own, and these are the ones beside our package.
const otherCopies = ["@grpc/grpc-js@1.9.15", "google-protobuf@4.0.0"];

const setUps = {
  oldest: ["20.19.6", sdks.map((sdk) => `${sdk}@${oldestOf(sdk)}`)],
  newest: ["26.10.0", otherCopies],
};

async function backupWithOneSecret({ kubeEncryption: encryption }) {
  const [etcd, backup] = [await startEtcd(), scratchFolder()];
  try {
    const issuers = [legacyIssuer];
    const server = await startGardenServer({ etcdUrl: etcd.url, encryption, issuers, audiences: issuers });
    const metadata = { namespace: "default", name: "default" };
    for (const kind of ["ServiceAccount", "Secret"])
      await applyAs(server.client, "test", { apiVersion: "v1", kind, metadata });
    await server.stop();
    await takeSnapshot(etcd, backup, false);
    return backup;
  } finally {
    await etcd.stop();
  }
}

describe("the packed package, installed by npm outside the checkout", function () {
  this.timeout(600_000);
  const projects = {};

  before(async () => {
    const tarball = await pack();
    await Promise.all(
      Object.entries(setUps).map(async ([age, [node, packages]]) => {
        projects[age] = await installExample(tarball, node, packages);
      }),
    );
  });

  const installed = () => path.join(projects.oldest.folder, "node_modules", "shootwright");
  const copies = (age, name) =>
    globSync(`node_modules/{,*/node_modules/,@*/*/node_modules/}${name}/package.json`, {
      cwd: projects[age].folder,
      absolute: true,
    }).map((file) => require(file).version);

  it("holds no tests, no sandbox and no TypeScript but declarations", () => {
    const files = readdirSync(installed(), { recursive: true }).filter((file) => !file.startsWith("node_modules"));
    assert.deepEqual(
      files.filter((file) => /(^|\/)(test|sandbox|bench|scripts)\/|(?<!\.d)\.ts$/.test(file)),
      [],
    );
  });

  it("shares the project's copy of each SDK", () => {
    for (const sdk of sdks) {
      assert.deepEqual(copies("oldest", sdk), [oldestOf(sdk)]);
      assert.deepEqual(
        copies("newest", sdk).map((found) => gt(found, require(`${sdk}/package.json`).version)),
        [true],
      );
    }
    for (const name of ["@grpc/grpc-js", "google-protobuf"]) assert.ok(copies("newest", name).length > 1, name);
  });

  it("gives keys and plans without loading Pulumi", async () => {
    const script = `
      const { behaviourOf, parseVersion, poolKey } = require("shootwright/keys");
      const { shootSchema, viewsOf } = require("shootwright/planner");
      const behaviour = behaviourOf(parseVersion("1.140.5"));
      const [{ inputs }] = viewsOf(shootSchema.parse(${JSON.stringify(shoot())}), behaviour);
      console.log(poolKey(inputs, 2, behaviour), Object.keys(require.cache).some((file) => file.includes("@pulumi")));`;
    assert.equal((await projects.oldest.node("-e", script)).stdout, `${keys.v2} false\n`);
  });

  it("runs where it is unpacked outside node_modules", async () => {
    cpSync(installed(), path.join(projects.oldest.folder, "unpacked"), { recursive: true });
    assert.equal((await projects.oldest.node("unpacked/bin/shootwright.js", "--version")).stdout, `${version}\n`);
    // npm runs this in a folder that it links to.
    await projects.oldest.run("npm", ["run", "prepare"], "unpacked");
  });

  it("has types, also for the module resolution of Pulumi's template", async () => {
    const program = `import { GardenerLandscape, poolKey, ShootNodeConfig } from "shootwright";
      import type { GardenPrerequisitesArgs, MigrationInputs, OperatorSource, OvnNetworkArgs } from "shootwright";
      import type { PoolNodes, ShootNodes, StackOutputs, SyncedSeed } from "shootwright";
      import { parseVersion } from "shootwright/keys";
      import { planLandscape } from "shootwright/planner";
      // @ts-expect-error
      export const key: number = poolKey(null as never, 2, null as never);
      // @ts-expect-error
      new ShootNodeConfig("a", { plan: 1 });
      // @ts-expect-error
      GardenerLandscape.create("a").then(({ pools }): number => pools.shoot.pool.key);`;
    writeFiles(projects.newest.folder, { "typed.ts": program });
    const check = ["typed.ts", "--noEmit", "--strict", "--skipLibCheck", "--target", "es2020", "--module"];
    const tsc = (module) => projects.newest.run("node_modules/.bin/tsc", [...check, module]);
    await Promise.all(["node20", "commonjs"].map(tsc));
  });

  it("declares the operator under the newest SDK's mocks, with a provider that takes over what exists", async () => {
    const script = `
      const { runtime } = require("@pulumi/pulumi");
      const { clusterProvider, GardenerOperator } = require("shootwright");
      const newResource = ({ type, inputs }) => {
        console.log(type, inputs.upsertExistingObjects);
        return { id: "id", state: inputs };
      };
      runtime.setMocks({ newResource }).then(async () => {
        const args = { cluster: "eu", version: "1.140.5", source: { objects: [] }, extensions: [] };
        const providers = [clusterProvider("eu", undefined, "id")];
        new GardenerOperator("operator", args, { providers });
        await runtime.disconnect();
      });`;
    const { stdout } = await projects.newest.node("-e", script);
    assert.match(stdout, /^pulumi:providers:kubernetes true$.*:ConfigGroup .*:OperatorRollout /ms);
  });

  /** Side by side, since each keeps only one core busy. */
  const inBoth = (title, test) =>
    it(`${title}, on Node.js 20 with the oldest SDKs and on 26 with the newest`, async () => {
      const ends = await Promise.allSettled(Object.values(projects).map(test));
      const failed = ends.flatMap(({ reason }, index) =>
        reason ? `${Object.keys(projects)[index]}: ${reason.stack}` : [],
      );
      assert.ok(failed.length === 0, failed.join("\n"));
    });

  inBoth("passes the example's own test", async ({ run }) => {
    assert.match((await run("npm", ["test"])).stdout, /pass 1$/m);
  });

  inBoth("previews the example, once init has given it the plugin", async ({ folder, shootwright, pulumi }) => {
    const read = () =>
      ["Pulumi.yaml", "plugin/pulumi-resource-shootwright"].map((file) =>
        readFileSync(path.join(folder, file), "utf8"),
      );
    const committed = read();
    writeFiles(folder, { "Pulumi.yaml": committed[0].replace(/^plugins:.*/ms, "") });
    rmSync(path.join(folder, "plugin"), { recursive: true });
    await shootwright("init", "--stack", "other");
    assert.deepEqual(read(), committed);

    await pulumi(["stack", "init", "dev"]);
    const { changes } = parsePreview(await pulumi(["preview", "--json"]));
    const ours = changes.filter(({ urn }) => urn.includes("GardenerLandscape$"));
    const configs = ours.filter(({ type }) => type.endsWith(":OperatingSystemConfig")).map(({ name }) => name);
    assert.ok(configs.includes("shoot--dev--shop/gardener-node-agent-web-2169bb6e2269489d-original"), `${configs}`);
  });

  inBoth("rehearses a garden's backup", async ({ shootwright }) => {
    const keys = createLegacyKeys();
    const landscape = offlineLandscape(legacyObjects({ keys, port: 1, buckets: "/buckets" }));
    const args = ["--landscape", landscape, "--backup", await backupWithOneSecret(keys), ...(await toolFlags())];
    const report = JSON.parse((await shootwright("rehearse", ...args, "--output", "json")).stdout);
    assert.deepEqual([report.passed, report.keys.map(({ decrypted }) => decrypted)], [true, [1]]);
  });

  inBoth("writes a project in which pulumi up works through the plugin", async ({ folder, shootwright, pulumi }) => {
    await shootwright("init", "../new");
    const written = path.join(folder, "../new");
    const { dependencies } = JSON.parse(readFileSync(path.join(written, "package.json"), "utf8"));
    assert.equal(dependencies.shootwright, "file:../own-program/node_modules/shootwright");
    renameSync(path.join(folder, "node_modules"), path.join(written, "node_modules"));

    const seed = await startSeed({ controllers: [] });
    try {
      await furnishShoot(seed.client, { shoot: shoot(), cloudProfile });
      const fields = {
        clusters: { eu: { kubeconfig: seed.kubeconfig } },
        seeds: [{ cluster: "eu", shoots: [owned(["shop"])] }],
      };
      const landscape = new TestLandscape().write(fields, shoot());
      cpSync(landscape.folder, path.join(written, "landscapes", "dev"), { recursive: true });
      await pulumi(["stack", "init", "dev"], "../new");
      await pulumi(["up", "--yes", "--skip-preview"], "../new");
      assert.deepEqual(await seedView(seed).names(), [`${keys.v2}-init`, `${keys.v2}-original`]);
    } finally {
      await seed.stop();
    }
  });
});
