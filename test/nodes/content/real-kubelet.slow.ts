import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { createAuthority } from "../../../sandbox/cluster/certificates";
import { findTool } from "../../../sandbox/tools/find-tool";
import { KUBELET_CONFIG, kubeletFlagsIn, render, textAt } from "./example-pool";
import { scratchNode } from "./scratch-node";

// The kubelet takes its lock after it has validated flags and configuration, and before it opens any connection or
// looks at the machine. A lock file that cannot be created stops it exactly there.
const VALIDATED = /unable to acquire file lock/;

describe("the real kubelet", function () {
  this.timeout(300_000);
  let node;

  before(async () => {
    node = scratchNode({ files: [] });
    // A copy, since the cache may lie where an unprivileged user cannot read.
    copyFileSync(await findTool("kubelet"), `${node.root}/kubelet`);
    node.write("/var/lib/kubelet/ca.crt", createAuthority({ commonName: "kubelet" }).certificate);
  });

  async function start(options, { config = (text) => text, flags = [] } = {}) {
    const { reconcile } = render({ kubernetes: "1.34.3", ...options });
    node.write(KUBELET_CONFIG, node.inside(config(textAt(reconcile, KUBELET_CONFIG))));
    // systemd takes the quotes off.
    const ours = kubeletFlagsIn(reconcile).map((flag) => node.inside(flag.replaceAll('"', "")));
    const confined = [
      "--root-dir=/var/lib/kubelet",
      "--cert-dir=/var/lib/kubelet/pki",
      "--lock-file=/var/missing/lock",
    ];
    assert.ok(ours.includes(`--container-runtime-endpoint=unix://${node.root}/run/containerd/containerd.sock`));
    return (await node.run("/kubelet", [...ours, ...confined.map(node.inside), "--hostname-override=node", ...flags]))
      .output;
  }

  const everything = {
    gardener: "1.149.3",
    spec: { networking: { services: "2001:db8::/112", ipFamilies: ["IPv6"] } },
    pool: {
      controlPlane: {},
      labels: { empty: "", "node-role.kubernetes.io/left-out": "x", "example.com/n": "0644" },
      taints: ["yes", "0644", "1_000", "1e3", "0X1F"].map((value) => ({ key: value, value, effect: "NoExecute" })),
    },
    kubelet: {
      containerLogMaxFiles: 3,
      cpuManagerPolicy: "static",
      evictionHard: {},
      evictionMinimumReclaim: { nodeFSInodesFree: 1000 },
      evictionSoftGracePeriod: { memoryAvailable: "2m" },
      failSwapOn: false,
      featureGates: { KubeletEnsureSecretPulledImages: true },
      imagePullCredentialsVerificationPolicy: "NeverVerifyAllowlistedImages",
      kubeReserved: { cpu: 1, pid: "20k", ephemeralStorage: "1Gi" },
      maxParallelImagePulls: 5,
      memorySwap: { swapBehavior: "LimitedSwap" },
      podPidsLimit: 4096,
      preloadedImagesVerificationAllowlist: ["example.com/*"],
      registryBurst: 20,
      registryPullQPS: 10,
      seccompDefault: true,
      singleProcessOOMKill: true,
    },
  };

  for (const [title, options] of [
    ["the defaults of Gardener 1.140", {}],
    ["the defaults of Gardener 1.100", { gardener: "1.100.2" }],
    ["the downloader layout of Gardener 1.50", { gardener: "1.50.2" }],
    ["every setting at once", everything],
  ]) {
    it(`accepts ${title}`, async () => {
      const output = await start(options);
      assert.match(output, VALIDATED);
      assert.doesNotMatch(output, /lenient|strict decoding/);
    });
  }

  for (const [title, change, complaint] of [
    [
      "a value out of range",
      { config: (text) => text.replace("Percent: 50", "Percent: 30") },
      /imageGCLowThresholdPercent/,
    ],
    ["a value of the wrong type", { config: (text) => text.replace("maxPods: 110", "maxPods: many") }, /maxPods/],
    ["an unknown cipher", { config: (text) => text.replace("TLS_AES_128", "TLS_AES_129") }, /TLS_AES_129/],
    [
      "a label that it may not set",
      { flags: ["--node-labels=node-role.kubernetes.io/a=b"] },
      /unknown 'kubernetes.io'/,
    ],
  ]) {
    it(`refuses ${title}`, async () => {
      const output = await start({}, change);
      assert.doesNotMatch(output, VALIDATED);
      assert.match(output, complaint);
    });
  }

  it("reports a field that it does not know", async () => {
    assert.match(await start({}, { config: (text) => `${text}maxPod: 1\n` }), /strict decoding.*maxPod/);
  });
});
