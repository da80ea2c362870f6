import assert from "node:assert/strict";
import { kinds } from "../../cluster/kinds";
import { startCluster } from "../../sandbox/cluster/cluster";

describe("a stand-in's watch", () => {
  // The sandbox's etcd cannot tell a watch cache that it is current, so a watch that asks for that never begins.
  it("gives an existing object after other kinds have been written", async () => {
    const { client, stop } = await startCluster({ crds: false, controllers: [] });
    try {
      const metadata = { namespace: "default", name: "first" };
      await client.create(kinds.secret, { metadata });
      await client.create(kinds.namespace, { metadata: { name: "later" } });
      const { value } = await client.watch(kinds.secret, metadata, AbortSignal.timeout(20_000)).next();
      assert.deepEqual([value?.type, value?.object.metadata.name], ["ADDED", "first"]);
    } finally {
      await stop();
    }
  });
});
