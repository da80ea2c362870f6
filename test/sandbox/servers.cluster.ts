import assert from "node:assert/strict";
import { kinds } from "../../cluster/kinds";
import { KubeClient } from "../../cluster/kube-client";
import { startApiServer } from "../../sandbox/cluster/api-server";
import { startCluster } from "../../sandbox/cluster/cluster";
import { startEtcd } from "../../sandbox/cluster/etcd";

describe("the sandbox's servers", function () {
  this.timeout(120_000);
  const stops = [];
  const kept = (server) => {
    stops.unshift(server.stop);
    return server;
  };
  after(async () => {
    for (const stop of stops) await stop();
  });

  it("start again on the same data, keys and port, beside another cluster", async () => {
    const bare = { crds: false, controllers: [] };
    const [first, other] = await Promise.all([startCluster(bare).then(kept), startCluster(bare).then(kept)]);
    const { metadata } = await first.client.create(kinds.namespace, { metadata: { name: "kept" } });
    await first.stop();

    const etcd = kept(await startEtcd({ dataFolder: first.etcd.dataFolder }));
    kept(await startApiServer({ etcdUrl: etcd.url, authority: first.authority, port: first.port }));
    const client = await KubeClient.open("again", { path: first.kubeconfig });
    assert.equal((await client.get(kinds.namespace, metadata)).metadata.uid, metadata.uid);
    assert.equal(await other.client.get(kinds.namespace, metadata), undefined);
    client.close();
  });

  it("fail with the server's own words", async () => {
    await assert.rejects(
      startCluster({ flags: ["--mistyped=1"] }),
      /ended while starting[\s\S]*unknown flag: --mistyped/,
    );
  });
});
