import { kinds } from "../../../cluster/kinds";
import { retryOnConflict } from "../../../cluster/retry-on-conflict";
import { waitFor } from "../../../cluster/wait";
import type { LiveConfig } from "../../../objects/operating-system-config";
import type { Outputs, Step } from "../../shared/write/step";
import { MANAGED_RESOURCE } from "../plan/delivery";
import { hasOwnerLabel, OPERATION_ANNOTATION, TIMESTAMP_ANNOTATION } from "../plan/marks";
import { extensionError, isMigrated } from "../plan/readiness";
import { timestampText } from "../plan/timestamps";
import type { NamespaceReader } from "../read/namespace-reader";
import { finishDeletion } from "./delivery";
import { pendingPruning } from "./prune";
import { removeConfigs } from "./remove-configs";
import {
  clusterNow,
  lookAt,
  open,
  openForWriting,
  placeHints,
  requireBasis,
  type WaitingPlace,
  waitingPlaceSchema,
} from "./shoot-place";

async function activeConfigs(reader: NamespaceReader): Promise<LiveConfig[]> {
  return (await reader.configs()).filter((config) => !isMigrated(config));
}

/** On the old seed, before anything is written on the new: the extension saves its state and lets go of every config. */
export const migrateStep: Step<WaitingPlace> = {
  type: "shootwright:nodes:Migrate",
  inputs: waitingPlaceSchema,
  ignoredInDiff: [...placeHints],

  async pendingWork(source, context) {
    const active = await activeConfigs(lookAt(source, context));
    return active.length > 0 ? `${active.length} configs on ${source.cluster} are not migrated` : undefined;
  },

  async apply(source, context) {
    const { reader } = await open(source, context);
    if ((await activeConfigs(reader)).length === 0) return {};
    const { client } = await openForWriting(source, context);
    const asked = new Set<string>();
    await retryOnConflict(async () => {
      const configs = await reader.configs();
      requireBasis(source, configs, context);
      for (const { metadata } of configs.filter((each) => !isMigrated(each) && !asked.has(each.metadata.name))) {
        const annotations = {
          [OPERATION_ANNOTATION]: "migrate",
          [TIMESTAMP_ANNOTATION]: timestampText(clusterNow(client), "rfc3339"),
        };
        const { resourceVersion } = metadata;
        await client.mergePatch(kinds.operatingSystemConfig, metadata, { metadata: { resourceVersion, annotations } });
        asked.add(metadata.name);
      }
    });
    const subject = `the migration of ${source.namespace} on ${source.cluster}`;
    return waitFor<Outputs>(
      { subject, timeoutSeconds: source.timeoutSeconds, progress: context.progress },
      async () => {
        const [first] = await activeConfigs(reader);
        if (!first) return { done: {} };
        const error = first.status?.lastError;
        return {
          waiting: `${first.metadata.name}: ${error ? extensionError(error) : "the extension has not migrated it yet"}`,
        };
      },
    );
  },
};

/** On the old seed, once the new one delivers. The pool-hashes secret stays, so that the move can be undone. */
export const leaveStep: Step<WaitingPlace> = {
  type: "shootwright:nodes:LeaveSeed",
  inputs: waitingPlaceSchema,
  ignoredInDiff: [...placeHints],

  async pendingWork(source, context) {
    const reader = lookAt(source, context);
    const resources = await reader.list(kinds.managedResource, { name: MANAGED_RESOURCE, ifServed: true });
    return resources.some(hasOwnerLabel) ? `${source.cluster} still delivers to the shoot` : pendingPruning(reader, []);
  },

  async apply(source, context) {
    const place = await open(source, context);
    const deleted = await retryOnConflict(async () => {
      const [resource] = await place.reader.list(kinds.managedResource, { name: MANAGED_RESOURCE, ifServed: true });
      if (!resource || !hasOwnerLabel(resource)) return false;
      requireBasis(source, await place.reader.configs(), context);
      const { metadata } = resource;
      // Or the old seed would take out of the shoot what the new one has just put there.
      const patch = { metadata: { resourceVersion: metadata.resourceVersion }, spec: { keepObjects: true } };
      const kept = await place.client.mergePatch(kinds.managedResource, metadata, patch);
      if (kept) await place.client.delete(kinds.managedResource, metadata, kept.metadata);
      return true;
    });
    if (deleted) await finishDeletion(place, source.timeoutSeconds, context);
    await removeConfigs(source, () => false, context);
    return {};
  },
};
