import { kinds } from "../../../cluster/kinds";
import { retryOnConflict } from "../../../cluster/retry-on-conflict";
import { waitFor } from "../../../cluster/wait";
import type { LiveConfig } from "../../../objects/operating-system-config";
import type { StepContext } from "../../shared/write/step";
import { otherStack } from "../plan/basis";
import { CONFIRMATION_ANNOTATION, RECORD_ANNOTATION, TIMESTAMP_ANNOTATION } from "../plan/marks";
import { extensionError } from "../plan/readiness";
import { type StaleAction, staleConfigs } from "../plan/stale-configs";
import { timestampText } from "../plan/timestamps";
import { parseLiveConfig } from "../read/namespace-reader";
import {
  afterWritesOf,
  clusterNow,
  gardenletAt,
  type OpenPlace,
  open,
  requireBasis,
  type WaitingPlace,
} from "./shoot-place";

/**
 * The one way in which a config is deleted: from the live list, only with our label, only if nothing uses its key, and
 * never under a gardenlet or another stack. `spare` says which to leave alone.
 */
export async function removeConfigs(
  place: WaitingPlace,
  spare: (config: LiveConfig) => boolean,
  context: StepContext,
): Promise<void> {
  const opened = await open(place, context);
  const actions = await retryOnConflict(async () => {
    const [configs, users] = await Promise.all([opened.reader.configs(), opened.reader.keyUsers()]);
    const spared = configs.filter(spare).map(({ metadata }) => metadata.name);
    const stale = staleConfigs(configs, spared, users);
    // A delete has no plan, and forgets what is no longer this stack's.
    if (stale.length === 0 || (!place.basis && otherStack(configs, context.stack))) return [];
    requireBasis(place, configs, context, afterWritesOf(spared, context));
    const activity = await gardenletAt(opened);
    if (activity) context.log("warning", `nothing is deleted, since a gardenlet reconciles the shoot: ${activity}`);
    if (activity) return [];
    for (const action of stale) await carryOut(action, opened, context);
    return stale;
  });
  for (const { action, config } of actions) {
    if (action === "delete") await waitUntilGone(config, opened, place.timeoutSeconds, context);
  }
}

async function carryOut(stale: StaleAction, { client }: OpenPlace, context: StepContext): Promise<void> {
  const { metadata } = stale.config;
  // With the version that was judged, so that a config that has lost our label meanwhile is judged again.
  const annotate = (annotations: object): ReturnType<typeof client.mergePatch> =>
    client.mergePatch(kinds.operatingSystemConfig, metadata, {
      metadata: { resourceVersion: metadata.resourceVersion, annotations },
    });
  if (stale.action !== "delete") {
    if (stale.action === "retire") await annotate({ [RECORD_ANNOTATION]: null });
    context.log("info", `${metadata.name} stays while ${stale.user} uses its key`);
  } else if (!metadata.deletionTimestamp) {
    const timestamp = timestampText(clusterNow(client), "rfc3339");
    const confirmed = await annotate({ [CONFIRMATION_ANNOTATION]: "true", [TIMESTAMP_ANNOTATION]: timestamp });
    if (confirmed) await client.delete(kinds.operatingSystemConfig, metadata, confirmed.metadata);
  }
}

export function waitUntilGone(
  { metadata }: LiveConfig,
  { client }: OpenPlace,
  timeoutSeconds: number,
  { progress }: StepContext,
): Promise<unknown> {
  return waitFor({ subject: `the deletion of ${metadata.name}`, timeoutSeconds, progress }, async () => {
    const live = await client.get(kinds.operatingSystemConfig, metadata);
    if (!live || live.metadata.uid !== metadata.uid) return { done: true };
    const error = parseLiveConfig(live).status?.lastError;
    return { waiting: error ? extensionError(error) : `held by ${live.metadata.finalizers?.join(", ")}` };
  });
}
