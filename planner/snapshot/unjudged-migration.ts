import type { CheckedGarden } from "../../features/garden/plan/garden-plan";
import type { PlanContext, SectionPlan } from "../../features/shared/section";
import type { Finding } from "../../findings/finding";

/** The garden section's plan where a migration would be judged on stand-ins for its keys; otherwise undefined. */
export async function unjudgedMigration(
  { landscape, clusters }: PlanContext,
  { findings }: CheckedGarden,
): Promise<SectionPlan<never> | undefined> {
  const { cluster, migrateFrom } = landscape.spec.garden ?? {};
  if (!cluster || !migrateFrom) return undefined;
  for (const name of [cluster, migrateFrom.cluster, ...migrateFrom.gardenlets.map((each) => each.cluster)]) {
    // A cluster that cannot be opened is for the migration to report, if it still needs it.
    const source = await clusters.source(name).catch(() => undefined);
    if (!source?.redacted) continue;
    const notice: Finding = {
      code: "migration-not-judged",
      severity: "warning",
      subject: "migration",
      message: `it cannot be judged from the snapshot of ${name}, which holds no keys: its stage and checks are unknown`,
      fix: "Run shootwright plan on the clusters themselves before pulumi up.",
      location: landscape.locate(["garden", "migrateFrom"]),
    };
    const lines = [`Migration from ${migrateFrom.cluster}: cannot be judged from a snapshot`];
    return { findings: [...findings, notice], work: undefined, json: { garden: { stage: "unknown" } }, lines };
  }
  return undefined;
}
