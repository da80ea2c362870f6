import { valueAt } from "../../input/document";

// What gardener-operator 1.155 was seen to refuse. It has many more rules.

const at = (garden: unknown, path: string): unknown => valueAt(garden, ["spec", ...path.split(".")]);
const listAt = (garden: unknown, path: string): string[] => [at(garden, path) ?? []].flat().map(String);

const apiServer = "virtualCluster.kubernetes.kubeAPIServer";
const droppedFeatureGates = ["HVPA", "ShootForceDeletion", "UseNamespacedCloudProfile"];

/** Why the validating webhook refuses this Garden, field by field. */
export function admissionFaults(garden: unknown): string[] {
  const host = `api.${valueAt(at(garden, "virtualCluster.dns.domains"), [0, "name"])}`;
  const routes = at(garden, "runtimeCluster.settings.topologyAwareRouting.enabled") === true;
  const gates = "virtualCluster.gardener.gardenerAPIServer.featureGates";
  const issuers = `${apiServer}.serviceAccountConfig.acceptedIssuers`;
  const patterns = `${apiServer}.sni.domainPatterns`;
  const rules: [field: string, broken: boolean, why: string][] = [
    [
      "runtimeCluster.settings.topologyAwareRouting.enabled",
      routes && !at(garden, "virtualCluster.controlPlane.highAvailability"),
      "it needs high availability",
    ],
    [
      patterns,
      listAt(garden, patterns).some((pattern) => [host, host.replace("api", "*")].includes(pattern)),
      `one matches ${host}`,
    ],
    [gates, droppedFeatureGates.some((gate) => at(garden, `${gates}.${gate}`) !== undefined), "one is not supported"],
    [issuers, listAt(garden, issuers).some((issuer) => !issuer.startsWith("https://")), "one is no https URL"],
  ];
  return rules.filter(([, broken]) => broken).map(([field, , why]) => `spec.${field}: Forbidden: ${why}`);
}

export function enablesVpa(garden: unknown): boolean {
  return at(garden, "runtimeCluster.settings.verticalPodAutoscaler.enabled") === true;
}

export function lacksRegion(garden: unknown): boolean {
  const backup = "virtualCluster.etcd.main.backup";
  return (
    Boolean(at(garden, backup)) && !at(garden, `${backup}.region`) && !at(garden, "runtimeCluster.provider.region")
  );
}
