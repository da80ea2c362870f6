import assert from "node:assert/strict";
import { ApiError } from "../../cluster/api-error";
import { parseOvnkubeConf, withNetworks } from "../../features/networks/plan/ovnkube-conf";
import { planNetwork } from "../../features/networks/plan/plan-network";
import { driveNetwork } from "../../features/networks/write/drive-network";
import { confText, daemonSet, dual, live, modeKey, ranges, release, single } from "./fixtures";

describe("ovnkube.conf", () => {
  const file = (pods, services) => [
    "\uFEFF[Default] ; the pods",
    '# cluster-subnets="10.0.0.0/8/24"',
    `  cluster-subnets = "${pods}"  # widened twice`,
    "[kubernetes]",
    `Service-CIDRs=${services}`,
    "[hybridoverlay]",
    'cluster-subnets="10.132.0.0/14"',
  ];

  for (const newline of ["\n", "\r\n"]) {
    it(`keeps every other byte, with ${JSON.stringify(newline)}`, () => {
      const conf = parseOvnkubeConf(file("10.128.0.0/14/23", "172.30.0.0/16").join(newline));
      assert.deepEqual(conf.networks, single);
      const expected = file("10.128.0.0/14/23,fd01::/48/64", "172.30.0.0/16,fd02::/112").join(newline);
      assert.equal(withNetworks(conf, dual), expected);
    });
  }

  it("gives a range without a hostPrefix the default of ovn-kubernetes", () => {
    const conf = parseOvnkubeConf(file("10.128.0.0/14, fd01::/48", "172.30.0.0/16").join("\n"));
    assert.deepEqual(conf.networks, ranges("10.128.0.0/14/24,fd01::/48/64", "172.30.0.0/16"));
  });
});

describe("a write", () => {
  it("that only records the mode leaves the pod template alone", () => {
    const { patch } = planNetwork(single, live({}, {})).write;
    assert.deepEqual([patch.metadata.annotations, patch.spec], [{ [modeKey]: "single-stack" }, undefined]);
  });

  it("that only records the mode does not wait for a rollout", () => {
    const rolling = live({ version: "1.0.0" }, { version: "2.0.0", status: [6, 1, 5, 1, 2, 2] });
    const { to, patch } = planNetwork({ ...single, release: release("2.0.0") }, rolling).write;
    assert.deepEqual([to, patch.metadata.annotations, patch.spec], ["node", { [modeKey]: "single-stack" }, undefined]);
  });

  it("marks its rollout with what the other kind of rollout would change", () => {
    const old = { mode: "single", version: "1.0.0" };
    const mark = (wanted, config) =>
      planNetwork(wanted, live(old, old, config)).write.patch.metadata.annotations["shootwright/rollout"];
    assert.equal(mark(dual, dual), "conversion 1.0.0");
    assert.equal(mark({ ...single, release: release("2.0.0") }, single), "release single-stack");
  });

  it("to the ConfigMap is remembered, though no workload has an annotation", () => {
    const after = live({}, {}, dual);
    const { master, node, write } = planNetwork(dual, { ...after, config: { ...after.config, revision: "1" } });
    assert.deepEqual([master, node], ["update", "hold"]);
    assert.equal(write.patch.spec.template.metadata.annotations[modeKey], "dual-stack");
  });

  it("keeps the operator's annotation of pod ranges true", () => {
    const key = "networkoperator.openshift.io/cluster-network-cidr";
    const old = { mode: "single", more: { [key]: "10.128.0.0/14" } };
    const { metadata, spec } = planNetwork(dual, live(old, old, dual)).write.patch;
    assert.deepEqual(
      [metadata.annotations[key], spec.template.metadata.annotations[key]],
      Array(2).fill("10.128.0.0/14,fd01::/48"),
    );
  });

  it("is the last, and the run fails, if an operator then begins to manage the cluster", async () => {
    const written = [];
    const client = {
      async get(_kind, { name }) {
        if (name === "ovnkube-master" || name === "ovnkube-node") return daemonSet(name, { mode: "single" });
        if (name === "network-operator") return written.length > 0 ? { spec: { replicas: 1 } } : undefined;
        if (name !== "ovnkube-config") return undefined;
        return { metadata: { name }, data: { "ovnkube.conf": confText(dual) } };
      },
      mergePatch: async (_kind, { name }) => written.push(name),
    };
    const entry = { cluster: "runtime", ...dual, timeoutSeconds: 5, hungAfterSeconds: 600 };
    await assert.rejects(driveNetwork(client, entry, { progress() {}, log() {} }), /began to manage this cluster/);
    assert.deepEqual(written, ["ovnkube-master"]);
  });

  it("has a precondition, is decided anew after a conflict, and is not repeated for ever against another writer", async () => {
    let reads = 0;
    const preconditions = [];
    const client = {
      async get(_kind, { name }) {
        if (name === "ovnkube-master" || name === "ovnkube-node") return daemonSet(name, { mode: "single" });
        if (name !== "ovnkube-config") return undefined;
        return { metadata: { name, resourceVersion: String(++reads) }, data: { "ovnkube.conf": confText(single) } };
      },
      async mergePatch(_kind, _ref, { metadata }) {
        if (preconditions.push(metadata.resourceVersion) === 1) throw new ApiError("PATCH", 409, "");
        return {};
      },
    };
    const entry = { cluster: "runtime", ...dual, timeoutSeconds: 5, hungAfterSeconds: 600 };
    await assert.rejects(driveNetwork(client, entry, { progress() {}, log() {} }), /keeps undoing the writes/);
    assert.deepEqual(preconditions.slice(0, 3), ["1", "2", "3"]);
  });
});
