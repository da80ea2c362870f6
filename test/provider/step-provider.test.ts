import assert from "node:assert/strict";
import { z } from "zod";
import { asSecret, isSecret } from "../../features/shared/write/wire-values";
import { StepProvider } from "../../provider/step-provider";

const urn = "urn:pulumi:dev::p::shootwright:a:Parent$shootwright:a:Thing::name";

function providerWith(overrides = {}) {
  const logged = [];
  const step = {
    type: "shootwright:a:Thing",
    inputs: z.looseObject({}),
    ignoredInDiff: ["basedOn"],
    pendingWork: async () => undefined,
    apply: async () => ({}),
    ...overrides,
  };
  return { logged, provider: new StepProvider([step], () => ({ log: (_severity, line) => logged.push(line) })) };
}

describe("steps as Pulumi resources", () => {
  it("sees no change in the order of keys, or in a guard", async () => {
    const { provider } = providerWith();
    const olds = { a: { x: 1, y: 2 }, basedOn: "1" };
    const state = await provider.create(urn, olds);
    assert.equal(await provider.diff(urn, state, olds, { basedOn: "2", a: { y: 2, x: 1 } }), undefined);
  });

  it("names exactly the paths that changed, and none inside a secret", async () => {
    const { provider } = providerWith();
    const olds = { files: { "/a.b": "1", "/same": "s", "/gone": "g" }, keys: asSecret({ old: "1" }) };
    const news = { files: { "/a.b": "2", "/same": "s", "/new": "n" }, keys: asSecret({ other: "2" }) };
    assert.deepEqual(await provider.diff(urn, await provider.create(urn, olds), olds, news), [
      { path: '["files"]["/a.b"]', kind: "update" },
      { path: '["files"]["/gone"]', kind: "delete" },
      { path: '["files"]["/new"]', kind: "add" },
      { path: '["keys"]', kind: "update" },
    ]);
  });

  it("reports a change, with its cause, when only the cluster is short of the inputs", async () => {
    const { provider, logged } = providerWith({ pendingWork: async () => "it was deleted" });
    assert.deepEqual(await provider.diff(urn, await provider.create(urn, { a: 1 }), { a: 1 }, { a: 1 }), []);
    assert.deepEqual(logged, ["it was deleted"]);
  });

  it("hands a step plain values, and keeps the digest of secret inputs secret", async () => {
    const { provider } = providerWith({ apply: async ({ token }) => ({ length: token.length }) });
    const state = await provider.create(urn, { token: asSecret("abc") });
    assert.equal(state.length, 3);
    assert.ok(isSecret(state.inputsDigest));
  });

  it("keeps what a delete needs when the first apply fails", async () => {
    const apply = () => Promise.reject(new Error("no answer"));
    const { provider } = providerWith({ apply, locator: ({ name }) => ({ name }) });
    await assert.rejects(provider.create(urn, { name: "x" }), { message: "no answer", outputs: { name: "x" } });
  });

  it("gives a resource one claim for life, and its replacement another", async () => {
    const seen = [];
    const note = async (_values, { stack, claim }) => void seen.push(`${stack} ${claim}`);
    const { provider } = providerWith({ apply: note, pendingWork: note, delete: note });
    const state = await provider.apply(urn, { a: 2 }, await provider.create(urn, { a: 1 }));
    await provider.diff(urn, state, { a: 2 }, { a: 2 });
    await provider.create(urn, { a: 2 });
    await provider.delete(urn, state);
    assert.match(seen[0], /^p\/dev [\da-f-]{36}$/);
    assert.deepEqual(
      seen.map((each) => each === seen[0]),
      [true, true, true, false, true],
    );
  });

  it("deletes and forgets nothing once a step has failed", async () => {
    const { provider } = providerWith({ apply: () => Promise.reject(new Error("no answer")) });
    await provider.delete(`${urn}-old`, {});
    await assert.rejects(provider.apply(urn, {}, {}), /no answer/);
    await assert.rejects(provider.delete(`${urn}-old`, {}), /not deleted, since name has failed/);
  });
});
