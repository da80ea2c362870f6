import { nodeLayoutOf } from "../../../../gardener/node-layout";
import type { Behaviour, FeatureGates } from "../../../../gardener/version-table";
import type { KubeObject } from "../../../../objects/kube-object";

/**
 * The secrets that ask gardener-resource-manager for the token with which nodes fetch their configuration. They come
 * before the OperatingSystemConfigs, and without data: that is the resource manager's to write. There are none once
 * the agent has a client certificate.
 */
export function accessSecrets(namespace: string, behaviour: Behaviour, gates?: FeatureGates): KubeObject[] {
  const layout = nodeLayoutOf(behaviour, gates);
  const accounts = [
    ...(layout.has("downloaderAccessSecret") ? ["cloud-config-downloader"] : []),
    ...(layout.nodeAgent && !layout.agentAuthorizer ? ["gardener-node-agent"] : []),
  ];
  return accounts.map((account) => ({
    apiVersion: "v1",
    kind: "Secret",
    metadata: {
      name: `shoot-access-${account}`,
      namespace,
      labels: {
        "resources.gardener.cloud/purpose": "token-requestor",
        ...(layout.has("accessSecretClass") && { "resources.gardener.cloud/class": "shoot" }),
      },
      annotations: {
        "serviceaccount.resources.gardener.cloud/name": account,
        "serviceaccount.resources.gardener.cloud/namespace": "kube-system",
        "serviceaccount.resources.gardener.cloud/token-expiration-duration": "720h",
        "token-requestor.resources.gardener.cloud/target-secret-name": account,
        "token-requestor.resources.gardener.cloud/target-secret-namespace": "kube-system",
      },
    },
    type: "Opaque",
  }));
}
