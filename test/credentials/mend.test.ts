import assert from "node:assert/strict";
import { ApiError, ClusterError } from "../../cluster/api-error";
import type { Kind } from "../../cluster/kinds";
import { mendCredentials } from "../../features/credentials/write/mend-credentials";
import type { ObjectRef } from "../../objects/kube-object";

const refusal = (status: number) =>
  new ApiError("PATCH", status, JSON.stringify({ kind: "Status", message: "bad value dmFsdWU=" }));

/** Each secret stays stale until a patch succeeds. `fault` says how a try ends otherwise. */
async function mend(names: string[], fault: (name: string, attempt: number) => Error | undefined) {
  const stale = new Set(names);
  const tries: string[] = [];
  const mergePatch = async (_kind: Kind, { name }: ObjectRef) => {
    tries.push(name);
    const error = fault(name, tries.filter((each) => each === name).length);
    if (error) throw error;
    stale.delete(name);
    return { apiVersion: "v1", kind: "Secret", metadata: { name } };
  };
  const plan = async () => {
    const changes = new Map([["key", "dmFsdWU="]]);
    const writes = [...stale].map((name) => ({ target: { namespace: "ns", name, resourceVersion: "1" }, changes }));
    return { actions: [], findings: [], wasRead: true, writes };
  };
  return { tries, ...(await mendCredentials({ client: { mergePatch }, plan, progress: () => undefined })) };
}

describe("writing credentials", () => {
  it("tries again after a passing fault", async () => {
    for (const error of [refusal(409), refusal(500), new ClusterError("connection reset")]) {
      const result = await mend(["a"], (_, attempt) => (attempt === 1 ? error : undefined));
      assert.deepEqual(result, { tries: ["a", "a"], updated: ["ns/a"], errors: [] });
    }
  });

  it("tries a refused secret once, goes on, and withholds the answer", async () => {
    const { tries, updated, errors } = await mend(["a", "b"], (name) => (name === "a" ? refusal(403) : undefined));
    assert.deepEqual([tries, updated, errors.map(({ subject }) => subject)], [["a", "b"], ["ns/b"], ["ns/a"]]);
    assert.doesNotMatch(JSON.stringify(errors), /dmFsdWU/);
  });

  it("gives up on a secret that someone keeps changing", async () => {
    const { errors } = await mend(["a"], () => refusal(409));
    assert.match(errors[0]?.message ?? "", /still stale in key: it was not current after 4 rounds/);
  });

  it("does not wait out a silent server once for every secret", async () => {
    const names = Array.from({ length: 200 }, (_, index) => `s${index}`);
    const { tries, errors } = await mend(names, () => new ClusterError("no answer for 60 s"));
    assert.ok(tries.length < 100);
    assert.equal(errors.length, 200);
  });
});
