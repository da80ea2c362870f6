import { ListsOnce } from "../../cluster/lists-once";
import { readFailure } from "../../cluster/read-failure";
import { hasOwnedShoots, type Seed } from "../../config/seed";
import { resolveReleases } from "../../features/forecast/plan/extension-releases";
import { failedForecast, joinForecasts } from "../../features/forecast/plan/forecast";
import type { Target } from "../../features/forecast/plan/inputs";
import { readSeed } from "../../features/forecast/read/read-seed";
import { type Basis, basisOf } from "../../features/nodes/plan/basis";
import { planHandBack, planShootNodes, type ShootInput } from "../../features/nodes/plan/plan-shoot-nodes";
import type { ShootNodes } from "../../features/nodes/plan/shoot-nodes";
import { type Matched, sortShoots } from "../../features/nodes/plan/sort-shoots";
import type { Lister } from "../../features/nodes/read/namespace-reader";
import { readLiveNamespace, readOldSeed } from "../../features/nodes/read/read-live-namespace";
import { readMarkedNamespaces } from "../../features/nodes/read/read-marked-namespaces";
import { readShootState } from "../../features/nodes/read/read-shoot-state";
import type { Consent } from "../../features/shared/plan/consent";
import { seedLabel } from "../../features/shared/plan/seed-label";
import type { PlanContext } from "../../features/shared/section";
import type { LiveSeed } from "./forecast-seeds";
import type { SeedManifests } from "./seed-manifests";

export interface SeedPlan {
  readonly seed: Seed;
  readonly source: LiveSeed;
  readonly shoots: readonly ShootNodes[];
  /** By namespace. */
  readonly handBack: Readonly<Record<string, Basis>>;
  readonly consents: readonly Consent[];
  readonly lines: readonly string[];
}

/** Reads one seed and plans the shoots that the stack owns. `all` tells which shoots are moving away from it. */
export async function planSeed(
  manifests: SeedManifests,
  all: readonly SeedManifests[],
  context: PlanContext,
): Promise<SeedPlan> {
  const { seed } = manifests;
  try {
    return await readAndPlan(manifests, all, context);
  } catch (error) {
    const judged = failedForecast(readFailure(error, seedLabel(seed.cluster)));
    const source = { ...settingsOf(manifests), live: undefined, judged };
    return { seed, source, shoots: [], handBack: {}, consents: [], lines: [] };
  }
}

function settingsOf({ seed, gardenerVersion, cloudProfiles, releases }: SeedManifests): Omit<LiveSeed, "live"> {
  return {
    label: seed.cluster,
    name: seed.cluster,
    gardenerVersion,
    featureGates: seed.featureGates,
    cloudProfiles,
    releases,
  };
}

async function readAndPlan(
  manifests: SeedManifests,
  all: readonly SeedManifests[],
  context: PlanContext,
): Promise<SeedPlan> {
  const { seed, gardenerVersion, shoots } = manifests;
  const settings = settingsOf(manifests);
  const source = await context.clusters.source(seed.cluster);
  const [fleet, marks] = await Promise.all([readSeed(source), readMarkedNamespaces(source, seed, context.stack)]);
  const target: Target = {
    ...settings,
    gardenerVersion,
    admission: context.landscape.spec.admission,
    extensions: resolveReleases(fleet, manifests.releases, seed.cluster).extensions,
    now: context.now,
  };
  const leaving = all
    .flatMap((other) => other.shoots)
    .filter(({ group }) => group.migrateFrom?.cluster === seed.cluster);
  const complete = all.every((other) => other.complete);
  const mayHideOwned = !manifests.complete && hasOwnedShoots(seed);
  const sorted = sortShoots({
    cluster: seed.cluster,
    fleet,
    ...marks,
    listed: shoots,
    leaving,
    complete,
    mayHideOwned,
  });
  // Where most of a seed's configs are gardenlet's, reading them all would cost more than asking for each of ours.
  const listsWholeSeed = 4 * (sorted.owned.length + sorted.handedBack.length) >= fleet.shoots.length;
  const lists = new ListsOnce(source);
  const list: Lister = (kind, query) => lists.list(kind, query, listsWholeSeed);
  const read = (matched: Matched): Promise<ShootInput> => readShoot(matched, seed, list, context);
  const leavers = await Promise.all(sorted.handedBack.map(read));
  const owned = await Promise.all(sorted.owned.map(async (matched) => planShootNodes(await read(matched), target)));
  const plans = [...owned, ...leavers.map((input) => planHandBack(input, target))];
  const judged = joinForecasts([failedForecast(sorted.findings), ...plans.map(({ forecast }) => forecast)]);
  return {
    seed,
    source: { ...settings, live: fleet, rest: sorted.gardenlet, judged },
    shoots: plans.flatMap(({ nodes }) => (nodes ? { ...nodes, listsWholeSeed } : [])),
    handBack: Object.fromEntries(
      leavers.map(({ live, state, stack }) => [live.namespace, basisOf(state.configs, stack)]),
    ),
    consents: plans.flatMap(({ consents }) => consents),
    lines: plans.flatMap(({ lines }) => lines ?? []),
  };
}

async function readShoot(matched: Matched, seed: Seed, list: Lister, context: PlanContext): Promise<ShootInput> {
  const { group, manifest, live } = matched;
  const hasAddress = live.shoot.status?.advertisedAddresses?.some(({ name }) => name === "internal");
  const state = await readLiveNamespace(list, live.namespace, !hasAddress);
  const input = { ...matched, cluster: seed.cluster, state, settings: seed.nodes, stack: context.stack };
  if (group.migrateFrom) {
    const { cluster } = group.migrateFrom;
    return {
      ...input,
      provenance: await readOldSeed(cluster, await context.clusters.source(cluster), live.namespace, state),
    };
  }
  if (!group.restoreFrom) return input;
  const shootState = await readShootState(context, group.restoreFrom, manifest.shoot.metadata);
  return { ...input, provenance: { kind: "shoot-state", shootState } };
}
