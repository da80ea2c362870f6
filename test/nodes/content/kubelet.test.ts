import assert from "node:assert/strict";
import { findingsOf, KUBELET_CONFIG, kubeletConfigOf, kubeletFlagsIn, render, textAt, unitNamed } from "./example-pool";

const flagsOf = (options) => kubeletFlagsIn(render(options).reconcile);
const OLD = { gardener: "1.50.2", kubernetes: "1.23.6" };

describe("the kubelet's configuration", () => {
  it("changes in one line of one file when maxPods changes", () => {
    const [before, after] = [100, 200].map((maxPods) => render({ kubelet: { maxPods } }));
    assert.notDeepEqual(after, before);
    assert.equal(JSON.stringify(after), JSON.stringify(before).replace("\\nmaxPods: 100\\n", "\\nmaxPods: 200\\n"));
  });

  it("keeps the line that the Ubuntu extension rewrites with sed", () => {
    assert.match(textAt(render().reconcile, KUBELET_CONFIG), /^resolvConf: \/etc\/resolv.conf$/m);
  });

  it("takes a pool's block in place of the Shoot's, without merging", () => {
    const pool = { kubernetes: { kubelet: { podPidsLimit: 500 } } };
    const config = kubeletConfigOf({ kubelet: { maxPods: 50 }, pool });
    assert.deepEqual([config.maxPods, config.podPidsLimit], [110, 500]);
  });

  it("passes on every setting, also false and zero", () => {
    const same = {
      containerLogMaxFiles: 3,
      containerLogMaxSize: "10Mi",
      cpuCFSQuota: false,
      cpuManagerPolicy: "static",
      evictionMaxPodGracePeriod: 0,
      failSwapOn: false,
      featureGates: { NodeSwap: true },
      imageGCHighThresholdPercent: 90,
      imageGCLowThresholdPercent: 0,
      imagePullCredentialsVerificationPolicy: "NeverVerifyAllowlistedImages",
      maxParallelImagePulls: 4,
      memorySwap: { swapBehavior: "LimitedSwap" },
      preloadedImagesVerificationAllowlist: ["example.com/*"],
      registryBurst: 20,
      registryPullQPS: 0,
      seccompDefault: true,
      singleProcessOOMKill: false,
    };
    const kubelet = { ...same, kubeReserved: { memory: "2048Mi", ephemeralStorage: 1024 } };
    const config = kubeletConfigOf({ gardener: "1.149.3", kubelet });
    assert.deepEqual(Object.fromEntries(Object.keys(same).map((field) => [field, config[field]])), same);
    assert.deepEqual(config.kubeReserved, { cpu: "80m", memory: "2Gi", "ephemeral-storage": "1024" });
    assert.equal(config.serializeImagePulls, false);
  });

  it("drops systemReserved from Gardener 1.141", () => {
    const reservedIn = (gardener) =>
      kubeletConfigOf({ gardener, kubelet: { systemReserved: { cpu: "1" } } }).systemReserved;
    assert.deepEqual([reservedIn("1.140.5"), reservedIn("1.141.0")], [{ cpu: "1" }, undefined]);
  });

  const both = { evictionHard: {}, evictionSoft: {} };
  for (const [title, memory, kubelet, expected] of [
    ["up to 8Gi", "8Gi", both, ["5%", "10%"]],
    ["one byte above 8Gi", "8589934593", both, ["1Gi", "1.5Gi"]],
    ["an unknown machine type", undefined, both, ["100Mi", "200Mi"]],
    ["no eviction blocks", "64Gi", {}, ["100Mi", "200Mi"]],
    ["the soft block alone", "64Gi", { evictionSoft: { nodeFSAvailable: "20%" } }, ["100Mi", "1.5Gi"]],
    ["a threshold of the user's", "64Gi", { ...both, evictionHard: { memoryAvailable: "3%" } }, ["3%", "1.5Gi"]],
  ]) {
    it(`evicts by memory as Gardener does: ${title}`, () => {
      const cloudProfile = { machineTypes: memory ? [{ name: "m5.large", memory }] : [] };
      for (const versions of [{}, OLD]) {
        const { evictionHard, evictionSoft } = kubeletConfigOf({ ...versions, kubelet, cloudProfile });
        assert.deepEqual([evictionHard["memory.available"], evictionSoft["memory.available"]], expected);
      }
    });
  }

  it("agrees with containerd on the cgroup driver", () => {
    for (const [gardener, kubernetes, driver] of [
      ["1.105.0", "1.31.1", "cgroupfs"],
      ["1.106.0", "1.30.5", "cgroupfs"],
      ["1.106.0", "1.31.1", "systemd"],
      ["1.149.3", "1.36.0", "systemd"],
    ]) {
      assert.equal(kubeletConfigOf({ gardener, kubernetes }).cgroupDriver, driver);
      assert.equal(render({ gardener, kubernetes }).reconcile.criConfig.cgroupDriver ?? "cgroupfs", driver);
    }
  });

  const dual = { networking: { services: "100.64.0.0/13", ipFamilies: ["IPv4", "IPv6"] } };
  const ipv6 = { networking: { services: "2001:db8:1::/112", ipFamilies: ["IPv6"] } };
  const status = { networking: { services: ["2001:db8:1::/112", "100.64.0.0/13"] } };
  const migrating = (type, state) => ({ spec: dual, status: { ...status, constraints: [{ type, status: state }] } });
  const ipvs = { kubernetes: { kubeProxy: { mode: "IPVS" } }, systemComponents: { nodeLocalDNS: { enabled: true } } };
  for (const [title, options, expected] of [
    ["a range with host bits", { spec: { networking: { services: "10.4.3.250/16" } } }, ["10.4.0.10"]],
    ["the seed's range", { spec: { networking: {} }, facts: { serviceCidrs: ["10.9.0.0/24"] } }, ["10.9.0.10"]],
    ["IPv6", { spec: ipv6 }, ["2001:db8:1::a"]],
    ["two families", { spec: dual, status }, ["100.64.0.10", "2001:db8:1::a"]],
    ["two families in Gardener 1.98", { gardener: "1.98.0", spec: dual, status }, ["100.64.0.10"]],
    ["nodes that are being migrated", migrating("DualStackNodesMigrationReady", "True"), ["100.64.0.10"]],
    ["a DNS service that is being migrated", migrating("DNSServiceMigrationReady", "False"), ["100.64.0.10"]],
    ["a migrated DNS service", migrating("DNSServiceMigrationReady", "True"), ["100.64.0.10", "2001:db8:1::a"]],
    ["a cache and IPVS", { spec: ipvs }, ["169.254.20.10"]],
    ["a cache, IPVS and IPv6", { spec: { ...ipvs, ...ipv6 } }, ["fd30:1319:f1e:230b::1"]],
    ["a cache, IPVS and two families", { spec: { ...ipvs, ...dual }, status }, ["100.64.0.10", "2001:db8:1::a"]],
  ]) {
    it(`finds the cluster's DNS with ${title}`, () => assert.deepEqual(kubeletConfigOf(options).clusterDNS, expected));
  }

  it("names each setting on which a kubelet would exit", () => {
    for (const [kubelet, field] of [
      [{ maxPods: 1.5 }, "maxPods"],
      [{ imageGCHighThresholdPercent: 30 }, "imageGCHighThresholdPercent"],
      [{ imageGCLowThresholdPercent: 50 }, "imageGCLowThresholdPercent"],
      [{ serializeImagePulls: true, maxParallelImagePulls: 2 }, "maxParallelImagePulls"],
      [{ evictionHard: { memoryAvailable: "101%" } }, "evictionHard.memoryAvailable"],
      [{ evictionSoft: { nodeFSAvailable: "1GB" } }, "evictionSoft.nodeFSAvailable"],
      [{ evictionSoftGracePeriod: { memoryAvailable: "90" } }, "evictionSoftGracePeriod.memoryAvailable"],
      [{ kubeReserved: { cpu: "-1" } }, "kubeReserved.cpu"],
      [{ cpuManagerPolicy: "Static" }, "cpuManagerPolicy"],
    ]) {
      const fields = (options) => findingsOf(options).map(({ message }) => message.split(":")[0]);
      assert.deepEqual(fields({ kubelet }), [`spec.kubernetes.kubelet.${field}`]);
      assert.deepEqual(fields({ pool: { kubernetes: { kubelet } } }), [
        `spec.provider.workers[0].kubernetes.kubelet.${field}`,
      ]);
    }
  });
});

