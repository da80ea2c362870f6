import { readFailure } from "../../cluster/read-failure";
import { type Goal, type MigrateFrom, reaches } from "../../config/migration";
import { error, type Finding, isError, warning } from "../../findings/finding";
import type { KubeObject } from "../../objects/kube-object";
import { asStored } from "../../objects/secret-data";
import type { CheckedGarden, GardenPlan } from "../garden/plan/garden-plan";
import type { Consent } from "../shared/plan/consent";
import type { PlanContext, SectionPlan } from "../shared/section";
import { checkEncryptionKept } from "./plan/check-encryption";
import { checkTargetManifest } from "./plan/check-target";
import { checkClearance, clearanceConsent, needsClearance } from "./plan/next-clearance";
import { nextCutOver } from "./plan/next-cut-over";
import { nextPreparation } from "./plan/next-preparation";
import { nextRollback } from "./plan/next-rollback";
import { forwardFindings, goalOf, hasWork, leftoverLines, outlookLines, refusalOf } from "./plan/outlook";
import { isDowntime, type Stage, stageOf } from "./plan/stage";
import { type TargetGarden, targetGardenOf } from "./plan/target-garden";
import { type Migration, textsOf } from "./read/migration";
import { readClearance } from "./read/read-clearance";
import { readLeftovers } from "./read/read-leftovers";
import { readLegacyObjects } from "./read/read-legacy-objects";
import { readRecordedObjects, readRollback } from "./read/read-rollback";
import { type MigrationState, type Position, readPosition, readState } from "./read/read-state";

export interface MigrationWork {
  readonly plan: GardenPlan;
  readonly from: MigrateFrom;
  readonly target: TargetGarden;
  readonly goal: Goal | "rollback" | "clearance";
}

interface Course {
  readonly stage: Stage;
  readonly goal: MigrationWork["goal"];
  readonly findings: readonly Finding[];
  readonly lines: readonly string[];
  readonly urgent: boolean;
  readonly consents?: readonly Consent[];
}

/** The garden section's plan when it has `migrateFrom`. */
export async function planMigrationSection(
  context: PlanContext,
  checked: CheckedGarden,
): Promise<SectionPlan<MigrationWork>> {
  const { plan } = checked;
  const from = context.landscape.spec.garden?.migrateFrom;
  if (!plan || !from) return { findings: checked.findings, work: undefined, json: {}, lines: [] };
  const target = targetGardenOf(plan.garden, plan.version);
  const migration = {
    ...context,
    cluster: plan.cluster,
    from,
    target,
    declaredCredentials: declaredCredentials(context, plan, target.backup?.secret),
  };
  const position = await readPosition(await context.clusters.source(plan.cluster));
  const stage = stageOf({ record: position.record, gardenExists: position.garden !== undefined, prepared: false });
  const course = await (from.rollback
    ? back(migration, context, stage)
    : forward(migration, context, position, stage)
  ).catch(
    (failure): Course => ({
      stage,
      goal: from.until,
      findings: readFailure(failure, "migration"),
      lines: [],
      urgent: false,
    }),
  );
  // These two write neither the operator nor the Garden's manifest, whose faults must thus not hold them up.
  const findings = [
    ...(from.rollback || course.goal === "clearance" ? [] : checked.findings),
    ...course.findings.map((each) => locate(each, context, plan)),
  ];
  const work = findings.some(isError) ? undefined : { plan, from, target, goal: course.goal };
  const switched = !from.rollback && position.record?.switch?.finishedAt;
  return {
    findings,
    work,
    json: { garden: { stage: course.stage } },
    lines: [
      `Migration from ${from.cluster}: stage ${course.stage}`,
      ...course.lines,
      ...(switched ? checked.lines : []),
    ],
    consents: course.consents ?? [],
    urgent: course.urgent && work !== undefined,
  };
}

async function forward(
  migration: Migration,
  context: PlanContext,
  { record }: Position,
  known: Stage,
): Promise<Course> {
  const { from, target } = migration;
  const goal = goalOf(from, record);
  // The legacy cluster may be gone by now.
  if (known === "retired") return { stage: known, goal, findings: [], lines: outlookLines(known, goal), urgent: false };
  const clearing = known === "rolled-back" ? await clear(migration, context) : undefined;
  if (clearing) return clearing;
  const state = await readState(migration, context.now);
  const { facts, preflight, legacy } = state;
  const readiness = facts.readiness && { ...facts.readiness, blockers: [] };
  const prepared = nextPreparation({ ...facts, readiness, beforeCutOver: false }).kind === "done";
  const stage = stageOf({ ...facts, prepared });
  const next = stage === "cutting-over" ? nextCutOver(facts) : undefined;
  // The legacy garden no longer answers, so the record speaks for it.
  const { clusterIdentity, backupBuckets = [] } = record?.cutOver ?? {};
  const content = { value: { clusterIdentity, readySeeds: [], backupBuckets } };
  const retires = reaches(goal, "retire") && hasWork(stage, goal);
  return {
    stage,
    goal,
    findings: [
      ...forwardFindings(from, target, stage, facts),
      ...(preflight?.findings ?? []),
      ...(stage === "cutting-over" ? checkTargetManifest({ from, target, legacy, content }) : []),
      ...(stage === "cutting-over" ? checkEncryptionKept(record?.cutOver ?? {}, target) : []),
      ...(reaches(goal, "retire") ? kitFindings(migration) : []),
    ],
    lines: [
      ...outlookLines(stage, goal),
      ...(retires ? leftoverLines(stage, await foreseeLeftovers(migration, state)) : []),
      ...(next?.kind === "act" || next?.kind === "wait" ? [`  next: ${next.why}`] : []),
    ],
    urgent: isDowntime(stage) && hasWork(stage, goal),
  };
}

