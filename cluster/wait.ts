import { setTimeout as sleep } from "node:timers/promises";
import { ClusterError, isPassing } from "./api-error";
import { Cancelled, cancelSignal } from "./cancellation";

/** One look at what is awaited. `waiting` says what is missing, in the controller's own words where it has any. */
export type Observation<T> = { readonly done: T } | { readonly waiting: string } | { readonly failed: string };

export interface WaitOptions {
  /** What is awaited, as in "gave up waiting for ...". */
  readonly subject: string;
  readonly timeoutSeconds: number;
  /** Told each new state. */
  readonly progress: (message: string) => void;
}

const firstPauseMs = 50;
const longestPauseMs = 2000;

/** Polls, quickly at first, until done, failed or out of time. An API server that is away for a while is waited out. */
export async function waitFor<T>(
  { subject, timeoutSeconds, progress }: WaitOptions,
  observe: (elapsedSeconds: number) => Promise<Observation<T>>,
): Promise<T> {
  const start = performance.now();
  const elapsedSeconds = (): number => (performance.now() - start) / 1000;
  let reported: string | undefined;
  for (let pause = firstPauseMs; ; pause = Math.min(pause * 1.5, longestPauseMs)) {
    const seen = await observe(elapsedSeconds()).catch(asWaiting);
    if ("done" in seen) {
      // The engine keeps a resource's last line on display, and "waiting" would read like a failure.
      if (reported !== undefined) progress(`done waiting for ${subject}`);
      return seen.done;
    }
    if ("failed" in seen) throw new ClusterError(`${subject}: ${seen.failed}`);
    if (elapsedSeconds() >= timeoutSeconds) {
      throw new ClusterError(`gave up waiting for ${subject} after ${timeoutSeconds} s: ${seen.waiting}`);
    }
    if (seen.waiting !== reported) progress(`waiting for ${subject}: ${seen.waiting}`);
    reported = seen.waiting;
    await sleep(pause, undefined, { signal: cancelSignal() }).catch(() => {
      throw new Cancelled(`cancelled while waiting for ${subject}: ${seen.waiting}`);
    });
  }
}

function asWaiting(error: unknown): { waiting: string } {
  if (error instanceof ClusterError && isPassing(error)) return { waiting: error.message };
  throw error;
}
