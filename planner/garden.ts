import type { GardenPlan } from "../features/garden/plan/garden-plan";
import type { MigrationWork } from "../features/migration/section";
import type { PlanContext, SectionPlan } from "../features/shared/section";
import { isError } from "../findings/finding";
import { unjudgedMigration } from "./snapshot/unjudged-migration";

export type GardenWork =
  | { readonly kind: "garden"; readonly plan: GardenPlan; readonly mayCreate: boolean }
  | { readonly kind: "migration"; readonly migration: MigrationWork };

export async function planGardenSection(context: PlanContext): Promise<SectionPlan<GardenWork>> {
  const section = context.landscape.spec.garden;
  if (!section) return { findings: [], work: undefined, json: {}, lines: [] };
  // A landscape without this section should not pay for loading its checks.
  const { readAndCheckGarden }: typeof import("../features/garden/section") = require("../features/garden/section");
  const checked = await readAndCheckGarden(context, section);
  if (section.migrateFrom) {
    const unjudged = await unjudgedMigration(context, checked);
    if (unjudged) return unjudged;
    const {
      planMigrationSection,
    }: typeof import("../features/migration/section") = require("../features/migration/section");
    const { work, ...rest } = await planMigrationSection(context, checked);
    return { ...rest, work: work === undefined ? undefined : { kind: "migration", migration: work } };
  }
  const {
    unfinishedMigration,
  }: typeof import("../features/migration/read/unfinished") = require("../features/migration/read/unfinished");
  const { plan, lines } = checked;
  const unfinished = plan ? await unfinishedMigration(await context.clusters.source(section.cluster)) : [];
  const findings = [...checked.findings, ...unfinished];
  const mayCreate = section.new && !plan?.liveGarden;
  const work = plan && !findings.some(isError) ? ({ kind: "garden", plan, mayCreate } as const) : undefined;
  return { findings, work, lines, json: plan ? { garden: { stage: plan.stage } } : {} };
}
