import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { ScratchLandscape } from "../../sandbox/example-kit";
import { Workspace } from "../../sandbox/pulumi/workspace";
import { listOf } from "../cli/run-cli";

describe("a preview of the garden from a snapshot", function () {
  this.timeout(120_000);

  it("shows the Garden, says what it leaves out, and is refused by up", async () => {
    const landscape = new ScratchLandscape("operator");
    landscape.edit("landscape.yaml", "kubeconfig: ./runtime.kubeconfig", "snapshot: empty.json");
    writeFileSync(landscape.path("empty.json"), JSON.stringify(listOf([])));
    const workspace = await Workspace.create({ landscape: landscape.path(), kubernetesProvider: true });
    try {
      const { changes, diagnostics } = await workspace.preview();
      assert.equal(changes.find(({ type }) => type === "shootwright:garden:GardenObject").op, "create");
      assert.match(diagnostics.map(({ message }) => message).join(""), /cannot render the operator's objects/);
      assert.match((await workspace.tryUp()).output, /\[snapshot-in-update\]/);
    } finally {
      await workspace.remove();
    }
  });
});
