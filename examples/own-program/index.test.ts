import { strict as assert } from "node:assert";
import { test } from "node:test";
import * as pulumi from "@pulumi/pulumi";

import program = require("./index");

test("the web pool keeps its key, so its nodes stay", async () => {
  const mocks: pulumi.runtime.Mocks = {
    newResource: ({ inputs }) => ({ id: "id", state: { ...inputs, userDataSecret: "user-data" } }),
    call: () => ({}),
  };
  // Mocks do not stand in for a cluster: the plan reads a snapshot, which serves previews only.
  const preview = true;
  await pulumi.runtime.setMocks(mocks, "own-program", "dev", preview);
  pulumi.runtime.setAllConfig({ "shootwright:landscape": "../../landscapes/dev/offline.yaml" });

  const { key, userDataSecret } = await program();

  assert.equal(key, "gardener-node-agent-web-2169bb6e2269489d");
  assert.equal(await new Promise((resolve) => userDataSecret.apply(resolve)), "user-data");
});
