import type { PlanContext, SectionPlan } from "./section";

export type NetworksWork = never;

export async function planNetworksSection(_context: PlanContext): Promise<SectionPlan<NetworksWork>> {
  return { findings: [], work: undefined, json: {}, lines: [] };
}
