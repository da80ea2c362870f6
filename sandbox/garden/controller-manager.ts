import { writeFileSync } from "node:fs";
import path from "node:path";
import { type ApiServer, users } from "../cluster/api-server";
import { awaitServer, freePort, retryIfPortTaken } from "../cluster/server";
import { temporaryFolder } from "../folders";
import { type RunningProcess, startProcess } from "../processes";
import { findGardenerProgram } from "../tools/gardener-programs";

/** The real gardener-controller-manager, once it maintains Shoots. */
export async function startControllerManager(garden: ApiServer): Promise<RunningProcess> {
  const executable = await findGardenerProgram("gardener-controller-manager");
  const kubeconfig = garden.kubeconfigFor(users.controllers, ["system:masters"]);
  const file = path.join(temporaryFolder("controller-manager"), "config.json");
  const loopback = async (): Promise<object> => ({ bindAddress: "127.0.0.1", port: await freePort() });
  return retryIfPortTaken(async () => {
    const configuration = {
      apiVersion: "controllermanager.config.gardener.cloud/v1alpha1",
      kind: "ControllerManagerConfiguration",
      logFormat: "text",
      gardenClientConnection: { kubeconfig, qps: 500, burst: 1000 },
      leaderElection: { leaderElect: false },
      // The stand-in gardenlet writes its Lease once, and never renews it.
      controllers: { seed: { monitorPeriod: "8760h" } },
      server: { healthProbes: await loopback(), metrics: await loopback() },
    };
    writeFileSync(file, JSON.stringify(configuration));
    // The variable wins over the file, and the user's own may name a real garden.
    const server = startProcess(executable, [`--config=${file}`], { env: { ...process.env, KUBECONFIG: kubeconfig } });
    // Its health checks pass before its controllers have started.
    const maintains = async (): Promise<boolean> => /Starting workers.*shoot-maintenance/.test(server.output());
    await awaitServer("gardener-controller-manager", server, maintains);
    return server;
  });
}
