import { setTimeout as sleep } from "node:timers/promises";
import { ApiError, ClusterError, Unreachable } from "../../../cluster/api-error";
import { type Observation, type WaitOptions, waitFor } from "../../../cluster/wait";

/** One write. `why` tells it from the others of its drive. */
interface Write {
  readonly why: string;
  write(): Promise<unknown>;
}

/** What one look at live state calls for. */
export type Next<T> = Observation<T> | Write;

export interface DriveOptions extends WaitOptions {
  /** How long writes may meet conflicts and passing faults without one success. @default 10 */
  readonly faultSeconds?: number;
}

const maxRepeats = 12;

/**
 * Looks and writes, one write at a time, so that a kill at any moment leaves a state that it can go on from.
 * `timeoutSeconds` limits each wait between two writes.
 */
export async function drive<T>(options: DriveOptions, look: () => Promise<Next<T>>): Promise<T> {
  const repeats = new Map<string, number>();
  let failingSince: number | undefined;
  for (;;) {
    const next = await waitFor<Write | { done: T }>(options, async () => {
      const seen = await look();
      if ("waiting" in seen) failingSince = undefined;
      return "write" in seen || "done" in seen ? { done: seen } : seen;
    });
    if ("done" in next) return next.done;
    const count = repeats.get(next.why) ?? 0;
    if (count >= maxRepeats) {
      const advice = "Find it in the objects' managedFields, and make the change there or stop it.";
      throw new ClusterError(`${options.subject}: something keeps undoing the writes ("${next.why}"). ${advice}`);
    }
    options.progress(next.why);
    try {
      await next.write();
      repeats.set(next.why, count + 1);
      failingSince = undefined;
    } catch (error) {
      // After a conflict, or a fault of the server or a webhook, the decision is made again from what is there.
      const passing = error instanceof ApiError && (error.status >= 500 || [409, 429].includes(error.status));
      failingSince ??= performance.now();
      const failingMs = performance.now() - failingSince;
      if (!(passing || error instanceof Unreachable) || failingMs > (options.faultSeconds ?? 10) * 1000) throw error;
      await sleep(Math.min(failingMs, 2000));
    }
  }
}
