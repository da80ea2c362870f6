import assert from "node:assert/strict";
import { change, cluster, forecastOf, KEY_2, machine, NAMESPACE, profile, set, storedShoot } from "./example-seed";

const volumes = (...list) => ({ "pool.dataVolumes": list.map((it) => ({ name: "a", size: "10Gi", ...it })) });
const config = (providerConfig) => ({ "pool.providerConfig": { kind: "WorkerConfig", ...providerConfig } });
const infrastructure = (value) => ({ "spec.provider.infrastructureConfig": value });
const label = (value, triggerRollingOnUpdate) =>
  config({ machineLabels: [{ name: "a", value, triggerRollingOnUpdate }] });
const capacity = (memory) => config({ nodeTemplate: { capacity: { memory } } });
const virtual = config({ nodeTemplate: { virtualCapacity: { dongle: 1 } } });
const annotation = (key) => ({ "metadata.annotations": { [key]: "true" } });
const frozen = annotation("cluster.metal-stack.io/keep-worker-hash");
const oneSubnet = infrastructure({ zoned: true, networks: { workers: "10.0.0.0/19" } });
const subnets = (heir) => infrastructure({ zoned: true, networks: { zones: [{ name: heir, cidr: "10.0.0.0/19" }] } });

describe("what providers hash", () => {
  // Provider, Kubernetes version, hash version, stored, edited, verdict.
  const table = [
    ["local", "1.33.4", "v1", {}, config({}), "roll"],
    ["local", "1.33.4", "v2", {}, config({}), "live"],
    ["local", "1.33.4", "v2", {}, volumes({}), "none"],
    ["local", "1.33.4", "v2", {}, { "pool.zones": ["b"] }, "unknown"],
    ["aws", "1.33.4", "v2", volumes({}), volumes({ name: "b" }), "none"],
    ["aws", "1.33.4", "v2", volumes({}), volumes({ encrypted: false }), "roll"],
    ["aws", "1.33.4", "v2", config({ a: 1, b: 2 }), config({ b: 2, a: 1 }), "none"],
    ["aws", "1.33.4", "v2", {}, virtual, "roll"],
    ["aws", "1.33.4", "v1", config({}), virtual, "roll"],
    ["aws", "1.33.4", "v2", capacity("1Gi"), capacity("1024Mi"), "roll"],
    ["aws", "1.34.1", "v2", capacity("1Gi"), capacity("1024Mi"), "live"],
    ["aws", "1.34.1", "v2", capacity("1Gi"), capacity("2Gi"), "roll"],
    ["aws", "1.34.1", "v2", {}, virtual, "live"],
    ["aws", "1.34.1", "v2", {}, config({ cpuOptions: { amdSevSnp: "enabled" } }), "live"],
    ["aws", "1.34.1", "v2", {}, config({ iamInstanceProfile: { name: "x" } }), "roll"],
    ["aws", "1.34.1", "v2", {}, config({ aFieldOfTomorrow: 1 }), "unknown"],
    ["gcp", "1.33.4", "v2", volumes({}), volumes({ name: "b" }), "roll"],
    ["gcp", "1.33.4", "v2", volumes({}, { name: "b" }), volumes({ name: "b" }, {}), "none"],
    ["gcp", "1.33.4", "v2", {}, { "pool.volume.encrypted": true }, "none"],
    ["gcp", "1.34.1", "v2", {}, config({}), "roll"],
    ["gcp", "1.35.0", "v2", {}, config({}), "live"],
    ["gcp", "1.35.0", "v2", {}, config({ gpu: { count: 1 } }), "roll"],
    ["azure", "1.33.4", "v2", volumes({}), volumes({ type: "fast" }), "roll"],
    ["azure", "1.33.4", "v2", volumes({}), volumes({ encrypted: true }), "none"],
    ["azure", "1.35.0", "v2", {}, config({ diagnosticsProfile: { enabled: true } }), "roll"],
    ["azure", "1.33.4", "v1", {}, infrastructure({ identity: { name: "id", resourceGroup: "g" } }), "roll"],
    ["azure", "1.33.4", "v2", {}, infrastructure({ networks: { zones: [{ name: 1 }] } }), "unknown"],
    ["azure", "1.33.4", "v2", {}, infrastructure({ networks: { vnet: { cidr: "10.0.0.0/8" } } }), "none"],
    ["openstack", "1.33.4", "v1", label("x", false), label("y", false), "live"],
    ["openstack", "1.33.4", "v1", label("x", true), label("y", true), "roll"],
    ["openstack", "1.33.4", "v2", {}, config({ serverGroup: { policy: "affinity" } }), "roll"],
    [
      "openstack",
      "1.33.4",
      "v2",
      config({ additionalSecurityGroups: ["a", "b"] }),
      config({ additionalSecurityGroups: ["b", "a"] }),
      "live",
    ],
    ["openstack", "1.33.4", "v2", {}, config({ additionalSecurityGroups: ["a"] }), "roll"],
    ["openstack", "1.33.4", "v2", {}, volumes({}), "none"],
    ["openstack", "1.33.4", "v2", {}, config({ aFieldOfTomorrow: 1 }), "unknown"],
    ["gcp", "1.33.4", "v1", {}, volumes({}), "none"],
    ["gcp", "1.35.0", "v2", config({}), config({ volume: {} }), "roll"],
    ["gcp", "1.35.0", "v2", config({}), config({ volume: { aFieldOfTomorrow: 1 } }), "roll"],
    ["aws", "1.34.1", "v2", config({}), config({ volume: { aFieldOfTomorrow: 1 } }), "unknown"],
    ["aws", "1.34.1", "v2", config({}), config({ instanceMarketOptions: {} }), "roll"],
    ["azure", "1.33.4", "v2", oneSubnet, subnets("a"), "roll"],
    ["azure", "1.33.4", "v2", { ...oneSubnet, "pool.zones": ["a"] }, subnets("a"), "none"],
    ["azure", "1.33.4", "v2", { ...oneSubnet, "pool.zones": ["a"] }, subnets("b"), "roll"],
    ["alicloud", "1.33.4", "v1", {}, config({}), "roll"],
    ["alicloud", "1.33.4", "v2", {}, config({ anything: 1 }), "live"],
    ["alicloud", "1.33.4", "v2", volumes({ encrypted: true }), volumes({}), "none"],
    ["alicloud", "1.33.4", "v2", volumes({ encrypted: true }), volumes({ name: "b" }), "none"],
    ["alicloud", "1.33.4", "v2", volumes({ encrypted: false }), volumes({ name: "b" }), "roll"],
    ["other", "1.33.4", "v2", {}, infrastructure({ network: "a" }), "unknown"],
    ["other", "1.33.4", "v2", {}, annotation("example.com/keep-worker-hash"), "unknown"],
    ["other", "1.33.4", "v2", {}, annotation("example.com/manifest-hash"), "none"],
    ["metal", "1.33.4", "v2", {}, infrastructure({ firewall: { image: "a" } }), "none"],
    ["metal", "1.33.4", "v2", {}, frozen, "none"],
    ["metal", "1.33.4", "v2", frozen, { "pool.machine.type": "m5.xlarge" }, "live"],
    ["metal", "1.33.4", "v2", frozen, { "metadata.annotations": undefined }, "unknown"],
    ["metal", "1.33.4", "v1", {}, config({}), "unknown"],
    ["metal", "1.33.4", "v2", {}, volumes({}), "unknown"],
    ["metal", "1.33.4", "v2", config({}), { "kubelet.maxPods": 9 }, "live"],
    ["metal", "1.33.4", "v2", {}, { ...config({}), "pool.machine.type": "m5.xlarge" }, "roll"],
  ];
  for (const [provider, kubernetes, state, stored, edit, verdict] of table) {
    it(`${provider} ${kubernetes} ${state}: ${JSON.stringify(stored)} to ${JSON.stringify(edit)} is ${verdict}`, () => {
      const given = set({ "spec.provider.type": provider, "spec.kubernetes.version": kubernetes, ...stored });
      const forecast = change(set(edit), { given, state });
      assert.equal(forecast.verdict, verdict);
      assert.ok(verdict === "none" || forecast.reasons[0].cause !== "stale-secret");
    });
  }
});

