import { z } from "zod";
import { ClusterError } from "../../../cluster/api-error";
import { migrateFromSchema } from "../../../config/migration";
import { drive } from "../../shared/write/drive";
import type { StepContext } from "../../shared/write/step";
import type { Decision, WriteRecord } from "../plan/decision";
import type { MigrationRecord } from "../plan/migration-record";
import { targetGardenSchema } from "../plan/target-garden";
import type { Migration } from "../read/migration";
import type { StoredRecord } from "../read/record-store";
import { writeRecord } from "./write-record";

/** The inputs of every step of a migration. They hold no key: the plugin reads those itself. */
export const migrationInputs = z.object({ cluster: z.string(), from: migrateFromSchema, target: targetGardenSchema });

export type MigrationInputs = z.infer<typeof migrationInputs>;

export type Run = Migration & StepContext;

/** One part of a migration: what it reads, the planner that it asks, and how it carries an action out. */
export interface Phase<State extends StoredRecord, Action extends { readonly type: string }> {
  readonly subject: string;
  read(run: Run): Promise<State>;
  decide(state: State, run: Run): Decision<Action>;
  perform(action: Action, state: State, run: Run): Promise<void>;
}

export async function pendingWorkOf<State extends StoredRecord, Action extends { readonly type: string }>(
  phase: Phase<State, Action>,
  run: Run,
): Promise<string | undefined> {
  const decision = phase.decide(await phase.read(run), run);
  return decision.kind === "done" ? undefined : decision.why;
}

/** Carries a phase to its end, and returns the state that it read last. */
export async function drivePhase<State extends StoredRecord, Action extends { readonly type: string }>(
  phase: Phase<State, Action>,
  run: Run,
): Promise<State> {
  const options = { subject: phase.subject, timeoutSeconds: run.from.timeoutSeconds, progress: run.progress };
  const [state, last] = await drive<[State, Decision<Action>]>(options, async () => {
    const read = await phase.read(run);
    const decision = phase.decide(read, run);
    if (decision.kind === "wait") return { waiting: decision.why };
    if (decision.kind !== "act") return { done: [read, decision] };
    const { why, action } = decision;
    return { why, write: () => (isRecord(action) ? save(run, read, action.record) : phase.perform(action, read, run)) };
  });
  if (last.kind !== "refuse") return state;
  if (last.record) await save(run, state, last.record);
  throw new ClusterError(`${phase.subject}: ${last.why}`);
}

function isRecord(action: { readonly type: string }): action is WriteRecord {
  return action.type === "record";
}

export async function save(run: Run, read: StoredRecord, record: MigrationRecord): Promise<void> {
  await writeRecord(await run.clusters.client(run.cluster), read, record);
}
