import assert from "node:assert/strict";
import { ApiError } from "../../cluster/api-error";
import { kinds } from "../../cluster/kinds";
import { ListsOnce } from "../../cluster/lists-once";

describe("lists for all shoots of a seed", () => {
  const secrets = ["a/ca", "a/key", "b/ca"].map((path) => ({
    metadata: { namespace: path.split("/")[0], name: path.split("/")[1] },
  }));

  /** What each shoot is told of a secret, and which namespaces the seed was asked about. */
  async function ask(query, { status = undefined, forAll = true, redacted = false } = {}) {
    const asked = [];
    async function* list(_kind, { namespace, name }) {
      asked.push(namespace ?? "all");
      if (status && !namespace) throw new ApiError("list", status, "");
      yield* secrets.filter(
        ({ metadata: it }) => it.namespace === (namespace ?? it.namespace) && it.name === (name ?? it.name),
      );
    }
    const lists = new ListsOnce({ list, redacted });
    const answers = await Promise.all(
      [..."abca"].map((namespace) => lists.list(kinds.secret, { ...query(namespace), namespace }, forAll)),
    );
    return [answers.map(({ length }) => length).join(""), asked.join()];
  }
  const ca = () => ({ name: "ca" });

  it("answers each shoot from one list, also about a name that differs from shoot to shoot", async () => {
    assert.deepEqual(await ask(() => ({})), ["2102", "all"]);
    assert.deepEqual(await ask(ca), ["1101", "all"]);
    assert.deepEqual(await ask((shoot) => ({ name: shoot === "a" ? "key" : "ca", namesOnly: true })), ["1101", "all"]);
  });

  it("asks once for each shoot where told so, of a snapshot, and without the right to list more", async () => {
    assert.deepEqual(await ask(ca, { forAll: false }), ["1101", "a,b,c"]);
    assert.deepEqual(await ask(ca, { redacted: true }), ["1101", "a,b,c"]);
    assert.deepEqual(await ask(ca, { status: 403 }), ["1101", "all,a,b,c"]);
    await assert.rejects(ask(ca, { status: 500 }), { status: 500 });
  });
});
