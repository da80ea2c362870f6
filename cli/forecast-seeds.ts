import { type Forecast, failedForecast, joinForecasts, type PoolForecast } from "../features/forecast/plan/forecast";
import { forecastFleet } from "../features/forecast/plan/forecast-fleet";
import { checkApprovals, type SeedPools } from "../features/forecast/plan/gate";
import type { LiveFleet } from "../features/forecast/plan/inputs";
import { shootName } from "../features/forecast/plan/pool-view";
import { type Checked, type Finding, isError } from "../findings/finding";
import { compareVersions, parseVersion, type Version } from "../gardener/version";
import type { FeatureGates } from "../gardener/version-table";
import { groupBy } from "../input/group-by";
import type { Manifests, ShootManifest } from "../objects/manifests";
import { readManifests } from "../objects/read-manifests";
import { failedReport, type Report } from "../planner/report/report";
import { baseOn, liveNames, withStrayDeletions } from "../planner/seeds/base-of-seeds";
import type { ForecastRequest } from "./forecast-options";
import { readApprovals } from "./read-approvals";

export interface LiveSeed {
  /** Names the source in findings. */
  readonly label: string;
  /** For the id that approves the whole seed. @default each Shoot's own `seedName` */
  readonly name?: string;
  readonly live: LiveFleet;
  /** @default the one that is running */
  readonly gardenerVersion: Version | undefined;
  readonly featureGates: FeatureGates | undefined;
}

/** A gardenlet is at least as new as the newest reconcile that it has made. */
function targetVersion({ gardenerVersion, live, label }: LiveSeed): Checked<Version> {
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

/** The wrong file or the wrong cluster must not read as "nothing rolls". */
function checkHasShoots(seeds: readonly LiveSeed[], manifests: Manifests): Finding[] {
  if (seeds.some(({ live }) => live.shoots.length > 0 || live.findings.some(isError))) return [];
  return [
    {
      code: "no-live-shoots",
      // Each manifest is then unmatched, which is gated unless it is said to be new.
      severity: manifests.shoots.length > 0 ? "warning" : "error",
      subject: seeds.map(({ label }) => label).join(", "),
      message: "it holds no Cluster of extensions.gardener.cloud, and so no shoot",
      fix: "Read the seed that runs the control planes, and not the garden or a shoot.",
    },
  ];
}

/** One file may hold several seeds, and each has an id of its own. */
function poolsBySeed({ name, live }: LiveSeed, pools: readonly PoolForecast[]): SeedPools[] {
  const names = new Map(
    live.shoots.map(({ shoot }) => [shootName(shoot), shoot.status?.seedName ?? shoot.spec.seedName]),
  );
  const seeds = groupBy(pools, (pool) => name ?? names.get(pool.shoot) ?? "unscheduled");
  return [...seeds].map(([seed, ofSeed]) => ({ seed, pools: ofSeed }));
}

/** A manifest belongs to the seed that has its Shoot. The first seed reports those that none has. */
function manifestPicker(seeds: readonly LiveSeed[]): (seed: LiveSeed, all: Manifests) => ShootManifest[] {
  const homes = new Map(seeds.flatMap((seed) => liveNames(seed.live).map((id) => [id, seed] as const)));
  return (seed, all) => all.shoots.filter(({ shoot }) => (homes.get(shootName(shoot)) ?? seeds[0]) === seed);
}

/** The forecast of the manifests that the command line names. The problems of all files are reported together. */
export async function forecastSeeds(
  request: ForecastRequest,
  readSeeds: () => Promise<Checked<LiveSeed[]>>,
): Promise<Report> {
  const { stdin, namespace, resourceReservation, nodeLocalDnsByDefault } = request;
  const inputs = [
    readManifests(request.manifests, { stdin, namespace, mayBeEmpty: request.base !== undefined }),
    readManifests(request.base ?? [], { stdin, namespace, mayBeEmpty: true }),
    readApprovals(request),
  ] as const;
  const [{ value: manifests }, { value: base }, { value: approved }] = inputs;
  // A cluster is not troubled for a run that has already failed.
  const read = (manifests && base && approved) || request.live ? await readSeeds() : undefined;
  const findings = [...inputs, read].flatMap((input) => input?.findings ?? []);
  const seeds = read?.value;
  if (!manifests || !base || !approved || !seeds) return failedReport(findings);

  const pick = manifestPicker(seeds);
  const newShoots = request.new?.includes("all") ? ("all" as const) : request.new;
  const admission = { resourceReservation, nodeLocalDnsByDefault };
  const shared = { admission, cloudProfiles: manifests.cloudProfiles, now: new Date() };
  const ofSeeds = seeds.map((seed): Forecast & { seed: LiveSeed } => {
    const { live, featureGates } = seed;
    const { value: gardenerVersion, findings: notices } = targetVersion(seed);
    if (!gardenerVersion) return { seed, ...failedForecast([...live.findings, ...notices]) };
    const input = { live, manifests: pick(seed, manifests), base: baseOn(liveNames(live), base.shoots), newShoots };
    const forecast = forecastFleet(input, { ...shared, gardenerVersion, featureGates });
    return { ...forecast, seed, findings: [...forecast.findings, ...notices] };
  });
  const everyLive = seeds.flatMap(({ live }) => liveNames(live));
  const forecasts = withStrayDeletions(ofSeeds, base.shoots, manifests.shoots, everyLive);
  return {
    ...joinForecasts(forecasts),
    findings: [...findings, ...checkHasShoots(seeds, manifests), ...forecasts.flatMap((each) => each.findings)],
    gate: checkApprovals(
      forecasts.flatMap(({ seed, pools }) => poolsBySeed(seed, pools)),
      approved,
    ),
    newByFlag: true,
    approvalsPlace: request.approvals ?? "a file for --approvals (or pass each id with --approve)",
  };
}
