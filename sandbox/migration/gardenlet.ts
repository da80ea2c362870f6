import { setTimeout as sleep } from "node:timers/promises";
import { ClusterError } from "../../cluster/api-error";
import { kinds } from "../../cluster/kinds";
import { KubeClient } from "../../cluster/kube-client";
import { secretData } from "../../objects/secret-data";
import { leaseKind, seedLease } from "./garden-server";
import { resolved } from "./kubeconfig";
import type { Program } from "./program";

/**
 * Plays a gardenlet: it reads its kubeconfig once, and renews its Seed's Lease. `resolve` stands for DNS, and gives
 * the loopback port behind a host name.
 */
export function gardenletProgram(seed: KubeClient, resolve: (host: string) => number | undefined): Program {
  return async (stopping) => {
    const stored = await seed.get(kinds.secret, { namespace: "garden", name: "gardenlet-kubeconfig" });
    const kubeconfig = secretData(stored).kubeconfig?.toString();
    if (!kubeconfig) return undefined;
    const loop = (async () => {
      let garden: KubeClient | undefined;
      while (!stopping.aborted) {
        const text = resolved(kubeconfig, resolve);
        if (text) garden ??= await KubeClient.open("garden", { text });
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
