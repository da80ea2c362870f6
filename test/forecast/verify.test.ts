import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { liveFleetOf } from "../../features/forecast/plan/live-fleet";
import { verifyFleet } from "../../features/forecast/plan/verify";
import { redactor } from "../../planner/snapshot/redact";
import { Tokens } from "../../planner/snapshot/tokens";
import { listOf, runCli } from "../cli/run-cli";
import { readVectors } from "../vectors/read-vectors";
import { cluster, KEY_1, KEY_2, machine, NAMESPACE, secret, set, storedShoot, worker } from "./example-seed";

/** What Gardener's own WorkerPoolHash gives for the pool of `storedShoot()`. */
const CLASS_HASH = "91931";

const sha = (text) => createHash("sha256").update(text).digest("hex");
/** The other hashes are of lists that are written out here as upstream's source builds them. */
const chain = (...texts) => sha(texts.map(sha).join(""));
const hashOf = (...texts) => chain(...texts).slice(0, 5);

const entry = (key, version = 2) =>
  secret(`pools:\n- {name: cpu, currentVersion: ${version}, hashVersionToOSCKey: {${version}: ${key}}}`);

function onClass(suffix, key = KEY_2) {
  const object = machine(`machine-${suffix}`, key);
  return { ...object, spec: { ...object.spec, class: { name: `${NAMESPACE}-cpu-${suffix}` } } };
}

async function verify(objects, ...flags) {
  const run = await runCli(["verify", "--live", "seed.json", "-o", "json", ...flags], { "seed.json": listOf(objects) });
  const { pools, findings } = run.json();
  const differing = pools[0]?.comparisons.filter(({ computed, held }) => computed !== held).map(({ what }) => what);
  return { outcome: [run.status, pools[0]?.result, ...(differing ?? [])], pool: pools[0], findings };
}

const seed = (values = {}, running = "1.155.2") => cluster(storedShoot(set(values)), running);

