import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { readLandscape } from "../../config/read-landscape";
import { checkout } from "../../sandbox/folders";
import { scratchFolder } from "../support/scratch";

describe("the first landscape file of a guide", () => {
  for (const guide of ["landscape", "owned-shoots", "operator", "migration", "fleet", "pipelines"]) {
    it(`is accepted as it stands in ${guide}.md`, () => {
      const [, text] = /```yaml\n(.*?)```/s.exec(readFileSync(path.join(checkout, "docs", `${guide}.md`), "utf8"));
      const folder = scratchFolder({ "landscape.yaml": text });
      assert.deepEqual(readLandscape(path.join(folder, "landscape.yaml")).findings, []);
    });
  }
});

describe("the manual", () => {
  const read = (file) => readFileSync(path.join(checkout, file), "utf8");

  for (const file of ["examples/own-program/index.ts", "examples/own-program/index.test.ts"]) {
    it(`shows ${file} as it is`, () => {
      assert.ok(read("docs/library.md").includes(`\`${file}\`:\n\n\`\`\`ts\n${read(file)}\`\`\`\n`));
    });
  }

  for (const page of ["architecture", "adding-a-feature"]) {
    it(`names only files that exist in ${page}.md`, () => {
      const files = read(`docs/${page}.md`).match(/(?<=`)[\w-]+\/[\w/.-]+\.\w+(?=`)/g);
      assert.deepEqual(
        files.filter((file) => !existsSync(path.join(checkout, file))),
        [],
      );
    });
  }
});
