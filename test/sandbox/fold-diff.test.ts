import assert from "node:assert/strict";
import { foldDiff } from "../../sandbox/pulumi/fold-diff";

describe("foldDiff", () => {
  it("folds a whole OperatingSystemConfig down to its name, in colour too", () => {
    const heading = "\u001b[32m  + shootwright:nodes:OperatingSystemConfig: (create)";
    const body = ["      files: {", '          name: "inner"', "", "      }", '      name     : "cpu-init"'];
    assert.deepEqual(foldDiff([heading, ...body, "Resources:"].join("\n")).split("\n"), [
      heading,
      '      name: "cpu-init"',
      "      (4 more lines, left out of this example)",
      "Resources:",
    ]);
  });

  it("leaves an update as it is", () => {
    const update = "  ~ shootwright:nodes:OperatingSystemConfig: (update)\n      ~ maxPods: 100 => 200\n";
    assert.equal(foldDiff(update), update);
  });
});
