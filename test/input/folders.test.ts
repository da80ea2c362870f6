import assert from "node:assert/strict";
import { chmodSync, cpSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { readManifests } from "../../objects/read-manifests";
import { shootNamed } from "../cli/run-cli";
import { scratchFolder } from "../support/scratch";

function tree(links = {}) {
  const files = { "shoots/a.yaml": "a", "shoots/prod/b.yaml": "b", "other/c.yaml": "c", "other-eu/d.yaml": "d" };
  const base = scratchFolder(
    Object.fromEntries(Object.entries(files).map(([file, name]) => [file, JSON.stringify(shootNamed(name))])),
  );
  for (const [link, target] of Object.entries(links)) symlinkSync(target, path.join(base, link));
  return base;
}

function read(base, pattern) {
  const { parsed, findings } = readManifests([pattern], { base });
  return [
    ...parsed.shoots.map(({ shoot }) => shoot.metadata.name).sort(),
    ...findings.map(({ severity, code, location }) => `${severity} ${code} ${path.basename(location?.file ?? "")}`),
  ];
}

describe("searching folders for manifests", () => {
  it("names a folder that may not be read, where the search needs it", () => {
    // No other user may enter a scratch folder.
    const base = mkdtempSync(path.join(tmpdir(), "shootwright-"));
    cpSync(tree(), base, { recursive: true });
    assert.deepEqual(read(base, "shoots"), ["a", "b"]);
    chmodSync(base, 0o755);
    chmodSync(path.join(base, "shoots/prod"), 0);
    // Permissions do not bind root.
    const isRoot = process.geteuid() === 0;
    if (isRoot) process.seteuid(65534);
    try {
      for (const pattern of ["shoots", "shoots/**/*.yaml", "sho*"]) {
        assert.deepEqual(read(base, pattern), ["a", "error file-unreadable prod"], pattern);
      }
      assert.deepEqual(read(base, "shoots/*.yaml"), ["a"]);
    } finally {
      if (isRoot) process.seteuid(0);
      chmodSync(path.join(base, "shoots/prod"), 0o755);
      rmSync(base, { recursive: true });
    }
  });

  for (const [name, target] of [
    ["gone.yaml", "nowhere"],
    ["staging", "nowhere"],
    ["self.yaml", "self.yaml"],
  ]) {
    it(`names the link ${name} to ${target}, and still reads its neighbours`, () => {
      for (const pattern of ["shoots", "shoots/**/*.yaml"]) {
        assert.deepEqual(read(tree({ [`shoots/${name}`]: target }), pattern), [
          "a",
          "b",
          `error file-unreadable ${name}`,
        ]);
      }
    });
  }

  it("passes over broken links that cannot be what it looks for", () => {
    assert.deepEqual(read(tree({ "shoots/README.md": "x", "shoots/.#a.yaml": "x" }), "shoots"), ["a", "b"]);
    assert.deepEqual(read(tree({ "shoots/staging": "x" }), "shoots/*.yaml"), ["a"]);
  });

  it("follows a link within a link, and ends at one that leads back", () => {
    const links = {
      "shoots/x": "../other",
      "other/y": "../other-eu",
      "other-eu/z": "../other",
      "shoots/prod/up": "..",
    };
    assert.deepEqual(read(tree(links), "shoots"), ["a", "b", "c", "d"]);
  });

  it("reads a hidden file that holds a Shoot, and no other", () => {
    const files = { ".a.yaml": JSON.stringify(shootNamed("a")), ".gitlab-ci.yml": "shootwright: !reference [a]" };
    assert.deepEqual(read(scratchFolder(files), "."), ["a"]);
  });

  it("says once that a glob's folder is not there", () => {
    assert.deepEqual(read(tree(), "nowhere/*.yaml"), ["error no-such-file "]);
  });
});
