import { hasStatus } from "../../../cluster/api-error";
import { defineKind, type Kind, kinds } from "../../../cluster/kinds";
import { type ListQuery, listAll, type ObjectSource } from "../../../cluster/object-source";
import { SnapshotSource } from "../../../cluster/snapshot-source";
import { FindingsError } from "../../../findings/findings-error";
import { releaseOfTag, tagOfImage } from "../../../gardener/image-tag";
import type { Version } from "../../../gardener/version";
import { type ExtensionManifest, extensionManifestOf } from "../../../objects/extension-manifest";
import type { KubeObject } from "../../../objects/kube-object";
import { workloadSchema } from "../../../objects/workload";
import { distinct } from "../plan/extension-releases";

const operatorExtension = defineKind("operator.gardener.cloud/v1alpha1", "Extension");
const controllerDeployments = ["v1", "v1beta1"].map((it) =>
  defineKind(`core.gardener.cloud/${it}`, "ControllerDeployment"),
);

/** Nothing where the list is forbidden, or where a snapshot was taken without it. Any other failure throws. */
export async function listIfAllowed(source: ObjectSource, kind: Kind, query: ListQuery = {}): Promise<KubeObject[]> {
  try {
    return await listAll(source, kind, { ...query, ifServed: true });
  } catch (error) {
    const notTaken = error instanceof FindingsError && error.findings[0]?.code === "snapshot-incomplete";
    if (notTaken || hasStatus(error, 403)) return [];
    throw error;
  }
}

export async function readExtensionManifests(
  source: ObjectSource,
  kind = operatorExtension,
): Promise<ExtensionManifest[]> {
  return (await listIfAllowed(source, kind)).flatMap((object) => extensionManifestOf(object) ?? []);
}

/** The release that runs on a seed, by provider type. Of several, the oldest: its hashes may still be in use. */
export async function readReleases(source: ObjectSource, types: readonly string[]): Promise<Map<string, Version>> {
  // What kubectl printed may hold the garden's objects beside the seed's.
  const dumped =
    source instanceof SnapshotSource && !source.redacted ? [operatorExtension, ...controllerDeployments] : [];
  const installed = (await Promise.all(dumped.map((kind) => readExtensionManifests(source, kind)))).flat();
  const read = types.map(async (type) => {
    const [deployed] = distinct(await deployedReleases(source, type));
    const release = deployed ?? distinct(installed.map((it) => (it.type === type ? it.release : undefined)))[0];
    return release ? [[type, release] as const] : [];
  });
  return new Map((await Promise.all(read)).flat());
}

async function deployedReleases(source: ObjectSource, type: string): Promise<(Version | undefined)[]> {
  const name = `gardener-extension-provider-${type}`;
  return (
    (await listIfAllowed(source, kinds.deployment, { name }))
      // On a seed that is also the runtime cluster, the operator runs a second copy, which makes no machines.
      .filter(({ metadata }) => !metadata.namespace?.startsWith("runtime-extension-"))
      .map((object) => {
        const containers = workloadSchema.safeParse(object).data?.spec?.template?.spec?.containers ?? [];
        const { image = "" } = containers.find((container) => container.name === name) ?? containers[0] ?? {};
        return releaseOfTag(tagOfImage(image));
      })
  );
}