describe("the kubelet's unit", () => {
  it("leaves out the labels that a kubelet may not set", () => {
    const allowed = [
      "team",
      "example.com/a",
      "notkubernetes.io/a",
      "x.node.kubernetes.io/a",
      "topology.kubernetes.io/zone",
    ];
    const refused = ["node-role.kubernetes.io/a", "node-restriction.kubernetes.io/a", "k8s.io/a", "kubernetes.io/role"];
    const flags = flagsOf({ pool: { labels: Object.fromEntries([...allowed, ...refused].map((key) => [key, "v"])) } });
    assert.deepEqual(
      [...allowed, ...refused].filter((key) => flags.includes(`--node-labels=${key}=v`)),
      allowed,
    );
  });

  it("follows the pool's own version, runtimes and architecture", () => {
    const pool = {
      kubernetes: { version: "1.32.1" },
      cri: { name: "containerd", containerRuntimes: [{ type: "gvisor" }] },
      machine: { type: "m6g.large", architecture: "arm64", image: { name: "gardenlinux" } },
      systemComponents: { allow: false },
    };
    const flags = flagsOf({ pool }).join(" ");
    assert.match(flags, /kubernetes-version=1\.32\.1 .*cloud\/gvisor=true .*arch=arm64 /);
    assert.doesNotMatch(flags, /system-components/);
  });

  it("labels the region only where no cloud controller does", () => {
    const pool = { controlPlane: {} };
    const labelled = (options) => flagsOf(options).includes("--node-labels=topology.kubernetes.io/region=eu-west-1");
    const cases = [{ pool }, { pool, spec: { credentialsBindingName: "aws" } }, { pool, gardener: "1.134.0" }, {}];
    assert.deepEqual(cases.map(labelled), [true, false, false, false]);
  });

  it("has docker's flags for an old pool without cri", () => {
    assert.deepEqual(flagsOf({ ...OLD, kubernetes: "1.18.20", pool: { cri: undefined } }).slice(4), [
      "--volume-plugin-dir=/var/lib/kubelet/volumeplugins",
      "--network-plugin=cni",
      "--cni-bin-dir=/opt/cni/bin/",
      "--cni-conf-dir=/etc/cni/net.d/",
      "--image-pull-progress-deadline=1m0s",
      "--pod-infra-container-image=k8s.gcr.io/pause:3.7",
      "--v=2",
    ]);
  });

  it("asks for an IPv6 address where that family is first", () => {
    const spec = { networking: { services: "2001:db8::/112", ipFamilies: ["IPv6", "IPv4"] } };
    assert.equal(flagsOf({ spec }).at(-1), '--node-ip="::"');
  });

  it("notices a dead connection within the node's grace period", () => {
    for (const [nodeMonitorGracePeriod, expected] of [
      [undefined, ["25", "12"]],
      ["45s", ["28", "14"]],
      ["2m", ["30", "15"]],
      ["1s", ["0", "0"]],
    ]) {
      const { reconcile } = render({ spec: { kubernetes: { kubeControllerManager: { nodeMonitorGracePeriod } } } });
      assert.deepEqual(unitNamed(reconcile, "kubelet.service").content.match(/(?<=_SECONDS=)\d+/g), expected);
    }
  });
});
