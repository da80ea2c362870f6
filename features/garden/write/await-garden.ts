import { ClusterError } from "../../../cluster/api-error";
import { keepWatching } from "../../../cluster/keep-watching";
import type { KubeClient } from "../../../cluster/kube-client";
import { type Observation, type WaitOptions, waitFor } from "../../../cluster/wait";
import type { KubeObject } from "../../../objects/kube-object";
import { type StandingError, standingError, whyNotReady } from "../plan/readiness";
import { gardenKind } from "../read/kinds";

/** Runs at each look that finds the Garden not ready. What it returns is shown beside the reason. */
export type WhileNotReady = () => Promise<string | undefined>;

export interface AwaitedGarden extends WaitOptions {
  readonly name: string;
  /** Of the operator that must have reconciled it. */
  readonly version: string;
  readonly whileNotReady?: WhileNotReady | undefined;
}

/** The operator overwrites an error within milliseconds as it tries again, so only a watch sees each one. */
export async function awaitGarden(client: KubeClient, options: AwaitedGarden): Promise<KubeObject> {
  const { name, version, whileNotReady } = options;
  let error: StandingError | undefined;
  const ending = new AbortController();
  const watching = (async () => {
    for await (const { object } of keepWatching(client, gardenKind, { name }, ending.signal)) {
      error = standingError(error, object);
    }
  })().catch((refusal) => {
    // Without the right to watch, the looks below still see an error that lasts.
    if (!(refusal instanceof ClusterError)) throw refusal;
  });
  try {
    return await waitFor(options, async (): Promise<Observation<KubeObject>> => {
      const live = await client.get(gardenKind, { name });
      if (!live || live.metadata.deletionTimestamp) return { failed: "someone has deleted it" };
      const reason = whyNotReady(live, version);
      if (reason === undefined) return { done: live };
      error = standingError(error, live);
      const last = error && !reason.includes(error.text) && `its last error: ${error.text}`;
      return { waiting: [reason, last, await whileNotReady?.()].filter(Boolean).join("; ") };
    });
  } finally {
    ending.abort();
    await watching;
  }
}
