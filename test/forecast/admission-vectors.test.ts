import assert from "node:assert/strict";
import { applyManifest } from "../../features/forecast/plan/apply-manifest";
import { forecastFleet } from "../../features/forecast/plan/forecast-fleet";
import { ownershipOf } from "../../features/forecast/plan/ownership";
import { unknownFields } from "../../features/forecast/plan/unknown-fields";
import { isFatal } from "../../findings/problem";
import { version } from "../../gardener/version";
import { behaviourOf } from "../../gardener/version-table";
import { isMapping } from "../../input/document";
import { cloudProfileSchema } from "../../objects/cloud-profile";
import { shootSchema } from "../../objects/shoot";
import { readVectors } from "../vectors/read-vectors";
import { fieldsV1, managerOf } from "./managed-fields";

/** The parsed Shoot, with the fields of its spec that the schema drops. */
function wholeShoot(written) {
  const withRest = (parsed, given) => {
    if (Array.isArray(parsed)) return parsed.map((item, index) => withRest(item, given?.[index]));
    if (!isMapping(parsed) || !isMapping(given)) return parsed;
    const fields = Object.entries(parsed).map(([key, value]) => [key, withRest(value, given[key])]);
    return { ...given, ...Object.fromEntries(fields) };
  };
  const shoot = shootSchema.parse(written);
  return { ...shoot, spec: withRest(shoot.spec, written.spec) };
}

/** What the server records for the vector's history: a patch takes the fields that it changes from their owner. */
function managedFields({ history: { method, manifest, patchByOthers }, stored }) {
  const first = fieldsV1({ spec: manifest.spec });
  const patched = {};
  for (const { path, value } of patchByOthers ?? []) {
    const steps = path.split("/").slice(1);
    const pool = (step) => (step === "-" ? value : stored.spec.provider.workers[step]).name;
    const names = steps.map((step, at) => (steps[at - 1] === "workers" ? `k:{"name":"${pool(step)}"}` : `f:${step}`));
    const last = names.pop();
    delete names.reduce((fields, name) => fields?.[name], first)?.[last];
    const parent = names.reduce((fields, name) => Object.assign(fields, { [name]: fields[name] ?? {} })[name], patched);
    parent[last] = typeof value === "object" ? { ".": {}, ...fieldsV1(value) } : {};
  }
  const creator = method === "apply" ? managerOf("git", "Apply", first) : managerOf("creator", "Update", first);
  return [creator, ...(patchByOthers ? [managerOf("other", "Update", patched)] : [])];
}

/** A replace leaves nothing to merge, which is also how a manifest is read when nothing tells who owns what. */
function storedOf(vector) {
  const { stored, method } = vector;
  if (method === "replace") return stored;
  return { ...stored, metadata: { ...stored.metadata, managedFields: managedFields(vector) } };
}

/** The forecast of the manifest, or, without one, that of the nodes as they are. */
function forecast(vector, stored, manifest = undefined) {
  const shoots = stored ? [{ namespace: "shoot--dev--x", shoot: shootSchema.parse(stored) }] : [];
  const manifests = manifest ? [{ shoot: shootSchema.parse(manifest) }] : [];
  return forecastFleet(
    { live: { shoots, unreadable: [], findings: [] }, manifests, newShoots: "all" },
    {
      gardenerVersion: version("1.155.2"),
      cloudProfiles: [cloudProfileSchema.parse(vector.cloudProfile)],
      admission: { resourceReservation: vector.resourceReservation },
      now: new Date(vector.at),
    },
  );
}

const keysOf = ({ pools }) =>
  Object.fromEntries(pools.flatMap(({ pool, key }) => (key.after ? [[pool, key.after]] : [])));
const errorsOf = ({ findings }) => findings.filter(({ severity }) => severity === "error");

describe("admission as a real gardener-apiserver did it", () => {
  const vectors = readVectors("admission");
  const beyondTheModel = {
    "update/i-behind-conflict": "an apply is taken to be forced",
    "update/max-pods-replace": "only a replace computes nodeCIDRMaskSize anew",
  };

  for (const vector of vectors.filter(({ expected }) => expected.spec)) {
    it(`stores ${vector.name}`, () => {
      const { stored, manifest, expected } = vector;
      const result = forecast(vector, stored && storedOf(vector), manifest);
      assert.deepEqual(errorsOf(result), []);
      const before = stored ? keysOf(forecast(vector, stored)) : {};
      const after = keysOf(forecast(vector, { metadata: manifest.metadata, spec: expected.spec }));
      assert.deepEqual(keysOf(result), after);
      for (const pool of Object.keys({ ...before, ...after })) {
        const { verdict } = result.pools.find((it) => it.pool === pool);
        const kept = before[pool] === after[pool] ? ["none", "live"] : ["roll"];
        const allowed = before[pool] ? (after[pool] ? kept : ["remove"]) : ["create"];
        assert.ok(allowed.includes(verdict), `${pool} is ${verdict}`);
        if (stored && JSON.stringify(stored.spec) === JSON.stringify(expected.spec)) assert.equal(verdict, "none");
      }
    });
  }

  for (const vector of vectors.filter(({ name, expected }) => expected.refusal && !(name in beyondTheModel))) {
    it(`refuses ${vector.name}`, () => {
      const result = forecast(vector, vector.stored && storedOf(vector), vector.manifest);
      assert.notDeepEqual(errorsOf(result), []);
      assert.deepEqual(result.pools, []);
    });
  }

  it("gives the whole spec of an apply, with the fields that no plan reads", () => {
    const applies = vectors.filter(({ stored, method, expected }) => stored && method !== "replace" && expected.spec);
    // Into a new pool, or a block that the apply removed, the model puts only the defaults that nodes depend on.
    const exact = applies.filter(({ name }) => !/pool-renamed|(r|dns)-dropped$|r-gke-block-dropped/.test(name));
    assert.ok(exact.length > 25);
    const plain = (spec) => {
      const workers = spec.provider.workers.toSorted((left, right) => left.name.localeCompare(right.name));
      return JSON.parse(JSON.stringify({ ...spec, provider: { ...spec.provider, workers } }));
    };
    for (const vector of exact) {
      const [stored, manifest] = [storedOf(vector), vector.manifest].map((it) => wholeShoot(it));
      const { shoot, problems } = applyManifest(stored, manifest, ownershipOf(stored, manifest), {
        profile: { spec: cloudProfileSchema.parse(vector.cloudProfile).spec, current: true },
        behaviour: behaviourOf(version("1.155.2")),
        now: new Date(vector.at),
        reservation: vector.resourceReservation,
        nodeLocalDnsByDefault: false,
      });
      assert.deepEqual(
        [vector.name, problems.filter(isFatal), plain(shoot.spec)],
        [vector.name, [], plain(vector.expected.spec)],
      );
    }
  });

  it("knows every field that the server stored", () => {
    for (const { manifest, expected } of vectors.filter((it) => it.expected.spec)) {
      const value = { ...manifest, spec: expected.spec };
      assert.deepEqual(unknownFields({ shoot: shootSchema.parse(value), document: { value } }), []);
    }
  });
});
