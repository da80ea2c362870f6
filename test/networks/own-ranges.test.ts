import assert from "node:assert/strict";
import { planNetwork } from "../../features/networks/plan/plan-network";
import { redactor } from "../../planner/snapshot/redact";
import { confText, daemonSet, liveOf, namespace, ranges, single } from "./fixtures";

const [v4, s4] = ["10.128.0.0/14/23", "172.30.0.0/16"];
const dualWith = (pods, services = "fd02::/112") => ranges(`${v4},${pods}/64`, `${s4},${services}`);
const starts = (...args) => ({ args: ["--config-file=/run/ovnkube.conf", ...args] });
const redact = redactor({ text: () => "withheld", unlessPublished: () => "withheld" });

/** The refusals, which must be the same from the cluster and from its snapshot. */
function refusals(wanted, { conf = "", master = {}, node = master, now = single } = {}) {
  const more = { "networkoperator.openshift.io/cluster-network-cidr": now.clusterNetwork[0].cidr };
  const workload = (name, container) => ({
    ...daemonSet(name, { mode: "single", version: "4.16.0", status: [3, 3, 3, 0, 1, 1], more }),
    spec: { template: { spec: { containers: [{ name, image: "ovn", ...container }] } } },
  });
  const data = { "ovnkube.conf": confText(now) + conf };
  const config = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "ovnkube-config", namespace }, data };
  const objects = [workload("ovnkube-master", master), workload("ovnkube-node", node), config];
  const [live, saved] = [objects, objects.map(redact)].map(([masters, nodes, { data }]) => {
    const { problems, write } = planNetwork(wanted, liveOf(masters, nodes, data["ovnkube.conf"]));
    assert.equal(write === undefined, problems.length > 0);
    return problems.map(({ code, message }) =>
      `${code} ${/own (.*) range (\S+)/.exec(message)?.slice(1) ?? ""}`.trim(),
    );
  });
  assert.deepEqual(saved, live);
  assert.doesNotMatch(JSON.stringify(objects.map(redact)), /hunter2/);
  return live;
}

describe("the ranges that OVN keeps for itself", () => {
  it("are by default its join, masquerade and transit ranges, for pods and for services", () => {
    assert.deepEqual(refusals(dualWith("fd98::/48")), ["cidr-overlap join,fd98::/64"]);
    assert.deepEqual(refusals(dualWith("fd97::/48")), ["cidr-overlap transit,fd97::/64"]);
    assert.deepEqual(refusals(dualWith("fd01::/48", "fd69::/112")), ["cidr-overlap masquerade,fd69::/125"]);
    assert.deepEqual(refusals(dualWith("fd01::/48")), []);
  });

  it("also hold for a second family of IPv4, and for a range that is widened", () => {
    const [v6, s6] = ["fd01::/48/64", "fd02::/112"];
    assert.deepEqual(refusals(ranges(`${v6},100.64.0.0/14/23`, `${s6},169.254.0.0/16`), { now: ranges(v6, s6) }), [
      "cidr-overlap join,100.64.0.0/16",
      "cidr-overlap masquerade,169.254.169.0/29",
    ]);
    const now = ranges("100.80.0.0/14/23", s4);
    assert.deepEqual(refusals(ranges("100.80.0.0/12/23", s4), { now }), ["cidr-overlap transit,100.88.0.0/16"]);
  });

  it("do not stop a cluster that already runs with an overlap", () => {
    const pods = "100.88.0.0/14/23";
    assert.deepEqual(refusals(ranges(`${pods},fd01::/48/64`, `${s4},fd02::/112`), { now: ranges(pods, s4) }), []);
  });

  const script =
    '# --gateway-v6-join-subnet fd98::/64\nopt="--gateway-v6-join-subnet fd01::/64"\novnkube --token hunter2';
  const variable = (name) => [
    { name, value: "fd01::/64" },
    { name: "TOKEN", value: "hunter2" },
  ];
  for (const [where, settings] of Object.entries({
    "in the file": { conf: '[Gateway]\nv6-join-subnet = "fd01::/64" ; moved\n' },
    "by a flag": { master: starts("--gateway-v6-join-subnet=fd01::/64") },
    "by a flag in two words": { master: starts("-gateway-v6-join-subnet", "fd01::/64") },
    "by a flag, over the file": {
      conf: "[gateway]\nv6-join-subnet=fd98::/48\n",
      master: starts("--gateway-v6-join-subnet=fd01::/64"),
    },
    "in the file, over a flag with the default": {
      conf: "[gateway]\nv6-join-subnet=fd01::/64\n",
      master: starts("--gateway-v6-join-subnet=fd98::/64"),
    },
    "by a flag with a variable": { master: { ...starts("--gateway-v6-join-subnet=$(J)"), env: variable("J") } },
    "by the image's variable": { master: { command: ["/root/ovnkube.sh"], env: variable("OVN_V6_JOIN_SUBNET") } },
    "in one workload's script": { master: { command: ["bash", "-c", script] }, node: { command: [". /lib.sh"] } },
  })) {
    it(`move where they are set ${where}`, () => {
      assert.deepEqual(refusals(dualWith("fd01::/48"), settings), ["cidr-overlap join,fd01::/64"]);
      assert.deepEqual(refusals(dualWith("fd98::/48"), settings), []);
    });
  }

  it("stay for a workload that starts without the flag", () => {
    const settings = { master: starts("--gateway-v6-join-subnet=fd01::/64"), node: starts() };
    assert.deepEqual(refusals(dualWith("fd98::/48"), settings), ["cidr-overlap join,fd98::/64"]);
  });

  it("have the transit range under its old and its new name", () => {
    for (const name of ["v6-transit-subnet", "v6-transit-switch-subnet"]) {
      for (const settings of [
        { conf: `[clustermanager]\n${name}=fd01::/64\n` },
        { master: starts(`--cluster-manager-${name}=fd01::/64`) },
      ]) {
        assert.deepEqual(refusals(dualWith("fd01::/48"), settings), ["cidr-overlap transit,fd01::/64"]);
      }
    }
  });

  it("include the hybrid overlay's while it is enabled", () => {
    const conf = (enabled) => `[hybridoverlay]\nenabled=${enabled}\ncluster-subnets="10.132.0.0/14/23"\n`;
    const master = starts("--enable-hybrid-overlay", "--hybrid-overlay-cluster-subnets=10.132.0.0/14");
    const wider = ranges("10.128.0.0/13/23", s4);
    for (const settings of [{ conf: conf(true) }, { master }]) {
      assert.deepEqual(refusals(wider, settings), ["cidr-overlap hybrid overlay,10.132.0.0/14"]);
      assert.deepEqual(refusals(dualWith("fd01::/48"), settings), ["ip-families-differ"]);
    }
    assert.deepEqual(refusals(wider, { conf: conf(false) }), []);
  });
});
