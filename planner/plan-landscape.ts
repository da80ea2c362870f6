import { readFailure } from "../cluster/read-failure";
import { type CredentialsWork, planCredentialsSection } from "../features/credentials/section";
import { type FleetSectionPlan, planFleetSection } from "../features/fleet/section";
import { type Forecast, joinForecasts } from "../features/forecast/plan/forecast";
import { weekAhead } from "../features/maintenance/plan/outlook";
import { type NetworksWork, planNetworksSection } from "../features/networks/section";
import type { PlanContext, SectionPlan } from "../features/shared/section";
import { distinct } from "../findings/finding";
import { type GardenWork, planGardenSection } from "./garden";
import { checkLandscapeApprovals, type LandscapeGate } from "./gate";
import type { ManifestFlags } from "./seeds/seed-manifests";
import { planSeedsSection, type SeedsPlan } from "./seeds/seeds";

export interface Sections {
  readonly seeds: SeedsPlan;
  readonly fleet: FleetSectionPlan;
  readonly credentials: SectionPlan<CredentialsWork>;
  readonly networks: SectionPlan<NetworksWork>;
  readonly garden: SectionPlan<GardenWork>;
}

/** Everything that `pulumi preview` decides. */
export interface LandscapePlan {
  readonly sections: Sections;
  /** The pools and shoots of all seeds, with the findings of all sections. */
  readonly forecast: Forecast;
  readonly gate: LandscapeGate;
  /** The sections' keys of the JSON output, which stand beside the forecast's. */
  readonly json: Readonly<Record<string, unknown>>;
  /** What the sections have to say beside the forecast, as plain text. */
  readonly lines: readonly string[];
}

/** Reads and decides, and writes nothing. A failed read is an error finding of its section. */
export async function planLandscape(context: PlanContext, flags: ManifestFlags = {}): Promise<LandscapePlan> {
  const [{ seeds, fleet }, credentials, networks, garden] = await Promise.all([
    planSeedsAndFleet(context, flags),
    planCredentialsSection(context).catch(unreadable("credentials")),
    planNetworksSection(context).catch(unreadable("networks")),
    planGardenSection(context).catch(unreadable("garden")),
  ]);
  const all = [seeds, fleet, credentials, networks, garden];
  const consents = all.flatMap((section) => section.consents ?? []);
  const { approved, allow } = context.landscape.spec.rolls;
  const forecast = joinForecasts(seeds.forecasts);
  return {
    sections: { seeds, fleet, credentials, networks, garden },
    forecast: {
      ...forecast,
      findings: distinct(all.flatMap(({ findings }) => findings)),
    },
    gate: checkLandscapeApprovals(seeds.forecasts, consents, approved, allow),
    json: Object.assign({ credentials: [], networks: [], garden: null, consents }, ...all.map(({ json }) => json)),
    lines: [
      ...all.flatMap(({ lines }) => lines),
      ...weekAhead(forecast.changes ?? [], context.now),
      ...consents.map(({ subject, reason }) => `${subject}: ${reason}`),
    ],
  };
}

/** The fleet's writes follow from the forecast, which its manifests are part of. */
export async function planSeedsAndFleet(
  context: PlanContext,
  flags: ManifestFlags = {},
): Promise<Pick<Sections, "seeds" | "fleet">> {
  const seeds = await planSeedsSection(context, flags);
  const forecast = { ...joinForecasts(seeds.forecasts), findings: seeds.findings };
  return { seeds, fleet: planFleetSection(context, seeds.fleet, forecast) };
}

function unreadable(subject: string): (error: unknown) => SectionPlan<never> {
  return (error) => ({ findings: readFailure(error, subject), work: undefined, json: {}, lines: [] });
}
