import { kinds } from "../../../cluster/kinds";
import type { GardenletEntry } from "../../../config/migration";
import { valueAt } from "../../../input/document";
import { secretText } from "../../../objects/secret-data";
import { type Access, accessOf, hostOf } from "../../garden/plan/kubeconfig";
import { trustedHosts } from "../plan/target-garden";
import type { Migration } from "./migration";

/** On the kubeconfig Secret, from the switch until a rollback has ended. */
export const previousServer = "shootwright/previous-server";
/** On the pod template: a gardenlet reads its kubeconfig only when it starts. */
export const startedFor = "shootwright/garden-server";

export interface Gardenlet {
  readonly entry: GardenletEntry;
  /** Undefined if its Secret or its Deployment is missing. */
  readonly access: Access | undefined;
  /** The address that it had before the switch changed it. */
  readonly previous: string | undefined;
  /** Its kubeconfig names the new garden, and it has been restarted for that if need be. */
  readonly arrived: boolean;
  readonly kubeconfig: string;
  readonly resourceVersion: string | undefined;
}

export function readGardenlets(migration: Migration): Promise<Gardenlet[]> {
  return Promise.all(migration.from.gardenlets.map((entry) => readGardenlet(migration, entry)));
}

async function readGardenlet({ clusters, target }: Migration, entry: GardenletEntry): Promise<Gardenlet> {
  const source = await clusters.source(entry.cluster);
  const { namespace } = entry;
  const secret = await source.get(kinds.secret, { namespace, name: entry.secret });
  const deployment = await source.get(kinds.deployment, { namespace, name: entry.deployment });
  const kubeconfig = secretText(secret, "kubeconfig") ?? "";
  const access = deployment && accessOf(kubeconfig);
  const previous = secret?.metadata.annotations?.[previousServer];
  const restarted = valueAt(deployment, ["spec", "template", "metadata", "annotations", startedFor]) === access?.server;
  const arrived = access !== undefined && trustedHosts(target).includes(hostOf(access)) && (!previous || restarted);
  return { entry, access, previous, arrived, kubeconfig, resourceVersion: secret?.metadata.resourceVersion };
}
