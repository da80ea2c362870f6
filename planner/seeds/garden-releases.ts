import { readFailure } from "../../cluster/read-failure";
import { readExtensionManifests } from "../../features/forecast/read/read-releases";
import type { PlanContext } from "../../features/shared/section";
import type { Finding } from "../../findings/finding";
import { type ExtensionManifest, extensionManifestOf } from "../../objects/extension-manifest";

interface GardenReleases {
  readonly manifests: readonly ExtensionManifest[];
  readonly earlier: readonly ExtensionManifest[];
  readonly findings: readonly Finding[];
}

/** The provider extensions that the garden section installs on every seed, and those that the garden has now. */
export async function readGardenReleases({ landscape, clusters }: PlanContext): Promise<GardenReleases> {
  const { garden, seeds } = landscape.spec;
  const none = { manifests: [], earlier: [], findings: [] };
  // A rollback installs nothing.
  if (!garden || seeds.length === 0 || garden.migrateFrom?.rollback) return none;
  // A landscape without this section should not pay for loading its checks.
  const {
    readGardenFiles,
  }: typeof import("../../features/garden/read/read-garden") = require("../../features/garden/read/read-garden");
  const { value: files, findings } = readGardenFiles(landscape, garden);
  if (!files) return { ...none, findings };
  const manifests = files.extensions.flatMap(
    ({ object, document }) => extensionManifestOf(object, document.locate([])) ?? [],
  );
  if (manifests.length === 0) return none;
  try {
    return { ...none, manifests, earlier: await readExtensionManifests(await clusters.source(garden.cluster)) };
  } catch (error) {
    // The garden's own section fails on this. A forecast alone needs only the seeds, and warns if they do not tell.
    const notices = readFailure(error, "garden").map((finding): Finding => ({ ...finding, severity: "info" }));
    return { ...none, manifests, findings: notices };
  }
}
