import { defineKind, kinds } from "../../../cluster/kinds";
import type { ObjectSource } from "../../../cluster/object-source";
import { SnapshotSource } from "../../../cluster/snapshot-source";
import { releaseOfTag, tagOfImage } from "../../../gardener/image-tag";
import type { Version } from "../../../gardener/version";
import { type ExtensionManifest, extensionManifestOf } from "../../../objects/extension-manifest";
import { workloadSchema } from "../../../objects/workload";
import { distinct } from "../plan/extension-releases";
import { listIfAllowed } from "./list-if-allowed";

const operatorExtension = defineKind("operator.gardener.cloud/v1alpha1", "Extension");
const controllerDeployments = ["v1", "v1beta1"].map((it) =>
  defineKind(`core.gardener.cloud/${it}`, "ControllerDeployment"),
);

export function readExtensionManifests(source: ObjectSource, kind = operatorExtension): Promise<ExtensionManifest[]> {
  return listIfAllowed(source, kind, {}, (object) => extensionManifestOf(object));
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

function deployedReleases(source: ObjectSource, type: string): Promise<Version[]> {
  const name = `gardener-extension-provider-${type}`;
  return listIfAllowed(source, kinds.deployment, { name }, (object) => {
    // On a seed that is also the runtime cluster, the operator runs a second copy, which makes no machines.
    if (object.metadata.namespace?.startsWith("runtime-extension-")) return undefined;
    const containers = workloadSchema.safeParse(object).data?.spec?.template?.spec?.containers ?? [];
    const { image = "" } = containers.find((container) => container.name === name) ?? containers[0] ?? {};
    return releaseOfTag(tagOfImage(image));
  });
}
