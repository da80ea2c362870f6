import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { runCli } from "../cli/run-cli";
import { scratchFolder } from "../support/scratch";

const head = "# Ours.\nname:   ours   # aligned\n\nruntime: nodejs\n";
const entry = (indent) => `${indent}- name: shootwright\n${indent}  path: plugin\n`;
const inFlow = '{"name":"shootwright","path":"plugin"}';
const landscape = "shootwright:landscape: landscapes/dev/landscape.yaml";

async function init(files, ...args) {
  const folder = scratchFolder(files);
  const result = await runCli(["init", folder, ...args]);
  return { ...result, folder, read: (file) => readFileSync(path.join(folder, file), "utf8") };
}

describe("shootwright init in an existing Pulumi project", () => {
  it("adds the plugin, the dependency and a landscape, and leaves the program and its SDK alone", async () => {
    const packageJson = '{\n\t"type": "module",\n\t"dependencies": {\n\t\t"@pulumi/pulumi": "3.200.0"\n\t}\n}\n';
    const files = { "Pulumi.yaml": head, "index.ts": "mine", "package.json": packageJson };
    const { status, stdout, folder, read } = await init(files, "--package", "file:x.tgz");
    assert.deepEqual([status, read("index.ts"), existsSync(path.join(folder, "index.js"))], [0, "mine", false]);
    const added = ',\n\t\t"@pulumi/kubernetes": "^4.25.0",\n\t\t"shootwright": "file:x.tgz"';
    assert.equal(read("package.json"), packageJson.replace('"3.200.0"', `"3.200.0"${added}`));
    assert.equal(read("Pulumi.dev.yaml"), `config:\n  ${landscape}\n`);
    assert.match(read("plugin/pulumi-resource-shootwright"), /shootwright\/plugin/);
    assert.match(stdout, /GardenerLandscape\.create.*pulumi stack init dev/s);

    const once = read("Pulumi.yaml");
    assert.equal((await runCli(["init", folder, "--stack", "prod"])).status, 0);
    assert.equal(read("Pulumi.yaml"), once);
  });

  // The addition goes between the two halves.
  for (const [title, before, added, after = ""] of [
    ["no plugins", head, `plugins:\n  providers:\n${entry("    ")}`],
    ["no last line end", head.trimEnd(), `\nplugins:\n  providers:\n${entry("    ").trimEnd()}`],
    ["a closing comment", head, `plugins:\n  providers:\n${entry("    ")}`, "\n# The end.\n"],
    ["a text block", `${head}description: |\n  a\n  b\n`, `plugins:\n  providers:\n${entry("    ")}`],
    ["empty plugins", "plugins: # none\n", `  providers:\n${entry("    ")}`, head],
    ["other plugins", "plugins:\n    analyzers: []\n", `    providers:\n${entry("      ")}`, head],
    ["empty providers", "plugins:\n  providers:\n", entry("    "), head],
    ["a provider", "plugins:\n  providers:\n  - name: a # first\n    path: a\n", entry("  "), `\n${head}`],
    ["an empty list", `${head}plugins: { providers: [`, inFlow, "] }\n"],
    ["a list on one line", `${head}plugins:\n  providers: [ {name: a, path: a}`, `, ${inFlow}`, " ] # one\n"],
    ["a runtime with options", "name: a\nruntime:\n  name: nodejs\n", `plugins:\n  providers:\n${entry("    ")}`],
  ]) {
    it(`keeps every character of a Pulumi.yaml with ${title}, however it was saved`, async () => {
      for (const saved of [(text) => text, (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`]) {
        const { read, stderr } = await init({ "Pulumi.yaml": saved(before + after) });
        assert.equal(read("Pulumi.yaml"), saved(before + added + after), stderr);
      }
    });
  }

  for (const [before, added] of [
    ["encryptionsalt: v1:a\nconfig:\n    aws:region: eu-west-1 # ours\n", `    ${landscape}\n`],
    ["encryptionsalt: v1:a\n", `config:\n  ${landscape}\n`],
    ["# Nothing yet.\n", `config:\n  ${landscape}\n`],
  ]) {
    it(`adds to the stack file ${JSON.stringify(before)}`, async () => {
      const { read, stdout } = await init({ "Pulumi.yaml": head, "Pulumi.dev.yaml": before });
      assert.equal(read("Pulumi.dev.yaml"), before + added);
      assert.match(stdout, /pulumi stack select dev/);
    });
  }

  it("follows main, stackConfigDir and the project file's format", async () => {
    const project = { name: "ours", runtime: "nodejs", main: "bin/index.js", stackConfigDir: "stacks" };
    const { read } = await init({ "Pulumi.json": JSON.stringify(project, undefined, 2) });
    assert.deepEqual(JSON.parse(read("Pulumi.json")), { ...project, plugins: { providers: [JSON.parse(inFlow)] } });
    const config = { "shootwright:landscape": "../landscapes/dev/landscape.yaml" };
    assert.deepEqual(JSON.parse(read("stacks/Pulumi.dev.json")), { config });
  });

  it("puts the plugin where the program's packages are", async () => {
    const { read } = await init({ "Pulumi.yml": `${head}main: infra/\n`, "infra/package.json": "{}" });
    assert.match(read("Pulumi.yml"), /path: infra\/plugin\n$/);
    assert.match(read("infra/package.json") + read("infra/plugin/pulumi-resource-shootwright"), /file:.*servePlugin/s);
    assert.equal(read("Pulumi.dev.yml"), `config:\n  ${landscape}\n`);
  });

  for (const [files, reason] of [
    [{ "Pulumi.yaml": "name: ours\nruntime: python\n" }, /Pulumi\.yaml:2.*not nodejs/],
    [{ "Pulumi.yaml": "name: [\n" }, /Pulumi\.yaml/],
    [{ "Pulumi.yaml": "" }, /Pulumi\.yaml.*empty/],
    [{ "Pulumi.yaml": `${head}a: &a {analyzers: []}\nplugins: *a\n` }, /cannot add to its plugins\.providers/],
    [{ "Pulumi.yaml": head, "Pulumi.dev.yaml": "config:\n  shootwright:landscape: a.yaml\n" }, /names a landscape/],
  ]) {
    it(`writes nothing, and says ${reason}`, async () => {
      const { status, stderr, folder, read } = await init(files);
      assert.match(stderr, reason);
      assert.deepEqual([status, Object.fromEntries(readdirSync(folder).map((file) => [file, read(file)]))], [1, files]);
    });
  }
});
