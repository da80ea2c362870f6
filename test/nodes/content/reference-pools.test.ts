import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { renderPoolConfigs } from "../../../features/nodes/plan/content/render-pool-configs";
import { describeWithShared, sharedPath } from "../../support/shared";
import { exampleInput, KUBELET_CONFIG, kubeletFlagsIn, SYSCTLS, textAt } from "./example-pool";

/** What Go's encoder prints for fields that nobody set. Its decoder reads them as it reads absent ones. */
const GO_ZERO_VALUES = {
  KubeletConfiguration: [
    "containerRuntimeEndpoint",
    "crashLoopBackOff",
    "logging",
    "memorySwap",
    "nodeStatusReportFrequency",
    "nodeStatusUpdateFrequency",
    "shutdownGracePeriod",
    "shutdownGracePeriodCriticalPods",
    "streamingConnectionIdleTimeout",
  ],
  NodeAgentConfiguration: ["clientConnection", "logFormat", "logLevel", "server"],
};

const isZero = (value) => (typeof value === "object" ? Object.values(value).every(isZero) : /^(0s?)?$/.test(value));

function withoutZeroValues(config) {
  const kept = ([field, value]) => !(GO_ZERO_VALUES[config.kind].includes(field) && isZero(value));
  return Object.fromEntries(Object.entries(config).filter(kept));
}

const sysctlsIn = (text) =>
  Object.fromEntries(
    text
      .trim()
      .split("\n")
      .map((line) => line.split(" = ")),
  );

for (const [gardener, kubernetes, key] of [
  ["1.140.5", "1.33.4", "gardener-node-agent-cpu-c7f0ff04783d502f"],
  ["1.50.2", "1.23.6", "cloud-config-cpu-b3bcf"],
]) {
  describeWithShared(`the reference pool of Gardener ${gardener}`, () => {
    const { items } = JSON.parse(readFileSync(sharedPath("vectors", `node-config-v${gardener}.json`), "utf8"));
    const theirText = (path) => items[1].spec.files.find((file) => file.path === path).content.inline.data;
    const facts = {
      clusterCa: { secretName: "ca", bundle: theirText("/etc/pki/trust/anchors/ROOTcerts.pem").trimStart() },
      kubeletCaBundle: theirText("/var/lib/kubelet/ca.crt"),
      sshPublicKeys: [theirText("/var/lib/gardener-user-authorized-keys")],
    };
    const kubelet = { kubeReserved: { cpu: "80m", memory: "1Gi", pid: "20k" } };
    const rendered = renderPoolConfigs(exampleInput({ gardener, kubernetes, key, facts, kubelet }));

    it("gives no finding", () => assert.deepEqual(rendered.findings, []));

    it("has Gardener's kubelet flags", () => {
      const { flags } = items[1].spec.units.find(({ name }) => name === "kubelet.service");
      assert.deepEqual(kubeletFlagsIn(rendered.reconcile.spec), flags);
    });

    for (const { metadata, spec: theirs } of items) {
      const { labels, spec: ours } = rendered[theirs.purpose];

      it(`${theirs.purpose}: has Gardener's labels, fields, units, paths, modes and encodings, in order`, () => {
        const outline = (spec) => ({
          ...spec,
          units: spec.units.map(({ content, flags: _, ...unit }) => ({ ...unit, hasContent: content !== undefined })),
          files: spec.files.map((file) => ({
            ...file,
            content: { ...file.content, inline: file.content.inline?.encoding },
          })),
        });
        assert.deepEqual(labels, metadata.labels);
        assert.deepEqual(outline(ours), outline(theirs));
      });

      it(`${theirs.purpose}: has Gardener's content in every file but the scripts`, () => {
        for (const { path, content } of theirs.files) {
          const [actual, expected] = [content.inline && textAt(ours, path), content.inline?.data];
          if (path === KUBELET_CONFIG || path.endsWith(".yaml")) {
            assert.deepEqual(parse(actual, { version: "1.1" }), withoutZeroValues(parse(expected)), path);
          } else if (path === SYSCTLS) assert.deepEqual(sysctlsIn(actual), sysctlsIn(expected));
          else if (expected !== "<omitted>") assert.equal(actual, expected, path);
        }
      });
    }
  });
}
