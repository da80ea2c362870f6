import type { KubeconfigSource } from "./access/kubeconfig";
import type { KubeClient } from "./kube-client";

/** Opens a cluster for one piece of work. */
export async function withClient<T>(
  label: string,
  kubeconfig: KubeconfigSource,
  work: (client: KubeClient) => Promise<T>,
): Promise<T> {
  // Its HTTP and TLS modules are not needed for files.
  const { KubeClient }: typeof import("./kube-client") = require("./kube-client");
  const client = await KubeClient.open(label, kubeconfig);
  return work(client).finally(() => client.close());
}
