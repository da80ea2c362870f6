import { ClusterError } from "../../../cluster/api-error";
import { kinds } from "../../../cluster/kinds";
import type { GardenletEntry } from "../../../config/migration";
import { base64 } from "../../../input/base64";
import { valueAt } from "../../../input/document";
import { secretText } from "../../../objects/secret-data";
import { type Access, accessOf, hostOf, withServer } from "../../garden/plan/kubeconfig";
import { trustedHosts } from "../plan/target-garden";
import type { Migration } from "./migration";

/** On the kubeconfig Secret, from the switch until a rollback has ended. */
const previousServer = "shootwright/previous-server";
/** On the pod template: a gardenlet reads its kubeconfig only when it starts. */
const startedFor = "shootwright/garden-server";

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

export async function moveGardenlet(migration: Migration, gardenlet: Gardenlet): Promise<void> {
  await point(migration, gardenlet, `https://${trustedHosts(migration.target)[0]}`);
}

export async function returnGardenlet(migration: Migration, gardenlet: Gardenlet): Promise<void> {
  const { entry, previous = "" } = gardenlet;
  await point(migration, gardenlet, previous);
  const client = await migration.clusters.client(entry.cluster);
  const patch = { metadata: { annotations: { [previousServer]: null } } };
  await client.mergePatch(kinds.secret, { namespace: entry.namespace, name: entry.secret }, patch);
}

async function point({ clusters }: Migration, gardenlet: Gardenlet, server: string): Promise<void> {
  const { entry, access, previous, resourceVersion } = gardenlet;
  const kubeconfig = withServer(gardenlet.kubeconfig, server);
  if (!access || !kubeconfig) throw new ClusterError(`the gardenlet of ${entry.cluster} or its kubeconfig is gone`);
  const client = await clusters.client(entry.cluster);
  const { namespace } = entry;
  await client.mergePatch(
    kinds.secret,
    { namespace, name: entry.secret },
    {
      metadata: { resourceVersion, annotations: { [previousServer]: previous ?? access.server } },
      data: { kubeconfig: base64(kubeconfig) },
    },
  );
  const restart = { spec: { template: { metadata: { annotations: { [startedFor]: server } } } } };
  await client.mergePatch(kinds.deployment, { namespace, name: entry.deployment }, restart);
}
