import assert from "node:assert/strict";
import path from "node:path";
import { planNetworksSection } from "../../features/networks/section";
import { openLandscape } from "../../planner/open-landscape";
import { scratchFolder } from "../support/scratch";
import { confText, daemonSet, dual, namespace, ranges, release, single } from "./fixtures";

const settled = { mode: "single", version: "4.7.0", status: [3, 3, 3, 0, 1, 1] };
const master = daemonSet("ovnkube-master", settled);
const node = daemonSet("ovnkube-node", settled);
const controlPlane = {
  ...daemonSet("ovnkube-control-plane", settled),
  kind: "Deployment",
  status: { observedGeneration: 1, replicas: 2, updatedReplicas: 2, availableReplicas: 2 },
};
const object = (apiVersion, kind, metadata, rest) => ({ apiVersion, kind, metadata, ...rest });
const configMap = (text = confText(single)) =>
  object("v1", "ConfigMap", { name: "ovnkube-config", namespace }, { data: { "ovnkube.conf": text } });
const operator = (spec) => object("operator.openshift.io/v1", "Network", { name: "cluster" }, { spec });
const ovn = [master, node, configMap()];

async function planFile(file) {
  const { value, findings } = openLandscape(file, { get: () => undefined }, new Date(0));
  const section = value ? await planNetworksSection(value) : { findings };
  const row = section.json?.networks[0];
  const codes = section.findings.filter(({ severity }) => severity !== "info").map(({ code }) => code);
  return { ...section, codes, actions: row && `${row.master}/${row.node}` };
}

function plan(entry, items = ovn, moreEntries = []) {
  const networks = [entry, ...moreEntries].map((each) => ({ cluster: "runtime", ...each }));
  const clusters = { runtime: { snapshot: "live.json" } };
  const folder = scratchFolder({
    "landscape.yaml": JSON.stringify({ apiVersion: "shootwright/v1", kind: "Landscape", clusters, networks }, null, 1),
    "live.json": JSON.stringify({ apiVersion: "v1", kind: "List", items }),
  });
  return planFile(path.join(folder, "landscape.yaml"));
}

async function assertRefused(planning, code) {
  const { codes, work, findings, actions = "" } = await planning;
  assert.deepEqual([codes, work], [[code], undefined]);
  assert.doesNotMatch(actions, /update/);
  return findings[0];
}

const [v4, v6] = ["10.128.0.0/14/23", "fd01::/48/64"];
const [s4, s6] = ["172.30.0.0/16", "fd02::/112"];

