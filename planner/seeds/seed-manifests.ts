import type { Landscape } from "../../config/landscape";
import type { Seed } from "../../config/seed";
import type { ReleaseEvidence } from "../../features/forecast/plan/extension-releases";
import { errorAbout } from "../../features/nodes/plan/plan-shoot-nodes";
import type { ListedShoot } from "../../features/nodes/plan/sort-shoots";
import type { Finding } from "../../findings/finding";
import { type Version, version } from "../../gardener/version";
import type { FeatureGates } from "../../gardener/version-table";
import type { CloudProfile } from "../../objects/cloud-profile";
import type { ShootManifest } from "../../objects/manifests";
import { readManifests } from "../../objects/read-manifests";

export interface SeedManifests {
  readonly seed: Seed;
  readonly gardenerVersion: Version;
  readonly shoots: readonly ListedShoot[];
  readonly cloudProfiles: readonly CloudProfile[];
  readonly releases: ReleaseEvidence;
  /** False if a file could not be read, so that a shoot may be missing from `shoots`. */
  readonly complete: boolean;
}

/** What the flags of `shootwright forecast` say about the landscape's manifests. */
export interface ManifestFlags {
  /** For Shoots that name none. */
  readonly namespace?: string | undefined;
  /** `namespace/name` of further Shoots that are not live yet, or `all` among them. */
  readonly new?: readonly string[] | undefined;
  /** The manifests before the change, of all seeds. */
  readonly base?: readonly ShootManifest[] | undefined;
  readonly baseProfiles?: readonly CloudProfile[] | undefined;
  /** What tells the provider extensions' releases on all seeds. */
  readonly releases?: ReleaseEvidence | undefined;
  /** For the seeds that only the garden tells of. */
  readonly featureGates?: FeatureGates | undefined;
}

/** The manifests of every seed that has a Gardener version. One without has no shoots, and nothing to forecast. */
export function readSeedManifests(
  landscape: Landscape,
  flags: ManifestFlags,
): { seeds: SeedManifests[]; faulty: string[] | undefined; findings: Finding[] } {
  const faulty: string[] = [];
  const findings: Finding[] = [];
  const listed = new Set<string>();
  const seeds = landscape.spec.seeds.flatMap((seed, seedIndex): SeedManifests[] => {
    const gardenerVersion = seed.gardenerVersion ?? landscape.spec.gardenerVersion;
    if (!gardenerVersion) return [];
    const groups = seed.shoots.map((group, index) => {
      const origin = (): Finding["location"] => landscape.locate(["seeds", seedIndex, "shoots", index, "manifests"]);
      // With a base, a folder without manifests means that all were deleted.
      const options = { base: landscape.folder, namespace: flags.namespace, mayBeEmpty: !!flags.base?.length, origin };
      const read = readManifests(group.manifests, options);
      findings.push(...read.findings);
      faulty.push(...read.faulty);
      const declared = flags.new?.includes("all") ? read.parsed.shoots.map(({ id }) => id) : flags.new;
      return { group: { ...group, new: [...group.new, ...(declared ?? [])] }, read };
    });
    const shoots = groups
      .flatMap(({ group, read }) => read.parsed.shoots.map((manifest) => ({ group, manifest })))
      .filter(({ manifest }) => {
        if (!listed.has(manifest.id)) return listed.add(manifest.id);
        findings.push(errorAbout(manifest, listedTwice));
        return false;
      });
    const cloudProfiles = groups.flatMap(({ read }) => read.parsed.cloudProfiles);
    const complete = groups.every(({ read }) => read.value);
    const manifests = [...(flags.releases?.manifests ?? []), ...groups.flatMap(({ read }) => read.parsed.extensions)];
    const releases = { ...flags.releases, next: seed.extensions, manifests };
    return [{ seed, gardenerVersion: version(gardenerVersion), shoots, cloudProfiles, releases, complete }];
  });
  return { seeds, faulty: seeds.every(({ complete }) => complete) ? undefined : faulty, findings };
}

const listedTwice = {
  code: "shoot-listed-twice",
  message: "two entries under `shoots` find this Shoot",
  fix: "Narrow the patterns: a shoot has one seed and one owner.",
} as const;
