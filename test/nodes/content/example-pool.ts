import assert from "node:assert/strict";
import { parse } from "yaml";
import { nodeSettingsSchema } from "../../../config/node-settings";
import type { PoolConfigInput } from "../../../features/nodes/plan/content/inputs";
import { renderPoolConfigs } from "../../../features/nodes/plan/content/render-pool-configs";
import { version } from "../../../gardener/version";
import { behaviourOf } from "../../../gardener/version-table";
import { poolsOf, shootSchema } from "../../../objects/shoot";

export const KUBELET_CONFIG = "/var/lib/kubelet/config/kubelet";
export const SYSCTLS = "/etc/sysctl.d/99-k8s-general.conf";

/** Made-up text in the shape of a certificate. */
export const pem = (body) => `-----BEGIN CERTIFICATE-----\n${body}\n-----END CERTIFICATE-----\n`;

/** Pool `cpu` of the shoot `garden-dev/shop`. Each option replaces fields at the level that it names. */
export function exampleInput(options = {}): PoolConfigInput {
  const { gardener = "1.140.5", kubernetes = "1.33.4", key = "gardener-node-agent-cpu-c7f0ff04783d502f" } = options;
  const { gates, kubelet, pool, provider, spec, status, metadata, cloudProfile, facts, settings } = options;
  const machine = { type: "m5.large", image: { name: "gardenlinux", version: "1877.4.0" } };
  const shoot = shootSchema.parse({
    metadata: { name: "shop", namespace: "garden-dev", ...metadata },
    spec: {
      region: "eu-west-1",
      networking: { services: "100.64.0.0/13", ipFamilies: ["IPv4"] },
      ...spec,
      kubernetes: { version: kubernetes, kubelet, ...spec?.kubernetes },
      provider: { type: "aws", workers: [{ name: "cpu", machine, cri: { name: "containerd" }, ...pool }], ...provider },
    },
    status,
  });
  return {
    behaviour: behaviourOf(version(gardener), gates),
    featureGates: gates,
    shoot,
    pool: poolsOf(shoot)[0],
    key,
    cloudProfile: { machineTypes: [{ name: "m5.large", memory: "8Gi" }], ...cloudProfile },
    facts: {
      namespace: "shoot--dev--shop",
      apiServerUrl: "https://api.shop.dev.internal.example.com",
      clusterCa: { secretName: "ca", bundle: pem("CLUSTER") },
      kubeletCaBundle: pem("KUBELET"),
      sshPublicKeys: ["ssh-ed25519 AAAAcurrent"],
      seedIngressDomain: "ingress.seed.example.com",
      ...facts,
    },
    settings: settings && nodeSettingsSchema.parse(settings),
  };
}

/** The two specs of an input that must give no error. */
export function render(options = {}) {
  const { provision, reconcile, findings } = renderPoolConfigs(exampleInput(options));
  assert.ok(provision && reconcile, JSON.stringify(findings));
  return { provision: provision.spec, reconcile: reconcile.spec };
}

export const findingsOf = (options) => renderPoolConfigs(exampleInput(options)).findings;
export const fileAt = (spec, path) => spec.files.find((file) => file.path === path);
export const textAt = (spec, path) => fileAt(spec, path)?.content.inline.text;
export const yamlAt = (spec, path) => parse(textAt(spec, path), { version: "1.1" });
export const unitNamed = (spec, name) => spec.units.find((unit) => unit.name === name);
export const kubeletConfigOf = (options) => yamlAt(render(options).reconcile, KUBELET_CONFIG);

/** Split as provider webhooks split them: at spaces and backslashes. */
export function kubeletFlagsIn(spec) {
  const [, command] = /^ExecStart=((?:.*\\\n)*.*)/m.exec(unitNamed(spec, "kubelet.service").content);
  return command.split(/[\s\\]+/).filter((word) => word.startsWith("--"));
}

const EVERYTHING = {
  pool: { kubeletDataVolumeName: "data", dataVolumes: [{ name: "data", size: "50Gi" }] },
  settings: { registryCABundle: pem("REGISTRY"), logging: { shootPurposes: ["evaluation"] } },
};

/** Options that between them reach every piece in every form, for each Gardener minor. */
export function* everyLayout() {
  for (let minor = 47; minor <= 155; minor++) {
    const base = { gardener: `1.${minor}.0`, kubernetes: minor < 88 ? "1.23.6" : "1.33.4" };
    const flipped = {
      UseGardenerNodeAgent: minor < 89,
      NodeAgentAuthorizer: minor < 116,
      OpenTelemetryCollector: minor < 136,
    };
    yield base;
    yield { ...base, ...EVERYTHING };
    yield { ...base, ...EVERYTHING, gates: flipped, provider: { workersSettings: { sshAccess: { enabled: false } } } };
    if (minor < 88) yield { ...base, pool: { cri: undefined } };
  }
}
