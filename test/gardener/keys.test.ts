import assert from "node:assert/strict";
import { goTimeText } from "../../gardener/go-time";
import { chainHash } from "../../gardener/hash";
import { inPlaceElements, textsOf } from "../../gardener/hash-inputs";
import { decodePoolHashes, encodePoolHashes } from "../../gardener/pool-hashes";
import { configNames, keyInConfigName, poolKey } from "../../gardener/pool-key";
import { gkeReservation } from "../../gardener/reservations";
import { compareVersions, parseVersion, version } from "../../gardener/version";
import { behaviourOf } from "../../gardener/version-table";
import { readVectors } from "../vectors/read-vectors";

const gardener = (text, gates = {}) => behaviourOf(version(text), gates);
const pool = (kubernetes, rest = {}) => ({
  name: "worker1",
  machineType: "",
  kubernetes: version(kubernetes),
  ...rest,
});

describe("the literals of Gardener's own tests", () => {
  const evictionHard = { memoryAvailable: "100Mi" };

  it("version 1 keys and names", () => {
    assert.equal(poolKey(pool("1.2.3"), 1, gardener("1.47.0")), "cloud-config-worker1-77ac3");
    assert.equal(
      poolKey(pool("4.5.6", { cri: "containerd" }), 1, gardener("1.97.0")),
      "gardener-node-agent-worker1-d9e53",
    );
    assert.deepEqual(configNames(pool("1.2.3", { imageName: "type1" }), 1, gardener("1.98.0")), {
      provision: "gardener-node-agent-worker1-77ac3-type1-init",
      reconcile: "gardener-node-agent-worker1-77ac3-type1-original",
    });
  });

  it("version 2 keys", () => {
    const key = (kubernetes, rest) =>
      poolKey(pool(kubernetes, { imageVersion: "12.34", evictionHard, ...rest }), 2, gardener("1.140.0"));
    assert.equal(key("1.2.3", { imageName: "type1" }), "gardener-node-agent-worker1-4692a28d44cc6a0c");
    assert.equal(
      key("4.5.6", { imageName: "type2", cri: "containerd" }),
      "gardener-node-agent-worker1-2ad2eaf0b80f61a3",
    );
  });

  it("in-place hashes", () => {
    const hash = (...inputs) => chainHash(textsOf(inPlaceElements(pool(...inputs), gardener("1.149.3")))).slice(0, 16);
    assert.equal(hash("1.31.0"), "04863233bf6b9bb0");
    assert.equal(hash("1.31.0", { imageVersion: "1.2.1", kubeReserved: { cpu: "200m" } }), "981b8e740cbbf058");
    const kubeReserved = { cpu: "100m", memory: "100Mi", pid: "20k" };
    assert.equal(
      hash("1.31.0", { imageVersion: "1.3.0", kubeReserved, evictionHard, cpuManagerPolicy: "static" }),
      "ecb9f30b6995e60d",
    );
  });
});

describe("the version table", () => {
  it("follows both gates only while they can be set", () => {
    const latest = (text, gate) =>
      gardener(text, gate === undefined ? {} : { NewWorkerPoolHash: gate }).latestHashVersion;
    assert.deepEqual(
      [latest("1.97.0", true), latest("1.98.0", true), latest("1.125.9"), latest("1.126.0")],
      [1, 2, 1, 2],
    );
    assert.deepEqual([latest("1.140.0", false), latest("1.141.0", false)], [1, 2]);
    const agent = (text, gate) => gardener(text, { UseGardenerNodeAgent: gate }).nodeAgent;
    assert.deepEqual(
      [agent("1.84.0", true), agent("1.85.0", true), agent("1.89.0", false), agent("1.90.0", false)],
      [false, true, false, true],
    );
  });

  it("knows nothing outside 1.47 to 1.155", () => {
    assert.deepEqual(
      ["1.46.9", "1.156.0-dev", "2.100.0"].map((text) => gardener(text)),
      [undefined, undefined, undefined],
    );
  });
});

describe("Go's texts", () => {
  it("prints a time in UTC and whole seconds", () => {
    assert.equal(goTimeText("2025-03-04T06:06:07.9+01:00"), "2025-03-04 05:06:07 +0000 UTC");
  });

  it("orders versions that strict semver refuses", () => {
    const texts = ["1.9.0", "1.10.0-rc.2", "1.10.0-rc.10", "v1.10", "22.04", "1592"];
    assert.deepEqual(
      texts.toReversed().sort((left, right) => compareVersions(version(left), version(right))),
      texts,
    );
    assert.equal(parseVersion("latest"), undefined);
  });
});

describe("the pool-hashes secret", () => {
  const encoded = (name) => encodePoolHashes([{ name, currentVersion: 1, keys: new Map([[1, "k"]]) }]);

  it("quotes the names that Go quotes, and reads them back", () => {
    const quoted = "true null y n no off 123 007 08 0x1f 0o7 0b1 0b-1 1e3 1e-3 2024-01-02 2024-1-2".split(" ");
    for (const name of [...quoted, "cpu", "nan", "inf", "1e999", "0o8", "2024-02-30"]) {
      assert.equal(encoded(name).includes('"'), quoted.includes(name), name);
      assert.deepEqual([...decodePoolHashes(encoded(name)).entries.keys()], [name]);
    }
    assert.equal(encodePoolHashes([]), "pools: []\n");
  });

  it("reads an unquoted number as the name that it spells", () => {
    assert.ok(decodePoolHashes("pools:\n- name: 007\n  currentVersion: 1").entries.has("007"));
  });

  it("fails where Go's decoder fails, without quoting the content", () => {
    for (const text of [
      "\n",
      "hunter2",
      "pools: {}",
      "pools: [hunter2]",
      'pools: [{currentVersion: "2"}]',
      "a: hunter2\na: 2",
    ]) {
      assert.doesNotMatch(decodePoolHashes(text).problem, /hunter2/);
    }
  });
});

describe("keys in the names of OperatingSystemConfigs", () => {
  it("are found for their own pool only", () => {
    const names = [
      "cpu-6d652-suse-chost-init",
      "cpu-8ccc10ad0be0dec6-original",
      "cpu-init",
      "cpu-2-6d652-ubuntu-init",
      "cpus-init",
    ];
    assert.deepEqual(
      names.map((name) => keyInConfigName("cpu", `gardener-node-agent-${name}`)?.replace("gardener-node-agent-", "")),
      ["cpu-6d652", "cpu-8ccc10ad0be0dec6", "cpu", undefined, undefined],
    );
  });
});

describe("reservations by machine type", () => {
  it("equal those of Gardener's admission plugin", () => {
    for (const { cpu, memory, kubeReserved } of readVectors("reservations"))
      assert.deepEqual(gkeReservation(cpu, memory), kubeReserved);
  });
});
