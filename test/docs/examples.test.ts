import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { readLandscape } from "../../config/read-landscape";
import { checkout } from "../../sandbox/folders";
import { scratchFolder } from "../support/scratch";

describe("the first landscape file of a guide", () => {
  for (const guide of ["landscape", "owned-shoots", "operator", "migration"]) {
    it(`is accepted as it stands in ${guide}.md`, () => {
      const [, text] = /```yaml\n(.*?)```/s.exec(readFileSync(path.join(checkout, "docs", `${guide}.md`), "utf8"));
      const folder = scratchFolder({ "landscape.yaml": text });
      assert.deepEqual(readLandscape(path.join(folder, "landscape.yaml")).findings, []);
    });
  }
});
