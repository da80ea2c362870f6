import { setTimeout as sleep } from "node:timers/promises";
import { ClusterError } from "../../cluster/api-error";
import { kinds } from "../../cluster/kinds";
import { KubeClient } from "../../cluster/kube-client";
import { accessOf, hostOf, kubeconfigOf } from "../../features/garden/plan/kubeconfig";
import { secretData } from "../../objects/secret-data";
import { leaseKind, seedLease } from "./garden-server";
import type { Program } from "./program";

/**
 * Plays a gardenlet: it reads its kubeconfig once, and renews its Seed's Lease. `resolve` stands for DNS, and gives
 * the loopback port behind a host name.
 */
export function gardenletProgram(seed: KubeClient, resolve: (host: string) => number | undefined): Program {
  return async (stopping) => {
    const stored = await seed.get(kinds.secret, { namespace: "garden", name: "gardenlet-kubeconfig" });
    const access = accessOf(secretData(stored).kubeconfig?.toString());
    if (!access) return undefined;
    const host = hostOf(access);
    const loop = (async () => {
      let garden: KubeClient | undefined;
      while (!stopping.aborted) {
        const port = resolve(host);
        if (port)
          garden ??= await KubeClient.open("garden", {
            text: kubeconfigOf({ ...access, host, server: `https://127.0.0.1:${port}` }),
          });
        const spec = { renewTime: new Date().toISOString().replace("Z", "000Z") };
        await garden?.mergePatch(leaseKind, seedLease, { spec }).catch((error) => {
          if (!(error instanceof ClusterError)) throw error;
        });
        await sleep(500, undefined, { signal: stopping }).catch(() => {});
      }
      garden?.close();
    })();
    return () => loop;
  };
}
