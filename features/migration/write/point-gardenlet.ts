import { ClusterError } from "../../../cluster/api-error";
import { kinds } from "../../../cluster/kinds";
import { base64 } from "../../../input/base64";
import { withServer } from "../../garden/plan/kubeconfig";
import { trustedHosts } from "../plan/target-garden";
import { type Gardenlet, previousServer, startedFor } from "../read/gardenlets";
import type { Migration } from "../read/migration";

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
