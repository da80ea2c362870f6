import { type Resource, RunError } from "@pulumi/pulumi";

/** The types demand a cluster too, but a program may be JavaScript, or take the name from its config. */
export function requireCluster(what: string, cluster: unknown): void {
  if (cluster) return;
  throw new RunError(`${what} names no cluster. Set its cluster to an entry under clusters in the landscape file.`);
}

/** Pulumi's default provider would write to whichever cluster the ambient kubeconfig leads to. */
export function requireKubernetesProvider(what: string, component: Resource, cluster: string): void {
  requireCluster(what, cluster);
  if (component.getProvider("kubernetes:core/v1:Namespace")) return;
  throw new RunError(
    `${what} needs an explicit Kubernetes provider for cluster ${cluster}, since the ambient kubeconfig is never used. ` +
      "Pass it the option providers: [clusterProvider(...)].",
  );
}
