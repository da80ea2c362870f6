/** A resource type of the Kubernetes API. */
export interface Kind {
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
}

export function defineKind(apiVersion: string, kind: string, plural = `${kind.toLowerCase()}s`): Kind {
  return { apiVersion, kind, plural };
}

const extensions = "extensions.gardener.cloud/v1alpha1";
const core = "core.gardener.cloud/v1beta1";
const machines = "machine.sapcloud.io/v1alpha1";

export const kinds = {
  namespace: defineKind("v1", "Namespace"),
  secret: defineKind("v1", "Secret"),
  configMap: defineKind("v1", "ConfigMap"),
  service: defineKind("v1", "Service"),
  pod: defineKind("v1", "Pod"),
  node: defineKind("v1", "Node"),
  deployment: defineKind("apps/v1", "Deployment"),
  daemonSet: defineKind("apps/v1", "DaemonSet"),
  statefulSet: defineKind("apps/v1", "StatefulSet"),
  customResourceDefinition: defineKind("apiextensions.k8s.io/v1", "CustomResourceDefinition"),
  cluster: defineKind(extensions, "Cluster"),
  worker: defineKind(extensions, "Worker"),
  operatingSystemConfig: defineKind(extensions, "OperatingSystemConfig"),
  dnsRecord: defineKind(extensions, "DNSRecord"),
  managedResource: defineKind("resources.gardener.cloud/v1alpha1", "ManagedResource"),
  machine: defineKind(machines, "Machine"),
  machineClass: defineKind(machines, "MachineClass", "machineclasses"),
  machineDeployment: defineKind(machines, "MachineDeployment"),
  shoot: defineKind(core, "Shoot"),
  cloudProfile: defineKind(core, "CloudProfile"),
  namespacedCloudProfile: defineKind(core, "NamespacedCloudProfile"),
  seed: defineKind(core, "Seed"),
} as const;
