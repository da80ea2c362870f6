import type { FleetSection } from "../../../config/fleet";
import type { Landscape } from "../../../config/landscape";
import type { CheckedManifests } from "../../../objects/manifests";
import { type ManifestOptions, readManifests } from "../../../objects/read-manifests";
import { renderKustomization } from "./kustomize";

/** The fleet's files and rendered kustomizations, as one set. */
export function readFleetManifests(
  { folder, locate }: Pick<Landscape, "folder" | "locate">,
  { manifests }: Pick<FleetSection, "manifests">,
  options: Pick<ManifestOptions, "namespace" | "mayBeEmpty"> = {},
): CheckedManifests {
  const patterns = manifests.filter((entry) => typeof entry === "string");
  const renderings = manifests.flatMap((entry, index) =>
    typeof entry === "string"
      ? []
      : renderKustomization(folder, entry.kustomize, () => locate(["fleet", "manifests", index])),
  );
  const failures = renderings.flatMap(({ findings }) => findings);
  const read = readManifests(patterns, {
    ...options,
    base: folder,
    rendered: renderings.flatMap(({ value }) => value ?? []),
    mayBeEmpty: options.mayBeEmpty || failures.length > 0,
    origin: () => locate(["fleet", "manifests"]),
  });
  return failures.length > 0 ? { ...read, value: undefined, findings: [...failures, ...read.findings] } : read;
}
