import assert from "node:assert/strict";
import { kinds } from "../../cluster/kinds";
import { planSeedCredentials } from "../../features/credentials/read/plan-seed-credentials";
import { mendCredentials } from "../../features/credentials/write/mend-credentials";
import { type Cluster, startCluster } from "../../sandbox/cluster/cluster";
import { cloudShoot, createAll, machineClass, madeUpLogin, setSource } from "../../sandbox/seed/cloud-shoot";
import { secretTexts } from "../../sandbox/stand-ins/machine-controller";

const [old, current, next] = [madeUpLogin("aws", "old"), madeUpLogin("aws", "new"), madeUpLogin("aws", "next")];

describe("a change between the list of class secrets and the patch", function () {
  this.timeout(120_000);
  let cluster: Cluster;

  before(async () => {
    cluster = await startCluster({ controllers: [] });
  });

  after(() => cluster?.stop());

  /** Mends a shoot with one stale secret `a`, and has `meanwhile` happen after the first plan. */
  async function race(namespace: string, meanwhile: (ref: { namespace: string; name: string }) => Promise<unknown>) {
    const { client } = cluster;
    const ref = { namespace, name: "a" };
    const stale = machineClass(namespace, "a", { data: old.inClass, byReference: true });
    await createAll(client, [...cloudShoot(namespace, "aws", current.source), ...stale]);
    let plans = 0;
    const plan = async () => {
      const planned = await planSeedCredentials({ source: async () => client }, { cluster: "seed", providers: {} });
      if (plans++ === 0) await meanwhile(ref);
      return planned;
    };
    return {
      ...(await mendCredentials({ client, plan, progress: () => undefined })),
      data: await secretTexts(client, ref),
    };
  }

  it("does not bring back a secret that has vanished", async () => {
    const result = await race("vanished", (ref) => cluster.client.delete(kinds.secret, ref));
    assert.deepEqual(result, { updated: [], errors: [], data: {} });
    assert.equal(await cluster.client.get(kinds.secret, { namespace: "vanished", name: "a" }), undefined);
  });

  it("does not put back keys that the extension has just removed", async () => {
    const data = { providerAccessKeyId: null, providerSecretAccessKey: null };
    const result = await race("reset", (ref) => cluster.client.mergePatch(kinds.secret, ref, { data }));
    assert.deepEqual(result, { updated: [], errors: [], data: { userData: "boot a" } });
  });

  it("ends on the keys of a further rotation", async () => {
    const result = await race("rotated", ({ namespace }) => setSource(cluster.client, namespace, next.source));
    assert.deepEqual(result, { updated: ["rotated/a"], errors: [], data: { userData: "boot a", ...next.inClass } });
  });

  it("reports a secret that has become immutable", async () => {
    const result = await race("frozen", (ref) => cluster.client.mergePatch(kinds.secret, ref, { immutable: true }));
    assert.deepEqual(
      result.errors.map(({ code }) => code),
      ["credentials-secret-immutable"],
    );
    assert.deepEqual(result.data, { userData: "boot a", ...old.inClass });
  });
});
