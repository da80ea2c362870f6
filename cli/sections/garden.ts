import type { PlanContext, SectionPlan } from "./section";

export type GardenWork = never;

export async function planGardenSection(_context: PlanContext): Promise<SectionPlan<GardenWork>> {
  return { findings: [], work: undefined, json: {}, lines: [] };
}
