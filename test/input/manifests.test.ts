import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import path from "node:path";
import { readManifests } from "../../objects/read-manifests";
import { scratchFolder } from "../support/scratch";

const shoot = (name, more = "") => `apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata: {name: ${name}, namespace: garden-dev}
spec:
  provider: {type: local, workers: []}
${more}`;
const profile = "apiVersion: core.gardener.cloud/v1beta1\nkind: CloudProfile\nmetadata: {name: local}\nspec: {}\n";

function read(files, patterns, options = {}) {
  const { value, findings } = readManifests(patterns, { base: scratchFolder(files), ...options });
  return {
    shoots: value?.shoots.map(({ id }) => id.replace("garden-dev/", "")),
    profiles: value?.cloudProfiles.length,
    findings: findings.map(({ severity, code }) => `${severity} ${code}`),
  };
}

describe("reading manifests", () => {
  const tree = {
    "shoots/a.yaml": `${shoot("a")}---\napiVersion: v1\nkind: Secret\n---\n${profile}`,
    "shoots/deep/B.YML": shoot("b"),
    "shoots/values.yaml": "replicas: 1",
    "shoots/notes.txt": shoot("text"),
    "shoots/.old/c.yaml": shoot("hidden"),
    "odd [1].yaml": shoot("odd"),
  };

  it("searches a folder, and ignores other kinds, other files and hidden folders", () => {
    assert.deepEqual(read(tree, ["shoots"]), { shoots: ["a", "b"], profiles: 1, findings: [] });
  });

  it("takes globs, names that look like globs, and standard input", () => {
    const { shoots } = read(tree, ["shoots/*.yaml", "odd [1].yaml", "*/de*", "-"], { stdin: Buffer.from(shoot("in")) });
    assert.deepEqual(shoots, ["a", "odd", "b", "in"]);
  });

  it("counts a file once, however it is named", () => {
    const base = scratchFolder({ "a.yaml": shoot("a", "  purpose: 1") });
    symlinkSync("a.yaml", path.join(base, "link.yaml"));
    assert.equal(readManifests(["a.yaml", "./a.yaml", "link.yaml", "*.yaml", "."], { base }).findings.length, 1);
  });

  it("reports the problems of all files at once", () => {
    const files = { "a.yaml": shoot("a", "  kubernetes: {version: 1.30}"), "b.yaml": "a: [" };
    assert.deepEqual(read(files, ["a.yaml", "b.yaml", "c.yaml", "d/*.yaml"]).findings, [
      "error no-such-file",
      "error no-such-file",
      "error input-syntax",
      "error wrong-type",
    ]);
  });

  it("refuses two different Shoots of one name, and accepts two equal ones", () => {
    const files = { "a.yaml": shoot("a"), "b.yaml": shoot("a", "  region: x"), "c.yaml": shoot("a") };
    assert.deepEqual(read(files, ["a.yaml", "b.yaml"]).findings, ["error duplicate-manifest"]);
    assert.deepEqual(read(files, ["a.yaml", "c.yaml"]).shoots, ["a"]);
  });

  it("refuses an empty pipe, which is how a failed renderer looks", () => {
    assert.deepEqual(read({}, ["-"], { stdin: Buffer.alloc(0) }).findings, ["error no-manifests"]);
    assert.deepEqual(read({}, ["."], { mayBeEmpty: true }).shoots, []);
  });

  for (const [right, wrong] of [
    ["kind: Shoot", "kind: shoot"],
    ["kind: Shoot", "kind: Shot"],
    ["kind: Shoot", ""],
    ["kind: Shoot", "kind: Cluster"],
    ["core.gardener.cloud", "gardener.cloud"],
    ["apiVersion:", "apiversion:"],
  ]) {
    it(`does not ignore a Shoot with "${wrong}" for "${right}"`, () => {
      const files = { "a.yaml": shoot("a"), "b.yaml": shoot("b").replace(right, wrong) };
      assert.deepEqual(read(files, ["."]).findings, ["error unknown-kind"]);
    });
  }

  it("passes over a broken neighbour only if it cannot be a Shoot", () => {
    const files = { "a.yaml": shoot("a"), "ci.yaml": "run: {{ x }}" };
    assert.deepEqual(read(files, ["."]).findings, ["warning unrendered-template"]);
    assert.deepEqual(read({ ...files, "ci.yaml": shoot("{{ x }}") }, ["."]).findings, ["error unrendered-template"]);
  });

  it("warns that a Kustomization is not applied", () => {
    const files = {
      "a.yaml": shoot("a"),
      "k.yaml": "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization",
    };
    assert.deepEqual(read(files, ["."]).findings, ["warning kustomization-ignored"]);
  });

  it("gives a namespace only to Shoots without one", () => {
    const files = { "a.yaml": shoot("a"), "b.yaml": shoot("b").replace(", namespace: garden-dev", "") };
    const { value } = readManifests(["."], { base: scratchFolder(files), namespace: "garden-x" });
    assert.deepEqual(
      value.shoots.map(({ shoot }) => shoot.metadata.namespace),
      ["garden-dev", "garden-x"],
    );
  });
});
