import type { IncomingMessage } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { type ClusterError, hasStatus, isPassing } from "./api-error";

/** One try of a request. A fault that no further try can mend may be thrown instead. */
export type Outcome = { readonly value: unknown } | { readonly error: ClusterError; readonly retryAfterMs?: number };

export interface RetryPolicy {
  readonly attempts: number;
  /** The pause before the first retry; each later one doubles it. */
  readonly retryDelayMs: number;
  /** Whether it is harmless if the server acts on the request twice. If not, only 429 is followed by another try. */
  readonly repeatable: boolean;
  /** How much longer a further try may be started. @default no limit */
  readonly remainingMs?: () => number;
  /** Ends a pause, and the request with it. */
  readonly signal?: AbortSignal;
}

export const defaultRetries = { attempts: 5, retryDelayMs: 200 } as const;

const maxListRestarts = 3;

/** Tries again after a passing fault: no answer, 429 or 5xx. */
export async function retry(policy: RetryPolicy, attempt: (count: number) => Promise<Outcome>): Promise<unknown> {
  const { attempts, retryDelayMs, repeatable, signal } = policy;
  for (let count = 1; ; count++) {
    const outcome = await attempt(count);
    if ("value" in outcome) return outcome.value;
    const { error, retryAfterMs } = outcome;
    const remainingMs = policy.remainingMs?.() ?? Infinity;
    if (!(hasStatus(error, 429) || (isPassing(error) && repeatable)) || count >= attempts || remainingMs <= 0)
      throw error;
    await sleep(Math.min(retryAfterMs || retryDelayMs * 2 ** (count - 1), remainingMs), undefined, { signal });
  }
}

/** The pause that the server asks for, or 0. */
export function retryAfterMsOf({ headers }: IncomingMessage): number {
  return Math.min(Number(headers["retry-after"]) * 1000, 30_000) || 0;
}

/** Whether a list's continue token has expired, and the list may start again after so many earlier restarts. */
export function mayRestartList(error: unknown, restarts: number): boolean {
  return hasStatus(error, 410) && restarts < maxListRestarts;
}
