import type { CheckedGarden } from "../../plan/garden/garden-plan";
import type { PlanContext, SectionPlan } from "./section";

export type MigrationWork = never;

export async function planMigrationSection(
  _context: PlanContext,
  { findings }: CheckedGarden,
): Promise<SectionPlan<MigrationWork>> {
  return { findings, work: undefined, json: {}, lines: [] };
}
