import assert from "node:assert/strict";
import { Cancelled, cancellable } from "../../cluster/cancellation";
import { kinds } from "../../cluster/kinds";
import { KubeClient } from "../../cluster/kube-client";
import { waitFor } from "../../cluster/wait";
import { kubeconfigOf } from "../../features/garden/plan/kubeconfig";
import { GardenClient, seen } from "../../features/migration/read/garden-client";
import { drive } from "../../features/shared/write/drive";
import { createAuthority, issueCertificate } from "../../sandbox/cluster/certificates";
import { startGarden, status } from "../migration/scripted-garden";

const ref = { namespace: "a", name: "b" };
const stored = [200, { apiVersion: "v1", kind: "Secret", metadata: ref }];
const waiting = { subject: "it", timeoutSeconds: 60, progress() {} };

describe("a cancel", () => {
  let [ca, access, server, client, cancel, answer] = [];
  const run = (work) => cancellable(cancel.signal, work);
  const patch = () => client.mergePatch(kinds.secret, ref, {});
  const cancelAnd = (step) => () => {
    cancel.abort();
    return step;
  };

  before(async () => {
    ca = createAuthority({ commonName: "test" });
    const { certificate, key } = issueCertificate(ca, { commonName: "admin", key: ca.key });
    server = await startGarden(ca, "127.0.0.1", () => answer());
    access = { server: server.url, authority: btoa(ca.certificate), certificate: btoa(certificate), key: btoa(key) };
  });
  beforeEach(async () => {
    client = await KubeClient.open("seed", { text: kubeconfigOf(access) }, { retryDelayMs: 1 });
    [cancel, answer, server.requests.length] = [new AbortController(), () => stored, 0];
  });
  afterEach(() => client.close());
  after(() => server.stop());

  it("stops every kind of write, also of a client that the step opens, and no read", async () => {
    cancel.abort();
    for (const write of [
      patch,
      () => client.create(kinds.secret, { metadata: ref }),
      () => client.delete(kinds.secret, ref),
      () => client.request("PUT", "/a", {}),
      () => seen(GardenClient.with("garden", access, (garden) => garden.delete("/a"))),
    ]) {
      await assert.rejects(run(write), Cancelled);
    }
    await run(() => client.get(kinds.secret, ref));
    assert.deepEqual(server.requests, ["GET /api/v1/namespaces/a/secrets/b"]);
  });

  it("leaves the other writers of the process alone", async () => {
    cancel.abort();
    await assert.rejects(run(patch), Cancelled);
    assert.ok(await patch());
  });

  it("awaits the answer to the write in flight, and stops the next", async () => {
    answer = cancelAnd(stored);
    const answers = [];
    const write = async () => answers.push(await patch());
    await assert.rejects(
      run(() => drive(waiting, async () => ({ why: "again", write }))),
      Cancelled,
    );
    assert.deepEqual([answers.length, server.requests.length], [1, 1]);
  });

  it("stops the retry of a write", async () => {
    answer = cancelAnd(status(429));
    await assert.rejects(run(patch), Cancelled);
    assert.equal(server.requests.length, 1);
  });

  it("withdraws the writes that wait for a connection", async () => {
    answer = () => "stall";
    const writes = run(() => Promise.allSettled(Array.from({ length: 40 }, patch)));
    await waitFor(waiting, async () => (server.requests.length === 32 ? { done: true } : { waiting: "" }));
    cancel.abort();
    client.close();
    assert.equal((await writes).filter(({ reason }) => reason instanceof Cancelled).length, 8);
    assert.equal(server.requests.length, 32);
  });

  it("ends a wait without another look", async () => {
    const look = cancelAnd(Promise.resolve({ waiting: "not yet" }));
    await assert.rejects(
      run(() => waitFor(waiting, look)),
      /^Cancelled: cancelled while waiting for it: not yet$/,
    );
  });
});
