import { readFailure } from "../../cluster/read-failure";
import {
  providerTypes,
  type ReleaseEvidence,
  resolveReleases,
  unknownTypes,
} from "../../features/forecast/plan/extension-releases";
import { type Forecast, failedForecast, joinForecasts } from "../../features/forecast/plan/forecast";
import { forecastFleet } from "../../features/forecast/plan/forecast-fleet";
import type { SeedPools } from "../../features/forecast/plan/gate";
import type { FleetInput, LiveFleet, LiveShoot, Target } from "../../features/forecast/plan/inputs";
import { shootName } from "../../features/forecast/plan/pool-view";
import { rollWarnings } from "../../features/forecast/plan/roll-warnings";
import { withSides } from "../../features/forecast/plan/sides";
import { rollStart } from "../../features/maintenance/plan/roll-start";
import { withMaintenance } from "../../features/maintenance/plan/with-maintenance";
import { type Checked, type Finding, isError } from "../../findings/finding";
import { newest, parseVersion, type Version } from "../../gardener/version";
import { groupBy } from "../../input/group-by";
import { type ManifestChange, matchManifests, type SeedShoots, seedNames } from "./match-manifests";

/** What one source supplies: a cluster, a snapshot or a dump. */
export interface LiveSeed extends SeedShoots, Pick<Target, "featureGates" | "cloudProfiles"> {
  /** Names the source in findings. */
  readonly label: string;
  /** @default the one that is running */
  readonly gardenerVersion: Version | undefined;
  /** Each field wins over the proposal's. */
  readonly releases?: ReleaseEvidence;
  /** What the caller has found of the shoots that are not in `rest`. */
  readonly judged?: Forecast;
}

/** What holds for all seeds. */
export type Proposal = ManifestChange &
  Pick<Target, "admission" | "cloudProfiles" | "storedProfiles" | "changesOnly" | "now"> & {
    readonly releases?: ReleaseEvidence;
  };

/** One seed that cannot be read does not hide the others. */
export function liveOrFailure(
  subject: string,
  reading: Promise<LiveFleet>,
): Promise<Pick<LiveSeed, "live" | "judged">> {
  return reading.then(
    (live) => ({ live }),
    (error) => ({ live: undefined, judged: failedForecast(readFailure(error, subject)) }),
  );
}

/** The Gardener versions that made these shoots' last reconciles. */
export function reconcilers(shoots: readonly Pick<LiveShoot, "shoot">[]): Version[] {
  const texts = new Set(shoots.map(({ shoot }) => shoot.status?.gardener?.version ?? ""));
  return [...texts].flatMap((text) => parseVersion(text) ?? []);
}

/** A gardenlet is at least as new as the newest reconcile that it has made. */
function targetVersion({ gardenerVersion, label }: LiveSeed, live: LiveFleet): Checked<Version> {
  if (gardenerVersion) return { value: gardenerVersion, findings: [] };
  const value = newest(reconcilers(live.shoots));
  const about = { subject: label, fix: "Give the version that reconciles next with --gardener-version." };
  const finding: Finding = value
    ? { code: "version-assumed", severity: "info", message: `Gardener is taken to stay at ${value.text}`, ...about }
    : { code: "version-missing", severity: "error", message: "no Shoot tells which Gardener runs", ...about };
  return { value, findings: [finding] };
}