describe("shootwright verify", () => {
  it("finds no difference in the secrets that Gardener's own code wrote", () => {
    const untouched = readVectors("forecasts").filter(
      ({ live, expected }) => !expected.error && !live.items.some(({ kind }) => kind === "Worker"),
    );
    const pools = untouched.flatMap(({ name, live }) =>
      verifyFleet(liveFleetOf(live.items), { label: name, gardenerVersion: undefined, now: new Date(0) }).pools.map(
        ({ result }) => ({ name, result }),
      ),
    );
    assert.deepEqual(
      pools.filter(({ result }) => result === "differs"),
      [],
    );
    assert.ok(pools.filter(({ result }) => result === "agrees").length > 150);
  });

  const other = "gardener-node-agent-cpu-0123456789abcdef";
  const old = seed({}, "1.140.5");
  const good = onClass(`z1-${CLASS_HASH}`);
  const reconciling = { "status.lastOperation": { type: "Reconcile", state: "Processing" } };
  const machineClass = (suffix) => ({
    apiVersion: "machine.sapcloud.io/v1alpha1",
    kind: "MachineClass",
    metadata: { name: `${NAMESPACE}-${suffix}`, namespace: NAMESPACE },
  });
  const table = [
    ["a settled seed", [old, entry(KEY_2), worker(KEY_2), good], [0, "agrees"]],
    ["another key in the Worker", [seed(), worker(other)], [2, "differs", "key in the Worker"]],
    ["another key on the Machines", [seed(), machine("a", other)], [2, "differs", "key on the Machines"]],
    ["another key in the secret", [old, entry(other)], [2, "differs", "version 2 key in the pool-hashes secret"]],
    ["a lost entry", [old, secret("pools: []"), worker(KEY_2)], [2, "differs", "entry in the pool-hashes secret"]],
    ["Secrets that were not saved", [old, worker(KEY_2)], [0, "agrees"]],
    ["another class", [seed(), onClass("z1-aaaaa")], [2, "differs", `hash of MachineClass ${NAMESPACE}-cpu-z1-aaaaa`]],
    [
      "a pool without Machines",
      [seed(), machineClass("cpu-z2-aaaaa"), machineClass("cpu-big-z1-bbbbb")],
      [2, "differs", `hash of MachineClass ${NAMESPACE}-cpu-z2-aaaaa`],
    ],
    ["a roll under way", [seed(), good, onClass("z1-aaaaa")], [0, "unchecked"]],
    ["a reconcile under way", [seed(reconciling), worker(other)], [0, "unchecked"]],
    ["a Cluster alone", [seed()], [0, "unchecked"]],
    ["an unknown provider's class", [seed({ "spec.provider.type": "other" }), onClass("z1-aaaaa")], [0, "agrees"]],
    ["a Gardener newer than known", [seed({}, "1.190.0"), worker(KEY_2), good], [0, "agrees"]],
    ["a newer Gardener that differs", [seed({}, "1.190.0"), worker(other)], [2, "differs", "key in the Worker"]],
    ["no shoot", [], [1, undefined]],
  ];
  for (const [name, objects, outcome] of table) {
    it(name, async () => assert.deepEqual((await verify(objects)).outcome, outcome));
  }

  const config = (fields) => ({ "pool.providerConfig": fields });
  const disks = {
    "pool.dataVolumes": [
      { name: "b", size: "20Gi", type: "fast" },
      { name: "a", size: "10Gi" },
    ],
  };
  const as = (type) => ({ "spec.provider.type": type });
  const reporting = (infrastructureProviderStatus, providerStatus = undefined) => {
    const plain = worker(KEY_2);
    return { ...plain, spec: { ...plain.spec, infrastructureProviderStatus }, status: { providerStatus } };
  };
  const subnets = [
    { name: "old", purpose: "nodes", zone: "1", migrated: true },
    { name: "nodes-z2", purpose: "nodes", zone: "2" },
  ];
  const rotated = "2025-03-04 05:06:07 +0000 UTC";
  const inPlaceKey = "gardener-node-agent-cpu";
  const classes = [
    [
      "aws",
      [
        seed({ ...disks, ...config({ b: "<", a: 1 }), "pool.volume.encrypted": true }),
        onClass(`z1-${hashOf(KEY_2, "true", "20Gi", "fast", "10Gi", '{"a":1,"b":"\\u003c"}')}`),
      ],
    ],
    [
      "aws at hash version 1",
      [
        seed(config({ a: 1 }), "1.140.5"),
        entry(KEY_1, 1),
        onClass(
          `z1-${hashOf("1.33", "m5.large", "gardenlinux1877.4.0", "50Gi", "gp3", '{"a":1}', "containerd", rotated, "node-local-dns")}`,
          KEY_1,
        ),
      ],
    ],
    [
      "aws in place",
      [
        seed({ "pool.updateStrategy": "AutoInPlaceUpdate", "pool.volume.encrypted": true }),
        onClass(
          `z1-${hashOf(inPlaceKey, chain("1.33", "1877.4.0", rotated, "80m-1Gi-20k-<nil>").slice(0, 16), "true")}`,
          inPlaceKey,
        ),
      ],
    ],
    ["gcp", [seed({ ...as("gcp"), ...disks }), onClass(`z1-${hashOf(KEY_2, "a", "10Gi", "b", "20Gi", "fast")}`)]],
    ["alicloud", [seed({ ...as("alicloud"), ...config({ a: 1 }) }), onClass(`a-${CLASS_HASH}`)]],
    [
      "azure's subnets",
      [
        seed(as("azure")),
        reporting({ identity: { id: "/id" }, networks: { layout: "MultipleSubnet", subnets } }),
        onClass(`${hashOf(KEY_2, "/id")}-z1`),
        onClass(`${hashOf(KEY_2, "/id", "nodes-z2")}-z2`),
      ],
    ],
    [
      "azure's scale set",
      [
        seed(as("azure")),
        reporting({}, { vmoDependencies: [{ poolName: "cpu", name: "vmo-1" }] }),
        onClass(hashOf(KEY_2, "vmo-1")),
      ],
    ],
    [
      "openstack",
      [
        seed({
          ...as("openstack"),
          ...config({ serverGroup: { policy: "affinity" }, additionalSecurityGroups: ["b", "a"] }),
        }),
        reporting(
          { networks: { subnets: [{ id: "x" }] } },
          { serverGroupDependencies: [{ poolName: "cpu", id: "42" }] },
        ),
        onClass(`z1-${hashOf(KEY_2, "42", "a", "b")}`),
      ],
    ],
  ];
  for (const [name, objects] of classes) {
    it(`computes the class hash of ${name}, also from what a snapshot keeps`, async () => {
      for (const given of [objects, objects.map(redactor(new Tokens()))]) {
        const { outcome, pool } = await verify(given);
        assert.deepEqual([...outcome, pool.note], [0, "agrees", undefined]);
      }
    });
  }

  it("does not guess a name that only the cloud knows", async () => {
    const { outcome, pool } = await verify([seed(as("azure")), onClass("aaaaa-z1")]);
    assert.deepEqual(outcome, [0, "agrees"]);
    assert.match(pool.note, /the Worker does not tell/);
  });

  it("checks a newer Gardener and extension by the newest rules, and says so", async () => {
    const objects = [seed({}, "1.190.0"), onClass("z1-aaaaa")];
    const { outcome, findings } = await verify(objects, "--running-extension", "aws=1.99.0");
    assert.deepEqual(outcome.slice(0, 2), [2, "differs"]);
    assert.deepEqual(
      findings.map(({ code }) => code),
      ["newer-than-known", "newer-than-known"],
    );
  });

  it("reads the seeds of a landscape, and names what differs", async () => {
    const landscape = {
      apiVersion: "shootwright/v1",
      kind: "Landscape",
      clusters: { eu: { snapshot: "seed.json" } },
      seeds: [{ cluster: "eu", gardenerVersion: "1.155.2" }],
    };
    const files = { "landscape.yaml": landscape, "seed.json": listOf([seed(), worker(other)]) };
    const { status, stdout } = await runCli(["verify", "--landscape", "landscape.yaml"], files);
    assert.equal(status, 2);
    assert.ok(stdout.includes(`key in the Worker: the seed has ${other}, computed ${KEY_2}`), stdout);
    assert.match(stdout, /1 pool: 0 agreeing, 1 differing, 0 unchecked\./);
  });
});
