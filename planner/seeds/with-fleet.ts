import { isDeepStrictEqual } from "node:util";
import { markOf, STACK } from "../../features/fleet/plan/marks";
import type { FleetState } from "../../features/fleet/read/read-fleet";
import { shootName } from "../../features/forecast/plan/pool-view";
import { readSeed } from "../../features/forecast/read/read-seed";
import { errorAbout } from "../../features/nodes/plan/plan-shoot-nodes";
import { seedLabel } from "../../features/shared/plan/seed-label";
import type { PlanContext } from "../../features/shared/section";
import { parseVersion } from "../../gardener/version";
import { type LiveSeed, liveOrFailure, type Proposal } from "./forecast-seeds";
import { type Joined, joinGarden, type SeedDefaults } from "./join-garden";

const differsFromFleet = {
  code: "shoot-listed-twice",
  message: "the fleet has another manifest of this Shoot",
  fix: "Keep one manifest. The fleet's are matched to the seeds by themselves.",
} as const;

/** The seeds that have no Gardener version in the landscape file. With a fleet, the garden tells it. */
export function readVersionlessSeeds({ landscape: { spec }, clusters }: PlanContext): Promise<LiveSeed[]> {
  const seeds = spec.seeds.filter((seed) => !(seed.gardenerVersion ?? spec.gardenerVersion));
  return Promise.all(
    seeds.map(async ({ cluster, featureGates, extensions }) => ({
      label: cluster,
      name: cluster,
      gardenerVersion: undefined,
      featureGates,
      releases: { next: extensions },
      ...(await liveOrFailure(seedLabel(cluster), clusters.source(cluster).then(readSeed))),
    })),
  );
}

/** Adds the fleet's manifests, and the garden's Shoots, to the seeds and their own manifests. */
export function withFleet(
  seeds: readonly LiveSeed[],
  own: Proposal,
  { section, files, consulted, applying }: FleetState,
  { landscape }: PlanContext,
  featureGates: SeedDefaults["featureGates"],
): Joined {
  const { shoots, cloudProfiles } = files.parsed;
  const unjudged = [...files.faulty, ...(consulted ? [] : shoots.map(({ id }) => id))];
  const faulty = own.faulty || !files.value || !consulted ? [...(own.faulty ?? []), ...unjudged] : undefined;
  if (!consulted) return { seeds, proposal: { ...own, faulty }, findings: [] };

  const listed = new Map(own.manifests.map((manifest) => [shootName(manifest.shoot), manifest]));
  const twice = shoots.filter(
    ({ id, document }) => listed.has(id) && !isDeepStrictEqual(listed.get(id)?.document?.value, document.value),
  );
  const ofFleet = new Set(shoots.map(({ id }) => id));
  // Where the stack applies a Shoot, a manifest that is gone only releases it.
  const isReleased = (name: string): boolean => {
    const stored = applying?.objects.unlisted.get(`Shoot ${name}`);
    return stored !== undefined && markOf(stored, STACK) !== undefined;
  };
  const base = own.base?.filter(({ shoot }) => !isReleased(shootName(shoot)));
  const newShoots = own.newShoots === "all" ? own.newShoots : [...(own.newShoots ?? []), ...(section.new ?? [])];
  const proposal = { ...own, base, manifests: consulted.manifests, cloudProfiles, faulty, newShoots };
  const gardenerVersion = parseVersion(landscape.spec.gardenerVersion ?? "");
  const joined = joinGarden(seeds, consulted.garden, proposal, { gardenerVersion, featureGates });
  const manifests = [...own.manifests.filter(({ shoot }) => !ofFleet.has(shootName(shoot))), ...consulted.manifests];
  return {
    ...joined,
    proposal: { ...joined.proposal, manifests },
    findings: [...twice.map((manifest) => errorAbout(manifest, differsFromFleet)), ...joined.findings],
  };
}
