import { z } from "zod";
import type { NamespaceReader } from "../../cluster/nodes/namespace-reader";
import { staleConfigs } from "../../plan/node-config/stale-configs";
import type { Step } from "../step";
import { removeConfigs } from "./remove-configs";
import { lookAt, waitingPlaceSchema } from "./shoot-place";

const inputs = waitingPlaceSchema.extend({ wanted: z.array(z.string()) });

/** Removes a shoot's stale configs, also those that outlived their resources because Machines still used them. */
export const pruneStep: Step<z.infer<typeof inputs>> = {
  type: "shootwright:nodes:Prune",
  inputs,
  locator: ({ cluster, namespace, timeoutSeconds }) => ({ cluster, namespace, timeoutSeconds }),

  shortfall: (target, context) => staleShortfall(lookAt(target, context), target.wanted),

  async apply(target, context) {
    await removeConfigs(target, (name) => target.wanted.includes(name), context);
    return { wanted: target.wanted };
  },

  /** The wanted configs go with their own resources, after the delivery that was built from them. */
  async delete(outputs, context) {
    const target = inputs.partial({ wanted: true }).parse(outputs);
    await removeConfigs(target, (name) => target.wanted?.includes(name) ?? true, context);
  },
};

export async function staleShortfall(reader: NamespaceReader, wanted: readonly string[]): Promise<string | undefined> {
  const configs = await reader.configs();
  if (staleConfigs(configs, wanted, []).length === 0) return undefined;
  const due = staleConfigs(configs, wanted, await reader.keyUsers()).filter(({ action }) => action !== "keep");
  const lines = due.map(({ action, config }) => `${config.metadata.name} is stale, and will be ${action}d`);
  return lines.join("\n") || undefined;
}
