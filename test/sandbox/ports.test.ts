import assert from "node:assert/strict";
import { freePort } from "../../sandbox/cluster/server";

describe("the sandbox's ports", () => {
  it("are not given out twice, though nothing listens on them yet", async () => {
    const ports = new Set();
    for (let count = 0; count < 500; count++) ports.add(await freePort());
    assert.equal(ports.size, 500);
  });
});
