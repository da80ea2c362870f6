import type { Finding } from "../../findings/finding";
import { counted } from "../shared/plan/counted";
import { seedLabel } from "../shared/plan/seed-label";
import type { PlanContext, SectionPlan } from "../shared/section";
import type { SecretAction } from "./plan/plan-credentials";
import { planSeedCredentials, type SyncedSeed } from "./read/plan-seed-credentials";

/** It names no secret: which ones are stale is found out again when they are written. */
export interface CredentialsWork {
  readonly seeds: readonly SyncedSeed[];
  /** What the plan has reported already. */
  readonly findings: readonly Finding[];
}

export async function planCredentialsSection({
  landscape,
  clusters,
}: PlanContext): Promise<SectionPlan<CredentialsWork>> {
  const synced = landscape.spec.seeds.flatMap(({ cluster, syncMachineClassCredentials: setting }): SyncedSeed[] =>
    setting ? [{ cluster, providers: setting === true ? {} : setting.providers }] : [],
  );
  const plans = await Promise.all(
    synced.map(async (seed) => ({ seed, ...(await planSeedCredentials(clusters, seed)) })),
  );
  const read = plans.filter(({ wasRead }) => wasRead);
  const findings = plans.flatMap((plan) => plan.findings);
  return {
    findings,
    work: read.length > 0 ? { seeds: read.map(({ seed }) => seed), findings } : undefined,
    json: { credentials: read.flatMap(({ actions }) => actions) },
    lines: read.flatMap(({ seed, actions }) => linesOf(seed.cluster, actions)),
    urgent: read.some(({ writes }) => writes.length > 0),
  };
}

function linesOf(seed: string, actions: readonly SecretAction[]): string[] {
  const having = (wanted: SecretAction["action"]): SecretAction[] => actions.filter(({ action }) => action === wanted);
  const stale = having("update");
  const counts = `${stale.length} to update, ${having("none").length} up to date, ${having("skip").length} skipped`;
  return [
    `${counted(actions.length, "machine class secret")} in ${seedLabel(seed)}: ${counts}.`,
    ...stale.map(({ secret, keys }) => `  update ${secret}: ${keys.join(", ")}`),
  ];
}
