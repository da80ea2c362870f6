import assert from "node:assert/strict";
import { deliveredConfigs, deliverySecrets } from "../../features/nodes/plan/delivery";
import { keyOf, keyUsersOf } from "../../features/nodes/plan/keys-in-use";
import { staleConfigs } from "../../features/nodes/plan/stale-configs";

const [poolLabel, keyLabel] = ["pool", "gardener-node-agent-secret-name"].map(
  (name) => `worker.gardener.cloud/${name}`,
);
const key = "gardener-node-agent-cpu-6d652";

function config(name, { pool = "cpu", type = "gardenlinux", ours = true, annotations = {} } = {}) {
  const labels = { [poolLabel]: pool, ...(ours && { "shootwright/owner": "stack" }) };
  return {
    metadata: { name, labels, annotations },
    spec: { type, purpose: name.endsWith("-original") ? "reconcile" : "provision" },
  };
}
const machine = (labels, metadata = {}) => ({
  metadata: { name: "m", ...metadata },
  spec: { nodeTemplate: { metadata: { labels } } },
});

describe("the key in a config's name", () => {
  for (const [name, options, expected] of [
    [`${key}-gardenlinux-init`, {}, key],
    [`${key}-suse-chost-original`, { type: "suse-chost" }, key],
    ["cloud-config-cpu-77ac3-gardenlinux-downloader", {}, "cloud-config-cpu-77ac3"],
    ["gardener-node-agent-cpu-c7f0ff04783d502f-init", {}, "gardener-node-agent-cpu-c7f0ff04783d502f"],
    [`${key}-gardenlinux-init`, { pool: "another" }, key],
    ["gardener-node-agent-cpu-original", {}, "gardener-node-agent-cpu"],
    [
      "gardener-node-agent-a-12345-local-init",
      { pool: "a-12345-local", type: "local" },
      "gardener-node-agent-a-12345-local",
    ],
  ]) {
    it(`is ${expected} in ${name}`, () => assert.equal(keyOf(config(name, options)), expected));
  }
});

describe("a config that is no longer wanted", () => {
  const name = `${key}-gardenlinux-init`;
  const actions = (options, machines = [], workers = []) =>
    staleConfigs([config(name, options)], [], keyUsersOf(machines, workers)).map(({ action }) => action);

  it("is deleted if nothing uses its key", () => {
    assert.deepEqual(
      actions({}, [machine({ [poolLabel]: "cpu", [keyLabel]: `${key}0` }), machine({ [poolLabel]: "db" })]),
      ["delete"],
    );
  });

  it("is never touched without our label", () => assert.deepEqual(actions({ ours: false }), []));

  it("stays for a Machine with its key, also a terminating one", () => {
    assert.deepEqual(actions({}, [machine({ [keyLabel]: key }, { deletionTimestamp: "2026-01-01T00:00:00Z" })]), [
      "keep",
    ]);
  });

  it("stays for a Machine of its pool that names no key", () =>
    assert.deepEqual(actions({}, [machine({ [poolLabel]: "cpu" })]), ["keep"]));

  it("stays for a Worker that could scale up from zero on its key", () => {
    assert.deepEqual(
      actions({}, [], [{ metadata: { name: "w" }, spec: { pools: [{ labels: { [keyLabel]: key } }] } }]),
      ["keep"],
    );
  });

  for (const pool of [
    { nodeAgentSecretName: key },
    { machineImage: { name: "gardenlinux" }, userDataSecretRef: { name: `osc-result-${name}` } },
  ]) {
    it(`stays for a Worker that names it in ${Object.keys(pool).at(-1)} alone`, () => {
      assert.deepEqual(actions({}, [], [{ metadata: { name: "w" }, spec: { pools: [pool] } }]), ["keep"]);
    });
  }

  it("loses its record when it stays", () => {
    assert.deepEqual(actions({ annotations: { "shootwright/applied": "{}" } }, [machine({ [keyLabel]: key })]), [
      "retire",
    ]);
  });
});

describe("delivery", () => {
  it("sends the wanted config where two images share a version 1 key", () => {
    const [wanted, old] = [config(`${key}-a-original`, { type: "a" }), config(`${key}-b-original`, { type: "b" })];
    const users = keyUsersOf([machine({ [keyLabel]: key })], []);
    assert.deepEqual(deliveredConfigs([wanted, old], [wanted.metadata.name], users), [wanted]);
  });

  it("never overwrites the secret from which a downloader fetches its script", () => {
    const users = keyUsersOf([machine({ [poolLabel]: "cpu" })], []);
    assert.deepEqual(deliveredConfigs([config("cloud-config-cpu-6d652-gardenlinux-original")], [], users), []);
  });

  it("inlines a file that refers to one of the seed's secrets", () => {
    const live = config(`${key}-gardenlinux-original`);
    live.spec.files = [{ path: "/a", content: { secretRef: { name: "cloud", dataKey: "conf" } } }];
    const [{ data }] = deliverySecrets([live], [], (name, dataKey) => btoa(`${name}.${dataKey}`));
    const text = atob(atob(Object.values(data)[0]).match(/osc\.yaml: (\S+)/)[1]);
    assert.ok(text.includes(`data: ${btoa("cloud.conf")}`));
    assert.ok(!text.includes("secretRef"));
  });
});
