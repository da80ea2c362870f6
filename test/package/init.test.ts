import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { readLandscape } from "../../config/read-landscape";
import { runCli } from "../cli/run-cli";
import { scratchFolder } from "../support/scratch";

const read = (folder, file) => readFileSync(path.join(folder, file), "utf8");

describe("shootwright init", () => {
  it("adds to package.json and .gitignore, and keeps the source of shootwright that is there", async () => {
    const packageJson = '\uFEFF{"name": "ours", "scripts": {"a": "b"}, "dependencies": {"shootwright": "file:x.tgz"}}';
    const folder = scratchFolder({ "package.json": packageJson, ".gitignore": "node_modules\r\nnotes" });
    assert.equal((await runCli(["init", folder])).status, 0);
    assert.deepEqual(JSON.parse(read(folder, "package.json")), {
      name: "ours",
      scripts: { a: "b" },
      dependencies: { "@pulumi/kubernetes": "^4.25.0", "@pulumi/pulumi": "^3.142.0", shootwright: "file:x.tgz" },
    });
    assert.equal(read(folder, ".gitignore"), "node_modules\r\nnotes\n*.kubeconfig\n/snapshots\n");
    assert.equal(read(folder, ".gitattributes"), "/plugin/pulumi-resource-shootwright text eol=lf\n");
    assert.ok(statSync(path.join(folder, "plugin/pulumi-resource-shootwright")).mode & 0o100);
    assert.deepEqual(readLandscape(path.join(folder, "landscapes/dev/landscape.yaml")).value.spec.seeds, []);
  });

  it("adds a stack to its own project, with a kubeconfig's path as text", async () => {
    const folder = scratchFolder();
    await runCli(["init", folder]);
    const kubeconfig = '/odd: "path", #1';
    const { status } = await runCli([
      "init",
      folder,
      "--stack",
      "prod",
      "--kubeconfig",
      kubeconfig,
      "--gardener-version",
      "v1.140.0",
    ]);
    assert.equal(status, 0);
    const { spec } = readLandscape(path.join(folder, "landscapes/prod/landscape.yaml")).value;
    assert.deepEqual(
      [spec.gardenerVersion, spec.clusters, spec.seeds.length],
      ["1.140.0", { seed: { kubeconfig: path.relative(path.join(folder, "landscapes/prod"), kubeconfig) } }, 1],
    );
    assert.equal((await runCli(["init", folder, "--stack", "prod"])).status, 1);
  });

  it("writes no absolute path", async () => {
    const above = scratchFolder({ "seed.kubeconfig": "" });
    const folder = path.join(above, "project");
    const seed = ["--kubeconfig", path.join(above, "seed.kubeconfig"), "--gardener-version", "1.140.5"];
    await runCli(["init", folder, "--package", path.join(above, "vendor/shootwright.tgz"), ...seed]);
    assert.equal(JSON.parse(read(folder, "package.json")).dependencies.shootwright, "file:../vendor/shootwright.tgz");
    assert.match(read(folder, "landscapes/dev/landscape.yaml"), /kubeconfig: "..\/..\/..\/seed.kubeconfig"/);
  });

  it("takes a relative --package from where it was typed, and leaves an address alone", async () => {
    const folder = scratchFolder({ "x.tgz": "" });
    const written = async (name, source) => {
      await runCli(["init", path.join(folder, name), "--package", source]);
      return JSON.parse(read(folder, `${name}/package.json`)).dependencies.shootwright;
    };
    // The command runs in a scratch folder beside this one.
    assert.equal(await written("a", `../${path.basename(folder)}/x.tgz`), "file:../x.tgz");
    assert.equal(await written("b", "https://example.com/x.tgz"), "https://example.com/x.tgz");
  });

  it("warns of a kubeconfig that is not there", async () => {
    const { status, stderr } = await runCli(["init", "--kubeconfig", "nope", "--gardener-version", "1.140.5"]);
    assert.equal(status, 0);
    assert.match(stderr, /^warning: nope: it does not exist \[file-unreadable\]/);
  });

  it("says why it cannot write", async () => {
    const { status, stderr } = await runCli(["init", path.join(scratchFolder({ taken: "" }), "taken")]);
    assert.equal(status, 1);
    assert.match(stderr, /cannot write the project: .*taken.* \[file-unwritable\]\n\s+fix: /);
  });

  it("makes no project inside its own", async () => {
    const folder = scratchFolder();
    await runCli(["init", folder]);
    const inside = path.join(folder, "landscapes/dev");
    const { status, stderr } = await runCli(["init", inside, "--stack", "prod"]);
    assert.match(stderr, /project-nested/);
    assert.deepEqual([status, readdirSync(inside)], [1, ["landscape.yaml"]]);
  });

  for (const [file, text, reason] of [
    ["index.js", "mine", /index\.js.*exists already/s],
    ["package.json", '{"type": "module"}', /ES module/],
    ["package.json", '{"name": ', /package\.json/],
  ]) {
    it(`writes nothing beside ${file} with ${text}`, async () => {
      const folder = scratchFolder({ [file]: text });
      const { status, stderr } = await runCli(["init", folder]);
      assert.match(stderr, reason);
      assert.deepEqual([status, readdirSync(folder), read(folder, file)], [1, [file], text]);
    });
  }
});
