import type { IncomingMessage } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { type ClusterError, hasStatus, isPassing } from "./api-error";

/** One try of a request. A fault that no further try can mend may be thrown instead. */
export type Outcome =
  { readonly value: unknown } | { readonly error: ClusterError; readonly retryAfterMs?: number | undefined };

/** kubectl comes back ten times when the server names a pause. */
const attemptsWhenAsked = 11;

export interface RetryPolicy {
  readonly attempts?: number;
  /** The pause before the first retry; each later one doubles it. */
  readonly retryDelayMs?: number;
  /** Whether it is harmless if the server acts on the request twice. If not, only 429 is followed by another try. */
  readonly repeatable: boolean;
  /** How much longer a further try may be started. */
  readonly remainingMs: () => number;
  /** Ends a pause, and the request with it. */
  readonly signal?: AbortSignal;
}

/** Tries again after a passing fault: no answer, 429 or 5xx. */
export async function retry(policy: RetryPolicy, attempt: () => Promise<Outcome>): Promise<unknown> {
  const { retryDelayMs = 200, repeatable, signal } = policy;
  for (let count = 1; ; count++) {
    const outcome = await attempt();
    if ("value" in outcome) return outcome.value;
    const { error, retryAfterMs } = outcome;
    const attempts = policy.attempts ?? (retryAfterMs === undefined ? 5 : attemptsWhenAsked);
    const remainingMs = policy.remainingMs();
    if (!(hasStatus(error, 429) || (isPassing(error) && repeatable)) || count >= attempts || remainingMs <= 0)
      throw error;
    await sleep(Math.min(retryAfterMs ?? retryDelayMs * 2 ** (count - 1), remainingMs), undefined, { signal });
  }
}

/** The pause that the server asks for, if it does. */
export function retryAfterMsOf({ headers }: IncomingMessage): number | undefined {
  const seconds = headers["retry-after"] ?? "";
  return /^\d+$/.test(seconds) ? Math.min(Number(seconds) * 1000, 30_000) : undefined;
}