describe("the networks section", () => {
  it("plans the example from its snapshot", async () => {
    const { json, lines, codes } = await planFile(path.join(__dirname, "../../landscapes/dual-stack/offline.yaml"));
    assert.deepEqual([json, codes], [{ networks: [{ cluster: "runtime", master: "update", node: "hold" }] }, []]);
    assert.deepEqual(lines, [
      "OVN-Kubernetes in cluster runtime:",
      `  update  ConfigMap ovnkube-config: pods ${v4},${v6}, services ${s4},${s6}`,
      "  update  DaemonSet ovnkube-master: restart as dual-stack, then roll to 4.7.1 (example.org/ovn:4.7.1)",
      "  hold    DaemonSet ovnkube-node: restart as dual-stack, then roll to 4.7.1 (example.org/ovn:4.7.1)",
      "  why: masters are converted before nodes",
    ]);
  });

  it("refuses an image that is still a placeholder", () =>
    assertRefused(
      plan({ ...single, release: { version: "4.7.1", image: "example.org/ovn:$TAG" } }),
      "unrendered-template",
    ));

  for (const [name, pods, services, code] of [
    ["a CIDR that does not parse", "10.128.0/14/23", s4, "invalid-value"],
    ["pods that overlap services", v4, "10.130.0.0/16", "cidr-overlap"],
    ["pod ranges that overlap", `${v4},10.129.0.0/16/23`, s4, "cidr-overlap"],
    ["two service ranges of a family", v4, `${s4},172.31.0.0/16`, "service-range-count"],
    ["a family only for pods", `${v4},${v6}`, s4, "ip-families-differ"],
    ["a family only for services", v4, `${s4},${s6}`, "ip-families-differ"],
    ["a hostPrefix shorter than its range's", "10.128.0.0/14/13", s4, "host-prefix-invalid"],
    ["a hostPrefix without room", "10.128.0.0/14/31", s4, "host-prefix-invalid"],
    ["an IPv6 hostPrefix other than 64", `${v4},fd01::/48/56`, `${s4},${s6}`, "host-prefix-invalid"],
    ["an IPv6 range for one node", `${v4},fd01::/64/64`, `${s4},${s6}`, "host-prefix-invalid"],
    ["the new family first", `${v6},${v4}`, `${s6},${s4}`, "primary-family-changed"],
    ["the new family first for pods", `${v6},${v4}`, `${s4},${s6}`, "primary-family-changed"],
    ["IPv6 in the place of IPv4", v6, s6, "primary-family-changed"],
    ["another service range", v4, "172.31.0.0/16", "service-range-changed"],
    ["another service range while converting", `${v4},${v6}`, `172.31.0.0/16,${s6}`, "service-range-changed"],
    ["another hostPrefix", "10.128.0.0/14/24", s4, "pod-range-changed"],
    ["one more pod range", `${v4},10.0.0.0/16/24`, s4, "pod-range-changed"],
    ["one more of the old family while converting", `${v4},${v6},10.0.0.0/16/24`, `${s4},${s6}`, "pod-range-changed"],
    ["a wider range while converting", `10.128.0.0/13/23,${v6}`, `${s4},${s6}`, "pod-range-changed"],
    ["a narrower range", "10.128.0.0/15/23", s4, "pod-range-changed"],
  ]) {
    it(`refuses ${name}, with its line`, async () => {
      const { location } = await assertRefused(plan(ranges(pods, services), [controlPlane, node, configMap()]), code);
      assert.ok(location.line > 10);
    });
  }

  for (const [name, from, to, expected] of [
    ["several ranges of the new family", [v4, s4], [`${v4},${v6},fd03::/48/64`, `${s4},${s6}`], []],
    ["the way back from them", [`${v4},${v6},fd03::/48/64`, `${s4},${s6}`], [v4, s4], []],
    ["IPv4 added to IPv6", [v6, s6], [`${v6},${v4}`, `${s6},${s4}`], []],
    ["a wider range", [v4, s4], ["10.128.0.0/13/23", s4], []],
    ["reordered ranges", [`${v4},10.0.0.0/16/24`, s4], [`10.0.0.0/16/24,${v4}`, s4], []],
    ["dropping the primary family", [`${v4},${v6}`, `${s4},${s6}`], [v6, s6], ["primary-family-changed"]],
    [
      "another second range",
      [`${v4},${v6}`, `${s4},${s6}`],
      [`${v4},${v6}`, `${s4},fd04::/112`],
      ["service-range-changed"],
    ],
  ]) {
    it(`${expected.length > 0 ? "refuses" : "allows"} ${name}`, async () => {
      const { codes, actions } = await plan(ranges(...to), [controlPlane, node, configMap(confText(ranges(...from)))]);
      assert.deepEqual([codes, actions], [expected, expected.length > 0 ? "hold/hold" : "update/hold"]);
    });
  }

  it("takes another spelling of a range as no change", async () => {
    const workloads = ["ovnkube-master", "ovnkube-node"].map((name) => daemonSet(name, { ...settled, mode: "dual" }));
    const wanted = ranges(`${v4},FD01:0::/48/64`, `${s4},fd02:0:0::/112`);
    assert.equal((await plan(wanted, [...workloads, configMap(confText(dual))])).actions, "none/none");
  });

  const edited = (before, after) => [master, node, configMap(confText(single).replace(before, after))];
  const aws = { status: { platformStatus: { type: "AWS" } } };
  const infrastructure = object("config.openshift.io/v1", "Infrastructure", { name: "cluster" }, aws);
  const operatorPod = { name: "network-operator", namespace: "openshift-network-operator" };
  for (const [name, entry, items, code] of [
    ["a wider range on an old release", ranges("10.128.0.0/13/23", s4), ovn, "pod-range-changed"],
    ["an MTU too small for IPv6", dual, edited("1400", "1200"), "mtu-too-small"],
    ["a cloud platform", dual, [...ovn, infrastructure], "platform-cannot-convert"],
    ["one that the file names", dual, edited("[kubernetes]", '$&\nplatform-type="GCP"'), "platform-cannot-convert"],
    ["a migration", dual, [...ovn, operator({ managementState: "Unmanaged", migration: {} })], "network-migrating"],
    [
      "a release under the operator",
      { ...single, release: release("4.8.0") },
      [...ovn, operator({})],
      "network-operator-manages",
    ],
    [
      "an operator without its config",
      dual,
      [...ovn, object("apps/v1", "Deployment", operatorPod)],
      "network-operator-manages",
    ],
    ["no workloads", dual, [configMap()], "ovn-absent"],
    ["no master", dual, [node, configMap()], "ovn-absent"],
    ["no nodes", dual, [master, configMap()], "ovn-absent"],
    ["no ConfigMap", dual, [master, node], "ovn-absent"],
    ["both kinds of master", dual, [...ovn, controlPlane], "ovn-two-masters"],
    ["a file without ranges", dual, edited("service-cidrs", "#$&"), "ovn-config-unreadable"],
  ]) {
    it(`refuses ${name}`, () => assertRefused(plan(entry, items), code));
  }

  it("refuses a cluster that is listed twice", () => assertRefused(plan(dual, ovn, [single]), "network-duplicate"));

  it("says what to edit while the operator manages the cluster", async () => {
    const managed = [...ovn, operator({ managementState: "Managed" })];
    const { fix } = await assertRefused(plan(dual, managed), "network-operator-manages");
    assert.match(fix, /networks\.config\.openshift\.io/);
    assert.deepEqual(JSON.parse(/-p '(.*)'/.exec(fix)[1]), { spec: dual });
    const atRest = await plan(single, managed);
    assert.deepEqual([atRest.codes, atRest.actions], [[], "none/none"]);
    assert.equal((await plan(dual, [...ovn, operator({ managementState: "Unmanaged" })])).actions, "update/hold");
  });

  it("warns of nodes and an API server without the second family", async () => {
    const host = (name, ...addresses) =>
      object(
        "v1",
        "Node",
        { name },
        { status: { addresses: addresses.map((address) => ({ type: "InternalIP", address })) } },
      );
    const hosts = [host("a", "192.0.2.1", "2001:db8::1"), host("b", "192.0.2.2")];
    const serviceCidr = object(
      "networking.k8s.io/v1",
      "ServiceCIDR",
      { name: "kubernetes" },
      { spec: { cidrs: [s4] } },
    );
    const { codes, findings, actions } = await plan(dual, [...ovn, ...hosts, serviceCidr]);
    assert.deepEqual([codes, actions], [["nodes-lack-family", "api-server-lacks-family"], "update/hold"]);
    assert.equal(findings[0].message, "1 of 2 nodes have no IPv6 address: b");

    const metadata = { name: "kube-apiserver-a", namespace: "kube-system", labels: { component: "kube-apiserver" } };
    const pod = (flag) =>
      object("v1", "Pod", metadata, { spec: { containers: [{ command: ["kube-apiserver", flag] }] } });
    assert.deepEqual((await plan(dual, [...ovn, pod(`--service-cluster-ip-range=${s4}`)])).codes, [
      "api-server-lacks-family",
    ]);
    assert.deepEqual((await plan(dual, [...ovn, pod(`--service-cluster-ip-range=${s4},${s6}`)])).codes, []);
  });

  it("judges a node without addresses by its pod ranges, and without those not at all", async () => {
    const host = (name, ...podCIDRs) => object("v1", "Node", { name }, { spec: { podCIDRs } });
    const hosts = [host("a", "10.128.0.0/23", "fd01::/64"), host("b", "10.128.2.0/23"), host("c")];
    const { findings } = await plan(dual, [...ovn, ...hosts]);
    assert.equal(findings[0].message, "1 of 2 nodes have no IPv6 address: b");
  });

  it("warns of a workload that does not roll by itself", async () => {
    const manual = { ...node, spec: { updateStrategy: { type: "OnDelete" } } };
    assert.deepEqual((await plan(dual, [master, manual, configMap()])).codes, ["ovn-rollout-manual"]);
  });
});
