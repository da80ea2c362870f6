import { type Forecast, failedForecast, joinForecasts } from "../../features/forecast/plan/forecast";
import { forecastFleet } from "../../features/forecast/plan/forecast-fleet";
import type { SeedPools } from "../../features/forecast/plan/gate";
import type { FleetInput, LiveFleet, Manifest, Target } from "../../features/forecast/plan/inputs";
import { shootName } from "../../features/forecast/plan/pool-view";
import { strayDeletions } from "../../features/forecast/plan/stray-deletions";
import type { Checked, Finding } from "../../findings/finding";
import { compareVersions, parseVersion, type Version } from "../../gardener/version";
import { groupBy } from "../../input/group-by";

/** What one source supplies: a cluster, a snapshot or a dump. */
export interface LiveSeed extends Pick<Target, "featureGates" | "cloudProfiles"> {
  /** Names the source in findings. */
  readonly label: string;
  /** For the id that approves the whole seed. @default each Shoot's own `seedName` */
  readonly name?: string;
  /** Undefined if it could not be read. */
  readonly live: LiveFleet | undefined;
  /** @default the one that is running */
  readonly gardenerVersion: Version | undefined;
  /** What is left to forecast, where the caller has sorted the shoots itself. @default the manifests of its Shoots */
  readonly rest?: FleetInput;
  /** What the caller has found of the others. */
  readonly judged?: Forecast;
}

/** What holds for all seeds. */
export type Proposal = Omit<FleetInput, "live"> & Pick<Target, "admission" | "cloudProfiles" | "now">;

const namesOf = (items: readonly Pick<Manifest, "shoot">[]): string[] => items.map(({ shoot }) => shootName(shoot));
const liveNames = (live: LiveFleet | undefined): string[] =>
  live ? [...namesOf(live.shoots), ...live.unreadable] : [];

/** A gardenlet is at least as new as the newest reconcile that it has made. */
function targetVersion({ gardenerVersion, label }: LiveSeed, live: LiveFleet): Checked<Version> {
  if (gardenerVersion) return { value: gardenerVersion, findings: [] };
  const [value] = live.shoots
    .flatMap(({ shoot }) => parseVersion(shoot.status?.gardener?.version ?? "") ?? [])
    .sort((left, right) => compareVersions(right, left));
  const about = { subject: label, fix: "Give the version that reconciles next with --gardener-version." };
  const finding: Finding = value
    ? { code: "version-assumed", severity: "info", message: `Gardener is taken to stay at ${value.text}`, ...about }
    : { code: "version-missing", severity: "error", message: "no Shoot tells which Gardener runs", ...about };
  return { value, findings: [finding] };
}

function forecastSeed(seed: LiveSeed, input: FleetInput, proposal: Proposal): Forecast {
  const { value: gardenerVersion, findings } = targetVersion(seed, input.live);
  if (!gardenerVersion) return failedForecast([...input.live.findings, ...findings]);
  // A manifest that another seed now has is not a deleted one.
  const here = new Set(namesOf(input.manifests));
  const elsewhere = new Set(namesOf(proposal.manifests).filter((name) => !here.has(name)));
  const judgedHere = new Set(liveNames(input.live).filter((name) => !elsewhere.has(name)));
  const base = proposal.base?.filter(({ shoot }) => judgedHere.has(shootName(shoot)));
  const { admission, now } = proposal;
  const { featureGates, cloudProfiles = proposal.cloudProfiles } = seed;
  const forecast = forecastFleet({ ...input, base }, { gardenerVersion, featureGates, admission, cloudProfiles, now });
  return joinForecasts([forecast, failedForecast(findings)]);
}

export type SeedForecast = Forecast & { readonly source: LiveSeed };

/** One forecast for each of `seeds`. The first one reports the manifests, present or deleted, that no seed has. */
export function forecastSeeds(seeds: readonly LiveSeed[], proposal: Proposal): SeedForecast[] {
  const { manifests, newShoots } = proposal;
  const homes = new Map(seeds.flatMap((seed) => liveNames(seed.live).map((name) => [name, seed] as const)));
  const manifestsOn = groupBy(manifests, ({ shoot }) => homes.get(shootName(shoot)) ?? seeds[0]);
  const base = seeds.every(({ live }) => live) ? (proposal.base ?? []) : [];
  const strays = strayDeletions({ base, wanted: new Set(namesOf(manifests)), live: [...homes.keys()] });
  return seeds.map((seed, index) => {
    const { live, judged = failedForecast([]) } = seed;
    if (!live) return { ...judged, source: seed };
    const input = seed.rest ?? { live, manifests: manifestsOn.get(seed) ?? [], newShoots };
    const parts = [judged, forecastSeed(seed, input, proposal), ...(index === 0 ? strays : [])];
    return { ...joinForecasts(parts), source: seed };
  });
}

/** One file may hold several seeds, and each has an id of its own. */
export function poolsBySeed({ source: { name, live }, pools }: SeedForecast): SeedPools[] {
  const names = new Map(
    live?.shoots.map(({ shoot }) => [shootName(shoot), shoot.status?.seedName ?? shoot.spec.seedName]),
  );
  const seeds = groupBy(pools, (pool) => name ?? names.get(pool.shoot) ?? "unscheduled");
  return [...seeds].map(([seed, ofSeed]) => ({ seed, pools: ofSeed }));
}
