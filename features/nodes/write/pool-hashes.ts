import { z } from "zod";
import { ClusterError, hasStatus } from "../../../cluster/api-error";
import { kinds } from "../../../cluster/kinds";
import { POOL_HASHES_SECRET } from "../../../gardener/pool-hashes";
import type { KubeObject } from "../../../objects/kube-object";
import { secretText } from "../../../objects/secret-data";
import type { Step } from "../../shared/write/step";
import { poolHashesSecret } from "../plan/wanted-objects";
import { lookAt, openForWriting, placeHints, placeSchema, requireBasis } from "./shoot-place";

const inputs = placeSchema.extend({
  pools: z.string(),
  /** The resourceVersion that `pools` was computed from; absent if there was no secret. */
  basedOn: z.string().optional(),
});

/** It has no delete: a shoot that loses this secret rolls every pool that is on hash version 1. */
export const poolHashesStep: Step<z.infer<typeof inputs>> = {
  type: "shootwright:nodes:PoolHashesSecret",
  inputs,
  ignoredInDiff: ["basedOn", ...placeHints],

  async pendingWork(wanted, context) {
    return pendingWorkOf(await lookAt(wanted, context).named(kinds.secret, POOL_HASHES_SECRET), wanted.pools);
  },

  async apply(wanted, context) {
    const { client, reader } = await openForWriting(wanted, context);
    if (!pendingWorkOf(await reader.named(kinds.secret, POOL_HASHES_SECRET), wanted.pools)) return {};
    requireBasis(wanted, await reader.configs(), context);
    const secret = poolHashesSecret(wanted.namespace, wanted.pools);
    const patch = { metadata: { resourceVersion: wanted.basedOn, labels: secret.metadata.labels }, data: secret.data };
    const write = wanted.basedOn
      ? client.mergePatch(kinds.secret, secret.metadata, patch)
      : client.create(kinds.secret, secret);
    const written = await write.catch((error) => (hasStatus(error, 409) ? undefined : Promise.reject(error)));
    if (written) return {};
    throw new ClusterError(
      `${wanted.namespace}/${POOL_HASHES_SECRET} changed after the keys were computed from it, so it was not written. ` +
        "Run the preview again.",
    );
  },
};

function pendingWorkOf(live: KubeObject | undefined, pools: string): string | undefined {
  if (!live) return "the secret is missing";
  if (secretText(live, "pools") !== pools) return "the secret was edited";
  return live.metadata.labels?.persist === "true" ? undefined : "the secret has lost its label persist=true";
}
