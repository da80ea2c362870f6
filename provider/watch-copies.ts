import { readContext } from "../cluster/access/kubeconfig";
import type { StepContext } from "../features/shared/write/step";
import { removeCopiesAtEnd } from "./kubeconfig-copies";

/** Gives the function to tell of a cluster that the Kubernetes provider is used for; by default it is the garden's. */
export function copyWatcher(contextOf: () => StepContext): (cluster?: string) => void {
  const hosts = new Set<string>();
  return (cluster) => {
    try {
      const { landscape, clusters } = contextOf();
      const name = cluster ?? landscape.spec.garden?.cluster;
      const source = name && clusters.kubeconfig(name);
      if (!source) return;
      const [, , host = ""] = readContext(name, source).cluster.server.split("/");
      if (hosts.has(host)) return;
      hosts.add(host);
      removeCopiesAtEnd(host, "path" in source ? source.path : undefined);
    } catch {
      // The step that needs the landscape or the cluster reports what is wrong with it.
    }
  };
}
