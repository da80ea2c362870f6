import assert from "node:assert/strict";
import { kinds } from "../../cluster/kinds";
import { listAll } from "../../cluster/object-source";
import { parseSnapshot } from "../../cluster/snapshot-source";

const secret = (namespace, name, more = {}, labels = {}) => ({
  apiVersion: "v1",
  kind: "Secret",
  metadata: { namespace, name, labels },
  ...more,
});
const snapshot = (...items) => parseSnapshot(JSON.stringify({ kind: "List", items }), "seed.json");
const codes = ({ findings }) => findings.map(({ code }) => code);

describe("a snapshot as a source of objects", () => {
  it("selects by kind, group, namespace, name and labels", async () => {
    const { value } = snapshot(
      secret("a", "x", {}, { role: "ca" }),
      secret("a", "y", {}, { role: "" }),
      secret("b", "x"),
      { ...secret("a", "z"), apiVersion: "example.org/v1" },
    );
    const names = async (query) =>
      (await listAll(value, kinds.secret, query)).map(({ metadata }) => metadata.namespace + metadata.name);
    assert.deepEqual(await names({}), ["ax", "ay", "bx"]);
    assert.deepEqual(await names({ namespace: "a" }), ["ax", "ay"]);
    assert.deepEqual(await names({ name: "x" }), ["ax", "bx"]);
    assert.deepEqual(await names({ labels: { role: true } }), ["ax", "ay"]);
    assert.deepEqual(await names({ labels: { role: "ca" } }), ["ax"]);
    assert.equal(await value.get(kinds.secret, { namespace: "b", name: "y" }), undefined);
  });

  it("stores stringData as the API server would", async () => {
    const { value } = snapshot(secret("a", "x", { data: { p: "b2xk", q: "cQ==" }, stringData: { p: "new" } }));
    assert.deepEqual(
      await value.get(kinds.secret, { namespace: "a", name: "x" }),
      secret("a", "x", { data: { p: "bmV3", q: "cQ==" } }),
    );
  });

  it("takes an empty List for an empty cluster, but not an empty or a wrong file", () => {
    assert.ok(snapshot().value);
    assert.deepEqual(codes(parseSnapshot("# nothing\n---\n", "f")), ["snapshot-empty"]);
    assert.deepEqual(codes(parseSnapshot("No resources found", "f")), ["wrong-type"]);
    assert.equal(parseSnapshot("apiVersion: v1\nkind: Config\nclusters: []", "f").value, undefined);
  });

  it("refuses two states of one object", () => {
    assert.ok(snapshot(secret("a", "x"), secret("a", "x")).value);
    assert.deepEqual(codes(snapshot(secret("a", "x"), secret("a", "x", { data: {} }))), ["duplicate-object"]);
  });
});
