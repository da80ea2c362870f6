import { kinds } from "../../../cluster/kinds";
import { listAll, type ObjectSource } from "../../../cluster/object-source";
import { valueAt } from "../../../input/document";
import type { KubeObject } from "../../../objects/kube-object";
import { helmReleaseOf } from "../../garden/plan/adoption";
import { readHelmRelease } from "../../garden/read/helm-release";
import { extensionKind } from "../../garden/read/kinds";
import { migrationWorkloadSchema } from "../plan/migration-workload";
import { belongsToGardenlet, mayRetire, textsIn } from "../plan/next-retirement";
import { hasOperatorName } from "../plan/workload";
import { claimKind, retirableKinds, volumeKind } from "./kinds";
import { type Migration, sharesNamespace } from "./migration";

/** The Helm releases that the recorded workloads came from. */
export function releasesOf(recorded: readonly KubeObject[]): string[] {
  return [...new Set(recorded.flatMap((object) => helmReleaseOf(object)?.name ?? []))];
}

/**
 * What is left of the legacy releases and may go. It is judged by the live object: Helm's own copy knows nothing of
 * a takeover. The release records come last, since they are the list.
 */
export async function readLeftovers(
  migration: Migration,
  recorded: readonly KubeObject[],
  garden: KubeObject | undefined,
): Promise<KubeObject[]> {
  const { clusters, cluster, from } = migration;
  const [runtime, source] = [await clusters.source(cluster), await clusters.source(from.cluster)];
  const { namespace } = from;
  const releases = await Promise.all(releasesOf(recorded).map((name) => readHelmRelease(source, { namespace, name })));
  const shared = await sharesNamespace(migration);
  const listed = [...recorded, ...releases.flatMap((release) => release?.objects ?? [])].filter(
    ({ metadata }) => (metadata.namespace ?? namespace) === namespace && !(shared && hasOperatorName(metadata.name)),
  );
  const live = await Promise.all(
    retirableKinds.flatMap((kind) =>
      [...new Set(listed.filter((each) => each.kind === kind.kind).map(({ metadata }) => metadata.name))].map((name) =>
        source.get(kind, { namespace, name }, { ifServed: true }),
      ),
    ),
  );
  const entries = from.gardenlets.filter((entry) => entry.namespace === namespace);
  const isGardenlet = (object: KubeObject): boolean =>
    object.kind === "Deployment" &&
    (belongsToGardenlet(object) || entries.some(({ deployment }) => deployment === object.metadata.name));
  const gardenlets = (await listAll(source, kinds.deployment, { namespace })).filter(isGardenlet);
  // A preview of the whole move comes before the operator's CRDs.
  const operated = shared ? [garden, ...(await listAll(runtime, extensionKind, { ifServed: true }))] : [];
  const users = [...gardenlets, ...operated];
  const inUse = new Set([...users.flatMap((user) => textsIn(user?.spec)), ...entries.map(({ secret }) => secret)]);
  const going = live.filter((object) => object && !isGardenlet(object) && mayRetire(object, inUse));
  const records = await Promise.all(
    releases.flatMap((release) => release?.records ?? []).map((name) => source.get(kinds.secret, { namespace, name })),
  );
  return [...going, ...records].filter((each) => each !== undefined);
}

/** The PersistentVolumes behind the claims of the recorded StatefulSet. */
export async function readVolumes(source: ObjectSource, recorded: readonly KubeObject[]): Promise<KubeObject[]> {
  const etcd = recorded.find(({ kind }) => kind === "StatefulSet");
  if (!etcd) return [];
  const { name, namespace } = etcd.metadata;
  const stems = migrationWorkloadSchema
    .parse(etcd)
    .spec.volumeClaimTemplates.map(({ metadata }) => `${metadata.name}-${name}`);
  const claims = await listAll(source, claimKind, { namespace });
  const names = claims
    .filter(({ metadata }) => stems.includes(metadata.name.replace(/-\d+$/, "")))
    .map((claim) => valueAt(claim, ["spec", "volumeName"]))
    .filter((volume) => typeof volume === "string");
  const volumes = await Promise.all(names.map((volume) => source.get(volumeKind, { name: volume })));
  return volumes.filter((volume) => volume !== undefined);
}