function forecastSeed(seed: LiveSeed, input: FleetInput, proposal: Proposal): Forecast {
  // With nothing to forecast, a seed needs no version.
  if (!seed.gardenerVersion && input.live.shoots.length + input.manifests.length === 0) {
    return failedForecast(input.live.findings);
  }
  const { value: gardenerVersion, findings } = targetVersion(seed, input.live);
  // A Shoot that could not be read may well tell the version.
  if (!gardenerVersion)
    return failedForecast([...input.live.findings, ...(input.live.unreadable.length > 0 ? [] : findings)]);
  const { admission, storedProfiles, changesOnly, now } = proposal;
  const { featureGates, cloudProfiles = proposal.cloudProfiles } = seed;
  const releases = resolveReleases(seed.live ?? input.live, { ...proposal.releases, ...seed.releases }, seed.label);
  const forecast = withMaintenance(
    forecastFleet(input, {
      gardenerVersion,
      featureGates,
      admission,
      cloudProfiles,
      storedProfiles,
      changesOnly,
      extensions: releases.extensions,
      wholeSeed: [proposal.manifests, proposal.base, cloudProfiles].every((each) => !each?.length),
      now,
    }),
  );
  // Without its manifest, a shoot would read as unchanged.
  const faulty = new Set(proposal.faulty);
  return {
    pools: forecast.pools.filter(({ shoot }) => !faulty.has(shoot)),
    shoots: forecast.shoots.filter(({ shoot }) => !faulty.has(shoot)),
    changes: forecast.changes?.filter(({ stored }) => !faulty.has(shootName(stored))),
    findings: [...forecast.findings, ...findings, ...releases.findings],
  };
}

/** A seed that could not be read may have shoots of any provider. */
export function misspeltTypes(seeds: readonly LiveSeed[], given: ReleaseEvidence = {}): Finding[] {
  if (seeds.some(({ live }) => !live)) return [];
  const evidence = [given, ...seeds.map(({ releases = {} }) => releases)];
  return unknownTypes(
    evidence,
    seeds.flatMap(({ live }) => providerTypes(live)),
  );
}

/** The wrong file or the wrong cluster must not read as "nothing rolls". */
export function checkHasShoots(seeds: readonly LiveSeed[], hasManifests: boolean): Finding[] {
  const empty = seeds.filter(({ live }) => live?.shoots.length === 0 && !live.findings.some(isError));
  const allEmpty = empty.length === seeds.length;
  // A seed that a landscape names is a seed, also while it has no shoot.
  const suspects = allEmpty ? empty : empty.filter(({ name }) => name === undefined);
  if (suspects.length === 0) return [];
  return [
    {
      code: "no-live-shoots",
      // Each manifest is then unmatched, which is gated unless it is said to be new.
      severity: allEmpty && !hasManifests ? "error" : "warning",
      subject: suspects.map(({ label }) => label).join(", "),
      message: "it holds no Cluster of extensions.gardener.cloud, and so no shoot",
      fix: "Read the seed that runs the control planes, and not the garden or a shoot.",
    },
  ];
}

export type SeedForecast = Forecast & { readonly source: LiveSeed };

/** One forecast for each of `seeds`. The first one reports the manifests, present or deleted, that no seed has. */
export function forecastSeeds(seeds: readonly LiveSeed[], proposal: Proposal): SeedForecast[] {
  const { inputs, homeless } = matchManifests(seeds, proposal);
  const ofNoSeed = [homeless, failedForecast(misspeltTypes(seeds, proposal.releases))];
  const manifests = new Map(proposal.manifests.map((manifest) => [shootName(manifest.shoot), manifest]));
  return seeds.map((seed, index) => {
    const input = inputs.get(seed);
    const parts = [seed.judged, input && forecastSeed(seed, input, proposal), ...(index === 0 ? ofNoSeed : [])];
    const forecast = joinForecasts(parts.flatMap((part) => part ?? []));
    const names = seedNames(seed);
    const pools = withSides(forecast, seed.live?.shoots, manifests).map((pool) => ({
      seed: seed.name ?? names.get(pool.shoot) ?? null,
      ...pool,
      start: rollStart(pool, proposal.now),
    }));
    return { ...forecast, pools, findings: [...forecast.findings, ...rollWarnings(forecast)], source: seed };
  });
}

/** One file may hold several seeds, and each has an id of its own. */
export function poolsBySeed({ pools }: Forecast): SeedPools[] {
  return [...groupBy(pools, ({ seed }) => seed ?? "unscheduled")].map(([seed, ofSeed]) => ({ seed, pools: ofSeed }));
}
