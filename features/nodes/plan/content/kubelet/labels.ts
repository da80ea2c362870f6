import { nodeLocalDnsEnabled, poolsOf, type Shoot } from "../../../../../objects/shoot";
import { KEY_LABEL, POOL_LABEL } from "../../../../../objects/worker";
import type { Node } from "../node";

/** What NodeRestriction lets a kubelet set below kubernetes.io and k8s.io, besides its two own domains. */
const WELL_KNOWN = new Set([
  "beta.kubernetes.io/arch",
  "beta.kubernetes.io/instance-type",
  "beta.kubernetes.io/os",
  "failure-domain.beta.kubernetes.io/region",
  "failure-domain.beta.kubernetes.io/zone",
  "kubernetes.io/arch",
  "kubernetes.io/hostname",
  "kubernetes.io/os",
  "topology.kubernetes.io/region",
  "topology.kubernetes.io/zone",
]);

/** The labels that a kubelet registers with. It would exit on the others, which machine-controller-manager sets. */
export function kubeletLabels(node: Node): Record<string, string> {
  return Object.fromEntries(Object.entries(nodeLabels(node)).filter(([key]) => kubeletMaySet(key)));
}

function kubeletMaySet(key: string): boolean {
  const reserved = /(?:^|\.)(?:kubernetes|k8s)\.io\//.test(key);
  return !reserved || WELL_KNOWN.has(key) || /(?:^|\.)(?:kubelet|node)\.kubernetes\.io\//.test(key);
}

function nodeLabels({ shoot, pool, key, layout, runtime }: Node): Record<string, string> {
  const region = layout.has("regionLabel") && runsWithoutCloud(shoot) && shoot.spec.region;
  const extraRuntimes = pool.cri?.containerRuntimes ?? [];
  return {
    ...pool.labels,
    ...Object.fromEntries(extraRuntimes.map(({ type }) => [`containerruntime.worker.gardener.cloud/${type}`, "true"])),
    "kubernetes.io/arch": pool.machine.architecture ?? "amd64",
    "networking.gardener.cloud/node-local-dns-enabled": String(nodeLocalDnsEnabled(shoot)),
    "node.kubernetes.io/role": "node",
    "worker.garden.sapcloud.io/group": pool.name,
    [POOL_LABEL]: pool.name,
    ...(pool.cri && { "worker.gardener.cloud/cri-name": runtime }),
    ...(pool.systemComponents?.allow !== false && { "worker.gardener.cloud/system-components": "true" }),
    ...(layout.has("secretNameLabel") && { [KEY_LABEL]: key }),
    ...(region && { "topology.kubernetes.io/region": region }),
  };
}

/** A self-hosted shoot on machines that Gardener does not manage has no cloud controller to label its nodes. */
function runsWithoutCloud(shoot: Shoot): boolean {
  const { credentialsBindingName, secretBindingName } = shoot.spec;
  return !credentialsBindingName && !secretBindingName && poolsOf(shoot).some(({ controlPlane }) => controlPlane);
}
