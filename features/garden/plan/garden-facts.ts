import type { FieldPath } from "../../../findings/field-path";
import { valueAt } from "../../../input/document";
import type { KubeObject } from "../../../objects/kube-object";

/** A text field of a Garden, with its place. */
export interface Field {
  readonly text: string;
  readonly path: FieldPath;
}

const runtime = ["spec", "runtimeCluster"] as const;
const virtual = ["spec", "virtualCluster"] as const;

export const gardenPaths = {
  dnsProviders: ["spec", "dns", "providers"],
  extensions: ["spec", "extensions"],
  ingressDomains: [...runtime, "ingress", "domains"],
  nodes: [...runtime, "networking", "nodes"],
  pods: [...runtime, "networking", "pods"],
  services: [...runtime, "networking", "services"],
  domains: [...virtual, "dns", "domains"],
  virtualServices: [...virtual, "networking", "services"],
  backup: [...virtual, "etcd", "main", "backup"],
  highAvailability: [...virtual, "controlPlane", "highAvailability"],
  kubernetesVersion: [...virtual, "kubernetes", "version"],
  clusterIdentity: [...virtual, "gardener", "clusterIdentity"],
  dashboard: [...virtual, "gardener", "gardenerDashboard"],
  discoveryServer: [...virtual, "gardener", "gardenerDiscoveryServer"],
  runningVersion: ["status", "gardener", "version"],
} as const satisfies Record<string, FieldPath>;

// Whether a field has the right type is for the release's own CRD to say, so these readers pass over what has not.

export function fieldAt(object: KubeObject, path: FieldPath): Field | undefined {
  const text = valueAt(object, path);
  return typeof text === "string" ? { text, path } : undefined;
}

/** One field of each item of a list. Early releases wrote a single text for a list, and a name for a whole domain. */
export function fieldsAt(object: KubeObject, list: FieldPath, ...inItem: FieldPath): Field[] {
  const items = valueAt(object, list);
  const paths = Array.isArray(items) ? items.map((_, index) => [...list, index]) : [list];
  return paths.flatMap((path) => fieldAt(object, [...path, ...inItem]) ?? fieldAt(object, path) ?? []);
}

/** The names under which the gateway serves the virtual garden. The first is the one that gardenlets get. */
export function gatewayHosts(garden: KubeObject): string[] {
  return fieldsAt(garden, gardenPaths.domains, "name").flatMap(({ text }) => [`api.${text}`, `gardener.${text}`]);
}
