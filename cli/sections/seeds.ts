import type { Forecast } from "../../plan/rolls/forecast";
import type { PlanContext, SectionPlan } from "./section";

export type SeedsWork = never;

export interface SeedsPlan extends SectionPlan<SeedsWork> {
  readonly forecasts: readonly (Forecast & { readonly seed: string })[];
}

export async function planSeedsSection(_context: PlanContext): Promise<SeedsPlan> {
  return { findings: [], work: undefined, json: {}, lines: [], forecasts: [] };
}
