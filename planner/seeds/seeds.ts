import { type FleetState, readFleet } from "../../features/fleet/read/read-fleet";
import type { Forecast } from "../../features/forecast/plan/forecast";
import type { Basis } from "../../features/nodes/plan/basis";
import type { ShootNodes } from "../../features/nodes/plan/shoot-nodes";
import type { PlanContext, SectionPlan } from "../../features/shared/section";
import { type Finding, isError } from "../../findings/finding";
import { forecastSeeds } from "./forecast-seeds";
import { readGardenReleases } from "./garden-releases";
import { planSeed } from "./plan-seed";
import { type ManifestFlags, readSeedManifests } from "./seed-manifests";
import { readVersionlessSeeds, withFleet } from "./with-fleet";

export interface SeedsWork {
  /** The shoots that the stack owns. */
  readonly shoots: readonly ShootNodes[];
  /** For each seed with manifests, the namespaces that go back to gardenlet in this run. */
  readonly handBacks: readonly {
    readonly cluster: string;
    readonly namespaces: string[];
    readonly bases?: Readonly<Record<string, Basis>>;
  }[];
}

export interface SeedsPlan extends SectionPlan<SeedsWork> {
  readonly forecasts: readonly (Forecast & { readonly seed: string })[];
  /** Its manifests are among the forecasts, and its findings among these. */
  readonly fleet?: FleetState | undefined;
}

/** The forecast of every seed, and the node configuration of the shoots that the stack owns. */
export async function planSeedsSection(context: PlanContext, flags: ManifestFlags = {}): Promise<SeedsPlan> {
  const { findings: gardenFindings, ...garden } = await readGardenReleases(context);
  const earlier = garden.earlier.length > 0 ? garden.earlier : flags.releases?.earlier;
  const section = context.landscape.spec.fleet;
  const fleet = section && (await readFleet(context, section, flags));
  const extensions = [...garden.manifests, ...(fleet?.files.parsed.extensions ?? [])];
  const releases = { ...flags.releases, manifests: extensions, earlier };
  const { seeds, faulty, findings: inputFindings } = readSeedManifests(context.landscape, { ...flags, releases });
  const plans = await Promise.all(seeds.map((seed) => planSeed(seed, seeds, context)));
  const manifests = seeds.flatMap(({ shoots }) => shoots.map(({ manifest }) => manifest));
  const { admission } = context.landscape.spec;
  const proposal = {
    manifests,
    base: flags.base,
    storedProfiles: flags.baseProfiles,
    faulty,
    admission,
    now: context.now,
  };
  const sources = plans.map(({ source }) => source);
  const joined = fleet
    ? withFleet(
        [...sources, ...(await readVersionlessSeeds(context))],
        { ...proposal, releases, newShoots: flags.new?.includes("all") ? "all" : flags.new },
        fleet,
        context,
        flags.featureGates,
      )
    : { seeds: sources, proposal, findings: [] };
  const forecasts = forecastSeeds(joined.seeds, joined.proposal).map(({ source, ...forecast }) => ({
    ...forecast,
    seed: source.label,
  }));
  const findings: Finding[] = [
    ...gardenFindings,
    ...inputFindings,
    ...(fleet?.findings ?? []),
    ...joined.findings,
    ...forecasts.flatMap((forecast) => forecast.findings),
  ];
  const work = {
    shoots: plans.flatMap(({ shoots }) => shoots),
    handBacks: plans
      .filter(({ seed }) => seed.shoots.length > 0)
      .map(({ seed, handBack }) => ({ cluster: seed.cluster, namespaces: Object.keys(handBack), bases: handBack })),
  };
  return {
    findings,
    work: findings.some(isError) || plans.length === 0 ? undefined : work,
    json: fleet?.consulted ? { admission: fleet.consulted.admission } : {},
    lines: [...work.shoots.flatMap(describeOrigin), ...plans.flatMap(({ lines }) => lines)],
    consents: plans.flatMap(({ consents }) => consents),
    forecasts,
    fleet,
  };
}

function describeOrigin({ shoot, cluster, origin }: ShootNodes): string[] {
  if (!origin) return [];
  return [
    `${shoot}: comes to ${cluster} from ${"seed" in origin ? origin.seed : "its ShootState"}, with its state and hash versions`,
  ];
}
