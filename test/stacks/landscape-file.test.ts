import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { secretsFromEnvironment } from "../../config/secret-ref";
import { openLandscape } from "../../planner/open-landscape";
import { generatedFiles } from "../../scripts/generated-files";
import { scratchFolder } from "../support/scratch";

const head = "apiVersion: shootwright/v1\nkind: Landscape\n";

function open(text, files = {}) {
  const file = path.join(scratchFolder({ "landscape.yaml": text, ...files }), "landscape.yaml");
  const { value, findings } = openLandscape(file, secretsFromEnvironment({}), new Date(0));
  return {
    value,
    findings,
    places: findings.map(({ location }) => `${path.basename(location.file)}:${location.line}`).sort(),
  };
}

describe("the landscape file", () => {
  it("needs no section, and reads an emptied one as absent", () => {
    assert.deepEqual(open(head).findings, []);
    assert.deepEqual(open(`${head}seeds:\nrolls:\n  approved:\n`).value.landscape.spec.rolls, { approved: [] });
  });

  it("gives all of its faults at once, and those of its manifests, each with its line", () => {
    const text = `${head}gardenerVersion: 1.140\nclusters:\n  eu: {kubeconfig: a, snapshot: b}\nseeds:\n- cluster: us\n  shoots:\n  - manifests: [shop.yaml]\n    ownr: stack\n`;
    const shop =
      "apiVersion: core.gardener.cloud/v1beta1\nkind: Shoot\nmetadata: {name: a}\nspec: {provider: {type: 5}}\n";
    const { value, findings, places } = open(text, { "shop.yaml": shop });
    assert.equal(value, undefined);
    assert.deepEqual(places, [
      "landscape.yaml:10",
      "landscape.yaml:3",
      "landscape.yaml:5",
      "landscape.yaml:7",
      "shop.yaml:4",
    ]);
    assert.ok(findings.every(({ fix }) => fix.length > 0));
    assert.match(findings.map(({ message }) => message).join(), /1\.140\b/);
  });

  for (const [code, body] of [
    ["seed-duplicate", "clusters: {a: {snapshot: x}}\nseeds: [{cluster: a}, {cluster: a}]"],
    ["gardener-version-missing", "clusters: {a: {snapshot: x}}\nseeds: [{cluster: a, shoots: [{manifests: [x]}]}]"],
    ["cluster-unknown", "seeds: [{cluster: constructor}]"],
    ["landscape-count", `---\n${head}`],
  ]) {
    it(`is refused with ${code}`, () => assert.equal(open(head + body).findings[0].code, code));
  }

  it("has generated files that are current", () => {
    for (const [file, text] of Object.entries(generatedFiles())) {
      assert.ok(
        readFileSync(path.join(__dirname, "../..", file), "utf8") === text,
        `${file} is stale: npm run generate`,
      );
    }
  });
});
