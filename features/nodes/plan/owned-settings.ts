import type { Pool } from "../../../objects/pool";
import { poolsOf } from "../../../objects/shoot";
import type { LiveShoot } from "../../forecast/plan/inputs";
import type { Pace } from "../../forecast/plan/pace";

/**
 * The size and pace that a pool's nodes have now, which no record holds. The stack writes no Worker, so the Worker
 * tells. The Cluster may be years old, and so counts for the size only where Machines can prove a loss.
 */
export function settingsBefore({ worker, shoot, machines }: LiveShoot, wanted: Pool): Pool {
  const inWorker = worker?.spec.pools?.find(({ name, minimum }) => name === wanted.name && minimum !== undefined);
  const inCluster = poolsOf(shoot).find(({ name }) => name === wanted.name);
  const { minimum, maximum, zones = inCluster?.zones } = inWorker ?? (machines && inCluster) ?? wanted;
  const { maxSurge, maxUnavailable, machineControllerManager }: Pace = inWorker ?? inCluster ?? {};
  return { ...wanted, minimum, maximum, zones, maxSurge, maxUnavailable, machineControllerManager };
}
