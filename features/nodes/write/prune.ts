import { z } from "zod";
import { ClusterError } from "../../../cluster/api-error";
import type { Step } from "../../shared/write/step";
import { isRetired } from "../plan/basis";
import { firstUnready } from "../plan/readiness";
import { staleConfigs } from "../plan/stale-configs";
import type { NamespaceReader } from "../read/namespace-reader";
import { removeConfigs } from "./remove-configs";
import { lookAt, open, placeHints, waitingPlaceSchema } from "./shoot-place";

const inputs = waitingPlaceSchema.extend({ wanted: z.array(z.string()) });

/** Removes a shoot's stale configs, also those that outlived their resources because Machines still used them. */
export const pruneStep: Step<z.infer<typeof inputs>> = {
  type: "shootwright:nodes:Prune",
  inputs,
  ignoredInDiff: [...placeHints],
  locator: ({ cluster, namespace, timeoutSeconds }) => ({ cluster, namespace, timeoutSeconds }),

  pendingWork: (target, context) => pendingPruning(lookAt(target, context), target.wanted),

  async apply(target, context) {
    // The order of resources does not hold under `--target`.
    const unready = firstUnready(target.wanted, await (await open(target, context)).reader.configs());
    if (unready) throw new ClusterError(`${unready} is not ready, so no stale config was deleted. Run a whole \`up\`.`);
    await removeConfigs(target, ({ metadata }) => target.wanted.includes(metadata.name), context);
    return { wanted: target.wanted };
  },

  /** A pool's current configs go with their own resources, after the delivery that was built from them. */
  async delete(outputs, context) {
    const target = inputs.partial({ wanted: true }).parse(outputs);
    await removeConfigs(
      target,
      (config) => !isRetired(config) || (target.wanted?.includes(config.metadata.name) ?? true),
      context,
    );
  },
};

export async function pendingPruning(reader: NamespaceReader, wanted: readonly string[]): Promise<string | undefined> {
  const configs = await reader.configs();
  if (staleConfigs(configs, wanted, []).length === 0) return undefined;
  const due = staleConfigs(configs, wanted, await reader.keyUsers()).filter(({ action }) => action !== "keep");
  const lines = due.map(({ action, config }) => `${config.metadata.name} is stale, and will be ${action}d`);
  return lines.join("\n") || undefined;
}