/** A run of its own: beside the old Garden the operator must not start, and the preflight cannot judge the next attempt. */
async function clear(migration: Migration, context: PlanContext): Promise<Course | undefined> {
  const { facts } = await readClearance(migration, context.now);
  if (!needsClearance(facts)) return undefined;
  const [findings, consent] = [checkClearance(facts), clearanceConsent(facts)];
  return {
    stage: "rolled-back",
    goal: "clearance",
    findings,
    lines: ["  up will clear the first attempt away, with no downtime, and stop there; the next up begins the second"],
    urgent: false,
    consents: consent && findings.length === 0 ? [consent] : [],
  };
}

async function foreseeLeftovers(
  migration: Migration,
  { record, legacy, garden }: MigrationState,
): Promise<KubeObject[]> {
  const { clusters, cluster } = migration;
  // A snapshot need not hold the record's Secrets.
  const recorded =
    record?.cutOver && !record.rollback && clusters.kubeconfig(cluster)
      ? await readRecordedObjects(await clusters.source(cluster))
      : await readLegacyObjects(migration, legacy);
  return readLeftovers(migration, recorded, garden);
}

async function back(migration: Migration, context: PlanContext, stage: Stage): Promise<Course> {
  const goal = "rollback";
  const { facts, consent, webhooksUnread } = await readRollback(migration, [], context.now);
  if (!facts.record?.cutOver && !facts.stopped) {
    const lines = ["  nothing was stopped, so there is nothing to roll back"];
    return { stage, goal, findings: [], lines, urgent: false };
  }
  // The gate asks for the consent.
  const next = nextRollback({ ...facts, consent: consent && "given" });
  const pending = next.kind === "act" || next.kind === "wait";
  return {
    stage,
    goal,
    findings: [...refusalOf(next, "rollback-refused"), ...(pending && webhooksUnread ? [unreadWebhooks] : [])],
    lines: pending ? ["  up will stop the new side, and then start the legacy one", `  next: ${next.why}`] : [],
    urgent: pending,
    consents: consent && pending ? [consent] : [],
  };
}

const unreadWebhooks = warning(
  "rollback-webhooks-unread",
  "migration",
  "the kubeconfig may not read the operator's webhook configurations, which block ConfigMaps in garden once it is stopped",
  "Apply pipelines/rbac/migration.yaml again, or delete both named gardener-operator when the operator has stopped.",
);

/** On a first run, the Garden's backup Secret is not in the cluster yet. */
function declaredCredentials({ secrets }: PlanContext, plan: GardenPlan, name = ""): Migration["declaredCredentials"] {
  const refs = Object.entries(plan.secrets).find(([each]) => each === name)?.[1];
  const filed = plan.companions.find(({ kind, metadata }) => kind === "Secret" && metadata.name === name);
  if (!refs) return filed && textsOf(asStored(filed));
  return Object.fromEntries(Object.entries(refs).map(([key, ref]) => [key, secrets.get(ref.secretConfig) ?? ""]));
}

function kitFindings({ from, secrets }: Migration): Finding[] {
  const key = from.recoveryKit?.passphrase.secretConfig;
  if (key && secrets.get(key)) return [];
  const fix = key ? `Set its passphrase: ${secrets.howToSet(key)}` : "Set migrateFrom.recoveryKit.";
  return [
    error("recovery-kit-missing", "migration", "nothing is retired before the old keys are in a recovery kit", fix),
  ];
}

/** A finding about a field of the Garden points there; the others at `migrateFrom`. */
function locate(finding: Finding, { landscape }: PlanContext, { gardenDocument }: GardenPlan): Finding {
  const { subject } = finding;
  const location = subject.startsWith("spec.")
    ? gardenDocument.locate(subject.split("."))
    : landscape.locate(subject === "gardenerVersion" ? [subject] : ["garden", "migrateFrom"]);
  return { location, ...finding };
}
