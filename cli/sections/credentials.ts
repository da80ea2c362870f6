import type { PlanContext, SectionPlan } from "./section";

export type CredentialsWork = never;

export async function planCredentialsSection(_context: PlanContext): Promise<SectionPlan<CredentialsWork>> {
  return { findings: [], work: undefined, json: {}, lines: [] };
}
