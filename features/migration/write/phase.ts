import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { ApiError, ClusterError, hasStatus } from "../../../cluster/api-error";
import { type Observation, waitFor } from "../../../cluster/wait";
import { migrateFromSchema } from "../../../config/migration";
import type { StepContext } from "../../shared/write/step";
import type { Decision, WriteRecord } from "../plan/decision";
import type { MigrationRecord } from "../plan/migration-record";
import { targetGardenSchema } from "../plan/target-garden";
import type { Migration } from "../read/migration";
import { type StoredRecord, writeRecord } from "../read/record-store";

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

const maxRepeats = 12;
const maxFaults = 4;

export async function pendingWorkOf<State extends StoredRecord, Action extends { readonly type: string }>(
  phase: Phase<State, Action>,
  run: Run,
): Promise<string | undefined> {
  const decision = phase.decide(await phase.read(run), run);
  return decision.kind === "done" ? undefined : decision.why;
}

/** Reads, decides and writes, one write at a time, so that a kill at any moment leaves a state that it can go on from. */
export async function drive<State extends StoredRecord, Action extends { readonly type: string }>(
  phase: Phase<State, Action>,
  run: Run,
): Promise<State> {
  const options = { subject: phase.subject, timeoutSeconds: run.from.timeoutSeconds, progress: run.progress };
  const repeats = new Map<string, number>();
  for (;;) {
    const [state, decision] = await waitFor(options, async (): Promise<Observation<[State, Decision<Action>]>> => {
      const read = await phase.read(run);
      const next = phase.decide(read, run);
      return next.kind === "wait" ? { waiting: next.why } : { done: [read, next] };
    });
    if (decision.kind === "refuse") {
      if (decision.record) await save(run, state, decision.record);
      throw new ClusterError(`${phase.subject}: ${decision.why}`);
    }
    if (decision.kind !== "act") return state;
    const { why, action } = decision;
    const count = (repeats.get(why) ?? 0) + 1;
    if (count > maxRepeats) throw new ClusterError(`${phase.subject}: something keeps undoing the step "${why}"`);
    repeats.set(why, count);
    run.progress(why);
    try {
      await (isRecord(action) ? save(run, state, action.record) : phase.perform(action, state, run));
    } catch (error) {
      // After a conflict, or a fault of the server or a webhook, the decision is made again from what is there.
      const passing = error instanceof ApiError && error.status >= 500 && count < maxFaults;
      if (passing) await sleep(1000 * count);
      else if (!hasStatus(error, 409)) throw error;
    }
  }
}

function isRecord(action: { readonly type: string }): action is WriteRecord {
  return action.type === "record";
}

export async function save(run: Run, read: StoredRecord, record: MigrationRecord): Promise<void> {
  await writeRecord(await run.clusters.client(run.cluster), read, record);
}