describe("what providers hash outside the pool", () => {
  const counted = (count) => {
    const plain = profile();
    const countFaultDomains = [{ region: "south", count: 9 }, ...(count ? [{ region: "north", count }] : [])];
    return { ...plain, spec: { ...plain.spec, providerConfig: { countFaultDomains } } };
  };
  const unzoned = { "pool.zones": undefined };
  const namespaced = { ...unzoned, "spec.cloudProfile": { kind: "NamespacedCloudProfile", name: "own" } };
  const table = [
    ["a new count", unzoned, 2, 3, "roll"],
    ["the same count", unzoned, 2, 2, "none"],
    ["a new count for a shoot with zones", {}, 2, 3, "none"],
    ["a count that the live state lacks", unzoned, undefined, 3, "unknown"],
    ["a new count in what may be the parent profile", namespaced, 2, 3, "unknown"],
  ];
  for (const [name, settings, before, after, verdict] of table) {
    it(`Azure's fault domains: ${name} is ${verdict}`, () => {
      const live = cluster(
        storedShoot(set({ "spec.provider.type": "azure", "spec.region": "north", ...settings })),
        "1.149.3",
      );
      live.spec.cloudProfile = counted(before);
      const [pool] = forecastOf([live], [], { to: "1.149.3", profiles: [counted(after)] }).pools;
      assert.deepEqual([pool.verdict, pool.underway], [verdict, false]);
    });
  }

  // Gardener's own WorkerPoolHash gives 91931 for this pool.
  for (const [hash, verdict] of [
    ["91931", "none"],
    ["aaaaa", "roll"],
  ]) {
    it(`metal-stack's annotation goes from a pool whose class is ${hash}: ${verdict}`, () => {
      const node = machine("a", KEY_2);
      const onClass = { ...node, spec: { ...node.spec, class: { name: `${NAMESPACE}-cpu-${hash}` } } };
      const given = set({ "spec.provider.type": "metal", ...frozen });
      assert.equal(change(set({ "metadata.annotations": undefined }), { given, extra: [onClass] }).verdict, verdict);
    });
  }
});
