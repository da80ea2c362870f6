import assert from "node:assert/strict";
import { renderPoolConfigs } from "../../../features/nodes/plan/content/render-pool-configs";
import { exampleInput, findingsOf, pem, render } from "./example-pool";

const POOL = "spec.provider.workers[0]";
const clusterCa = (bytes) => ({ clusterCa: { secretName: "ca", bundle: pem("A".repeat(bytes)) } });

describe("input that no node could use", () => {
  const taint = (fields) => ({ pool: { taints: [{ key: "a", effect: "NoSchedule", ...fields }] } });
  for (const [code, start, options] of [
    ["node-label-invalid", `${POOL}.labels.a:`, { pool: { labels: { a: "x\nExecStartPre=/bin/true" } } }],
    ["node-label-invalid", `${POOL}.labels.a:`, { pool: { labels: { a: "x\n" } } }],
    ["node-label-invalid", `${POOL}.labels.a:`, { pool: { labels: { a: "50%" } } }],
    ["node-label-invalid", `${POOL}.labels["a/b/c"]:`, { pool: { labels: { "a/b/c": "x" } } }],
    ["node-taint-invalid", `${POOL}.taints[0].value:`, taint({ value: "$HOME" })],
    ["node-taint-invalid", `${POOL}.taints[0].effect:`, taint({ effect: "Never" })],
    ["sysctl-invalid", `${POOL}.sysctls["a.b"]:`, { pool: { sysctls: { "a.b": "1\nkernel.panic = 0" } } }],
    ["sysctl-invalid", `${POOL}.sysctls["a.b"]:`, { pool: { sysctls: { "a.b": "" } } }],
    ["sysctl-invalid", `${POOL}.sysctls["#a"]:`, { pool: { sysctls: { "#a": "1" } } }],
    ["kubernetes-version-invalid", `${POOL}.kubernetes.version:`, { pool: { kubernetes: { version: "1.33" } } }],
    ["machine-image-missing", `${POOL}.machine.image:`, { pool: { machine: { type: "m5.large" } } }],
    ["container-runtime-unsupported", `${POOL}.cri.name:`, { pool: { cri: { name: "docker" } } }],
    ["kubelet-data-volume-invalid", `${POOL}.kubeletDataVolumeName:`, { pool: { kubeletDataVolumeName: "x" } }],
    ["service-range-invalid", "spec.networking.services:", { spec: { networking: {} } }],
    ["service-range-invalid", "spec.networking.services:", { spec: { networking: { services: "10.1/16" } } }],
    ["service-range-invalid", "spec.networking.services:", { spec: { networking: { services: "10.0.0.0/29" } } }],
    ["api-server-url-invalid", "the API server's", { facts: { apiServerUrl: "https://a.example/$(id)" } }],
    ["api-server-url-invalid", "the API server's", { facts: { apiServerUrl: "https://a.example\n" } }],
    ["ca-bundle-empty", "bundle.crt", { facts: { kubeletCaBundle: "" } }],
    ["ssh-key-invalid", "id_rsa.pub", { facts: { sshPublicKeys: ["ssh-rsa A\nssh-rsa B"] } }],
    ["agent-version-unknown", "Gardener 1.140 ", { gardener: "1.140" }],
    [
      "log-host-unknown",
      "node logging",
      { facts: { seedIngressDomain: undefined }, settings: { logging: { shootPurposes: ["evaluation"] } } },
    ],
    ["user-data-too-large", `${POOL}:`, { facts: clusterCa(9000) }],
    ["user-data-too-large", `${POOL}:`, { gardener: "1.50.2", facts: clusterCa(12_000) }],
  ]) {
    it(`${code}: ${JSON.stringify(options).slice(0, 80)}`, () => {
      const { provision, reconcile, findings } = renderPoolConfigs(exampleInput(options));
      assert.deepEqual([provision, reconcile], [undefined, undefined]);
      assert.deepEqual(
        findings.map((finding) => [finding.code, finding.severity]),
        [[code, "error"]],
      );
      assert.ok(findings[0].message.startsWith(start), findings[0].message);
      assert.doesNotMatch(findings[0].message, /\n/);
    });
  }

  it("is reported all at once, each with its place", () => {
    const input = exampleInput({ pool: { labels: { a: "?" }, sysctls: { b: "" } }, kubelet: { maxPods: -1 } });
    const { findings } = renderPoolConfigs({ ...input, locate: (path) => ({ file: path.join("/") }) });
    assert.deepEqual(
      findings.map(({ location }) => location.file),
      ["spec/provider/workers/0/labels/a", "spec/provider/workers/0/sysctls/b", "spec/kubernetes/kubelet/maxPods"],
    );
  });

  for (const [code, options] of [
    ["ssh-key-missing", { facts: { sshPublicKeys: [] } }],
    ["sysctl-conflicts-with-kubelet", { pool: { sysctls: { "vm.overcommit_memory": "0" } } }],
    ["user-data-near-limit", { facts: clusterCa(6000) }],
  ]) {
    it(`${code} is a warning`, () => {
      render(options);
      assert.deepEqual(
        findingsOf(options).map((finding) => [finding.code, finding.severity]),
        [[code, "warning"]],
      );
    });
  }

  it("leaves room on AWS for two CAs and two SSH keys, as in a rotation of both", () => {
    // A 3072-bit CA is about 1,450 bytes of PEM, and a 4096-bit public key 725.
    const key = `ssh-rsa ${"A".repeat(717)}`;
    assert.deepEqual(findingsOf({ facts: { ...clusterCa(2900), sshPublicKeys: [key, key] } }), []);
  });

  it("judges the user data by each cloud's own limit", () => {
    const codesOn = (type) => findingsOf({ provider: { type }, facts: clusterCa(40_000) }).map(({ code }) => code);
    assert.deepEqual(["azure", "gcp", "local"].map(codesOn), [["user-data-too-large"], [], []]);
  });
});
