import { log, type Resource } from "@pulumi/pulumi";
import { clusterProvider } from "../components/cluster-provider";
import { Garden } from "../components/garden";
import { GardenPrerequisites } from "../components/garden-prerequisites";
import { GardenerOperator } from "../components/gardener-operator";
import type { SecretConfig } from "../config/secret-ref";
import { type GardenPlan, gardenNamespace } from "../features/garden/plan/garden-plan";
import type { PlanContext } from "../features/shared/section";
import type { KubeObject } from "../objects/kube-object";
import type { Declared, Placement } from "./declared";

const offlineNotice =
  "Pulumi cannot render the operator's objects without a cluster, so this preview from a snapshot leaves them out. " +
  "It lists as deleted those that the stack has; `pulumi up` keeps them.";

// No resource is named after the cluster's entry or the Garden, so that renaming either replaces nothing.

/** Gives all that a Garden stands on. */
export function declareOperator(plan: GardenPlan, { clusters, secrets }: PlanContext, at: Placement): Resource[] {
  const { cluster, version, timeoutSeconds } = plan;
  const kubeconfig = clusters.kubeconfig(cluster);
  const offline = kubeconfig === undefined;
  if (offline) void log.warn(offlineNotice);
  const provider = clusterProvider("garden-runtime", kubeconfig, plan.clusterId, at);
  const names = plan.extensions.map(({ metadata }) => metadata.name);
  const operator = new GardenerOperator(
    "gardener-operator",
    { cluster, version, source: plan.operator, extensions: names, timeoutSeconds, offline },
    { ...at, providers: [provider] },
  );
  const objects = [...plan.companions, ...configuredSecrets(plan, secrets)];
  const prerequisites = new GardenPrerequisites(
    "garden",
    { cluster, objects, extensions: plan.extensions, timeoutSeconds, after: [operator.rollout] },
    { ...at, providers: [provider] },
  );
  return [operator.rollout, ...prerequisites.resources];
}

export function declareGardenObject(
  { cluster, version, timeoutSeconds, garden: manifest }: GardenPlan,
  after: readonly Resource[],
  mayCreate: boolean,
  at: Placement,
): Declared & { readonly resource: Resource } {
  const garden = new Garden("garden", { cluster, manifest, version, timeoutSeconds, mayCreate, after }, at);
  const { gateway, dnsRecords } = garden;
  const kubeconfigCommand = "shootwright kubeconfig --landscape FILE";
  return { resource: garden, outputs: { garden: { gateway, dnsRecords, kubeconfigCommand } }, finished: gateway };
}

function configuredSecrets(plan: GardenPlan, config: SecretConfig): KubeObject[] {
  return Object.entries(plan.secrets).map(([name, refs]) => {
    // Only a preview from a snapshot gets here with a key that is not set.
    const values = Object.entries(refs).map(([key, { secretConfig }]) => [key, config.get(secretConfig) ?? ""]);
    const metadata = { name, namespace: gardenNamespace };
    return { apiVersion: "v1", kind: "Secret", metadata, stringData: Object.fromEntries(values) };
  });
}
