import type { Pool } from "../../../../../objects/pool";
import { isSelfManaged, nodeLocalDnsEnabled } from "../../../../../objects/shoot";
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

export function runtimeLabels({ cri }: Pool): Record<string, string> {
  const runtimes = cri?.containerRuntimes ?? [];
  return Object.fromEntries(runtimes.map(({ type }) => [`containerruntime.worker.gardener.cloud/${type}`, "true"]));
}

function kubeletMaySet(key: string): boolean {
  const reserved = /(?:^|\.)(?:kubernetes|k8s)\.io\//.test(key);
  return !reserved || WELL_KNOWN.has(key) || /(?:^|\.)(?:kubelet|node)\.kubernetes\.io\//.test(key);
}

function nodeLabels({ shoot, pool, key, layout, runtime }: Node): Record<string, string> {
  // Such a shoot has no cloud controller to label its nodes.
  const region = layout.has("regionLabel") && isSelfManaged(shoot) && shoot.spec.region;
  return {
    ...pool.labels,
    ...runtimeLabels(pool),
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
