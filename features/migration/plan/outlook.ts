import { type Goal, type MigrateFrom, reaches } from "../../../config/migration";
import type { FindingCode } from "../../../findings/codes/catalogue";
import { error, type Finding, warning } from "../../../findings/finding";
import type { KubeObject } from "../../../objects/kube-object";
import { checkMinor } from "./check-target";
import type { Decision } from "./decision";
import type { MigrationRecord } from "./migration-record";
import { type CutOverFacts, nextCutOver } from "./next-cut-over";
import type { Stage } from "./stage";
import type { TargetGarden } from "./target-garden";

const steps: Readonly<Record<Goal, string>> = {
  prepare: "import the keys, install the operator and copy a trial snapshot, with no downtime",
  cutOver:
    "START THE DOWNTIME: stop the legacy control plane, restore its last snapshot into the Garden, and verify it",
  switch: "send the clients to the new garden, wait for every Seed, and withdraw the import labels",
  retire: "export the recovery kit and delete the legacy objects, AFTER WHICH THERE IS NO ROLLBACK",
};

/** The goal that each stage works towards next. */
const ahead: Readonly<Record<Stage, Goal | undefined>> = {
  preflight: "prepare",
  preparing: "prepare",
  "rolled-back": "prepare",
  "rolling-back": "prepare",
  prepared: "cutOver",
  "cutting-over": "cutOver",
  verifying: "cutOver",
  verified: "switch",
  switching: "switch",
  switched: "retire",
  retiring: "retire",
  retired: undefined,
  superseded: undefined,
};

/** A lower `until` undoes nothing, and must not drop from the stack what is done. */
export function goalOf({ until }: MigrateFrom, record: MigrationRecord | undefined): Goal {
  if (record?.rollback) return until;
  const reached: Goal = record?.retirement?.finishedAt
    ? "retire"
    : record?.switch
      ? "switch"
      : record?.cutOver
        ? "cutOver"
        : "prepare";
  return reaches(until, reached) ? until : reached;
}

export function hasWork(stage: Stage, goal: Goal): boolean {
  const next = ahead[stage];
  return next !== undefined && reaches(goal, next);
}

/** What `pulumi up` does from this stage, and what it leaves for later. */
export function outlookLines(stage: Stage, goal: Goal): string[] {
  const next = ahead[stage];
  if (!next) return stage === "retired" ? ["  nothing is left to do: remove garden.migrateFrom"] : [];
  const left = Object.entries(steps).slice(Object.keys(steps).indexOf(next)) as [Goal, string][];
  const resumed = stage === "cutting-over" || stage === "verifying";
  const now = left
    .filter(([each]) => reaches(goal, each))
    .map(([each, text]) => `  up will ${resumed && each === "cutOver" ? "finish the cut-over and verify it" : text}`);
  const later = left.find(([each]) => !reaches(goal, each));
  return [...now, ...(later ? [`  later, \`until: ${later[0]}\` will ${later[1]}`] : [])];
}

/** Before the switch has ended, the operator may still adopt some of them. */
export function leftoverLines(stage: Stage, leftovers: readonly KubeObject[]): string[] {
  const kinds = [...new Set(leftovers.map(({ kind }) => kind))];
  const named = (kind: string): string[] =>
    leftovers.flatMap((each) => (each.kind === kind ? [each.metadata.name] : []));
  const heading = `  the retirement deletes${ahead[stage] === "retire" ? "" : ", unless the operator adopts them"}:`;
  return kinds.length === 0 ? [] : [heading, ...kinds.map((kind) => `    ${kind}: ${named(kind).join(", ")}`)];
}

/** A refusal that a run would meet. One that comes with a record is a failed Job, which the next run replaces. */
export function refusalOf(decision: Decision<unknown>, code: FindingCode): Finding[] {
  if (decision.kind !== "refuse" || decision.record) return [];
  return [error(code, "migration", decision.why, "See docs/migration.md. The stack changes nothing until then.")];
}

/** What stands in the way of going forward, apart from the preflight's findings. */
export function forwardFindings(from: MigrateFrom, target: TargetGarden, stage: Stage, facts: CutOverFacts): Finding[] {
  const { record, gardenExists } = facts;
  if (stage === "rolling-back") {
    return [
      error("rollback-unfinished", "migration", "a rollback is under way", "Set `rollback: true` until it has ended."),
    ];
  }
  if (stage === "rolled-back") return [];
  if (!record?.cutOver) {
    const message =
      "no recorded migration made it, so nothing shows that it has the legacy keys and data; nothing is stopped";
    const fix = "If it is the garden that you want, remove migrateFrom. Otherwise move into a cluster without one.";
    return gardenExists ? [error("garden-exists", "Garden", message, fix)] : [];
  }
  const findings = refusalOf(nextCutOver(facts), "cut-over-refused");
  if (!record.switch?.finishedAt) findings.push(...checkMinor(record.cutOver.minor, target.gardenerVersion));
  if (from.until === "prepare" && (stage === "cutting-over" || stage === "verifying")) {
    const fix = "Set `until: cutOver` to go on, or `rollback: true` to go back.";
    findings.push(error("cut-over-unfinished", "migration", "a cut-over is under way, and the garden is down", fix));
  }
  if (stage === "verified" && !reaches(from.until, "switch")) {
    const message = "the new garden is verified, but its clients still go to the stopped legacy one";
    findings.push(warning("downtime-continues", "migration", message, "Set `until: switch`, or `rollback: true`."));
  }
  return findings;
}
