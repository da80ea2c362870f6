import { ApiError } from "../../../cluster/api-error";
import { applyObject } from "../../../cluster/field-ownership";
import { kinds } from "../../../cluster/kinds";
import type { KubeClient } from "../../../cluster/kube-client";
import { retryOnConflict } from "../../../cluster/retry-on-conflict";
import { waitFor } from "../../../cluster/wait";
import { valueAt } from "../../../input/document";
import { type KubeObject, objectLabel } from "../../../objects/kube-object";
import { applyBody } from "../plan/apply-body";
import { type PlannedWrite, whyOutdated } from "../plan/planned-write";
import { applyOver, objectNamed } from "./stored-object";

const mergeSeconds = 120;

/** Gives the reason if it is not written. The gate has judged the edit against one stored spec, and holds for no other. */
export async function writeProfile(
  client: KubeClient,
  manifest: KubeObject,
  planned: PlannedWrite,
  { stack, progress }: { readonly stack: string; readonly progress: (message: string) => void },
): Promise<string | undefined> {
  const label = objectLabel(manifest);
  const { kind, ref } = objectNamed(label);
  const outdated = await retryOnConflict(async () => {
    const stored = await client.get(kind, ref);
    const { body, differs } = applyBody(manifest, stored, stack);
    const why = differs ? whyOutdated(planned, stored, stack) : undefined;
    if (!differs || why) return why;
    await applyOver(client, kind, body, { stored, tried: await applyObject(client, kind, body, { dryRun: true }) });
    return undefined;
  }).catch((error) => {
    if (error instanceof ApiError && [400, 403, 422].includes(error.status))
      return `the garden refuses it: ${error.serverMessage}`;
    throw error;
  });
  if (outdated || kind !== kinds.namespacedCloudProfile) return outdated;
  // Admission reads only what gardener-controller-manager has merged.
  return waitFor({ subject: label, timeoutSeconds: mergeSeconds, progress }, async () => {
    const stored = await client.get(kind, ref);
    const isMerged = valueAt(stored, ["status", "observedGeneration"]) === stored?.metadata.generation;
    return isMerged
      ? { done: undefined }
      : { waiting: "gardener-controller-manager has not merged it with its parent" };
  });
}
