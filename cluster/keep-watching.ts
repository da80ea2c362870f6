import { setTimeout as sleep } from "node:timers/promises";
import { AccessError } from "./access/kubeconfig";
import { ApiError, isPassing } from "./api-error";
import type { Kind } from "./kinds";
import type { KubeClient, WatchEvent } from "./kube-client";
import type { ListQuery } from "./object-source";

const reopenAfterMs = 250;

/**
 * A watch that is opened again when it ends or breaks, until the signal fires. Each opening gives the existing objects
 * as `ADDED`, and what happened in between is missed. A refusal, such as 403 for want of the verb `watch`, is thrown.
 */
export async function* keepWatching(
  client: KubeClient,
  kind: Kind,
  query: ListQuery,
  signal: AbortSignal,
): AsyncGenerator<WatchEvent> {
  while (!signal.aborted) {
    try {
      yield* client.watch(kind, query, signal);
    } catch (error) {
      if (error instanceof AccessError || (error instanceof ApiError && !isPassing(error))) throw error;
    }
    await sleep(reopenAfterMs, undefined, { signal }).catch(() => undefined);
  }
}
