import type { Clusters } from "../../../cluster/clusters";
import { kinds } from "../../../cluster/kinds";
import { KubeClient } from "../../../cluster/kube-client";
import { listAll, type ObjectSource } from "../../../cluster/object-source";
import { readFailure } from "../../../cluster/read-failure";
import { withoutNulls } from "../../../input/without-nulls";
import { type KubeObject, kubeObjectSchema } from "../../../objects/kube-object";
import { claimedObjects } from "../plan/adoption";
import { type GardenFiles, keepNulls } from "../plan/garden-objects";
import { gardenNamespace, operatorDeployment } from "../plan/garden-plan";
import type { Installation, LiveGarden, Sighting } from "../plan/live-garden";
import { neededSecrets } from "../plan/manifest-rules";
import { readHelmReleasesOf } from "./helm-release";
import { extensionKind, gardenKind } from "./kinds";

const apiServerNames = ["gardener-apiserver", "garden-kube-apiserver"];

export async function readInstallation(source: ObjectSource): Promise<Installation> {
  const [operator, gardens, extensions, ...crds] = await Promise.all([
    source.get(kinds.deployment, operatorDeployment),
    listAll(source, gardenKind, { ifServed: true }),
    listAll(source, extensionKind, { ifServed: true }),
    ...[gardenKind, extensionKind].map(({ plural }) =>
      source.get(kinds.customResourceDefinition, { name: `${plural}.operator.gardener.cloud` }),
    ),
  ]);
  return {
    operator,
    gardens: gardens.map(asStored),
    extensions: extensions.map(asStored),
    crds: crds.filter((crd) => crd !== undefined),
  };
}

/** A snapshot that was made from a manifest may have keys without a value, as upstream's example Garden does. */
function asStored(object: KubeObject): KubeObject {
  return kubeObjectSchema.parse(withoutNulls(object, keepNulls));
}

interface Places {
  readonly cluster: string;
  readonly seeds: readonly string[];
  /** Further entries under `clusters`, which are searched for a control plane only. */
  readonly others?: readonly string[];
}

/** A failed read of the runtime cluster throws. A seed that is away must not keep the Garden from being mended. */
export async function readLiveGarden(
  clusters: Pick<Clusters, "source">,
  { cluster, seeds, others = [] }: Places,
  files: GardenFiles,
): Promise<LiveGarden> {
  const source = await clusters.source(cluster);
  const unreadable: Record<string, string> = {};
  const inSeed = (seed: string): Promise<Sighting[]> =>
    clusters
      .source(seed)
      .then((seedSource) => readSightings(seed, seedSource, gardenNamespace))
      .catch((error) => {
        unreadable[seed] = readFailure(error, seed)[0]?.message ?? "";
        return [];
      });
  const [installation, system, kubernetesVersion, secrets, sightings] = await Promise.all([
    readInstallation(source),
    source.get(kinds.namespace, { name: "kube-system" }),
    source.kubernetesVersion?.(),
    Promise.all(
      neededSecrets(files.garden.object).map(({ text }) =>
        source.get(kinds.secret, { namespace: gardenNamespace, name: text }),
      ),
    ),
    Promise.all([
      readSightings(cluster, source),
      ...[...seeds, ...others].filter((name) => name !== cluster).map(inSeed),
    ]),
  ]);
  const extensionNames = files.extensions.map(({ object }) => object.metadata.name);
  return {
    ...installation,
    fromSnapshot: !(source instanceof KubeClient),
    secretsKnown: source instanceof KubeClient || source.redacted === true,
    clusterId: system?.metadata.uid,
    kubernetesVersion,
    releases: await readHelmReleasesOf(source, claimedObjects(installation, extensionNames)),
    secretNames: secrets.flatMap((secret) => secret?.metadata.name ?? []),
    gardenlets: sightings
      .flat()
      .filter((each) => each.deployment.metadata.name === "gardenlet" && !others.includes(each.cluster)),
    apiServers: sightings.flat().filter(({ deployment }) => apiServerNames.includes(deployment.metadata.name)),
    unreadable,
  };
}

async function readSightings(cluster: string, source: ObjectSource, namespace?: string): Promise<Sighting[]> {
  const lists = ["gardenlet", ...apiServerNames].map((name) => listAll(source, kinds.deployment, { namespace, name }));
  return (await Promise.all(lists)).flat().map((deployment) => ({ cluster, deployment }));
}
