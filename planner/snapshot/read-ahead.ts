import { type Kind, kinds } from "../../cluster/kinds";
import { type ListQuery, listAll, type ObjectSource } from "../../cluster/object-source";
import { readFailure } from "../../cluster/read-failure";
import { hasOwnedShoots } from "../../config/seed";
import { gardenNamespace } from "../../features/garden/plan/garden-plan";
import { readHelmReleasesOf } from "../../features/garden/read/helm-release";
import { readInstallation } from "../../features/garden/read/read-live-garden";
import { recordRef } from "../../features/migration/read/record-store";
import { readHostFamilies } from "../../features/networks/read/read-host-families";
import { publicSecretNames } from "../../features/nodes/read/public-keys";
import { API_SERVER } from "../../features/nodes/read/read-api-server";
import type { PlanContext } from "../../features/shared/section";
import { POOL_HASHES_SECRET } from "../../gardener/pool-hashes";

type Reading = readonly [cluster: string, read: (source: ObjectSource) => Promise<unknown>];

const list =
  (kind: Kind, query: ListQuery = {}): Reading[1] =>
  (source) =>
    listAll(source, kind, query);

/** For any shoot of the seed, what a plan reads of one that the stack owns. */
const forOwnedShoots = [
  list(kinds.operatingSystemConfig),
  list(kinds.dnsRecord),
  list(kinds.deployment, { name: API_SERVER }),
  list(kinds.secret, { name: POOL_HASHES_SECRET }),
  ...[kinds.cluster, kinds.worker, kinds.machine].map((kind) => list(kind)),
  ...publicSecretNames.map((name) => list(kinds.secret, { labels: { name } })),
];

const forGarden: Reading[1][] = [
  list(kinds.secret, { namespace: gardenNamespace }),
  (source) => source.get(kinds.configMap, recordRef),
  async (source) => readHelmReleasesOf(source, (await readInstallation(source)).extensions),
];

/**
 * Reads what the next edit of the landscape is likely to need: another owned shoot, a second IP family, another
 * Extension or Secret. Who may not read so widely still gets a snapshot for the landscape as it is.
 */
export async function readAhead({ landscape, clusters }: PlanContext): Promise<void> {
  const { seeds, networks, garden } = landscape.spec;
  const owning = seeds.filter(hasOwnedShoots);
  const readings = [
    ...owning.flatMap(({ cluster }) => forOwnedShoots.map((read): Reading => [cluster, read])),
    ...networks.map(({ cluster }): Reading => [cluster, readHostFamilies]),
    ...(garden ? forGarden.map((read): Reading => [garden.cluster, read]) : []),
  ];
  await Promise.all(
    readings.map(([cluster, read]) =>
      clusters
        .source(cluster)
        .then(read)
        .catch((error) => readFailure(error, cluster)),
    ),
  );
}
