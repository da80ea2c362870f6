import { z } from "zod";
import { kinds } from "../../../cluster/kinds";
import { retryOnConflict } from "../../../cluster/retry-on-conflict";
import type { Step } from "../../shared/write/step";
import { basisSchema } from "../plan/basis";
import { deliverySecretLabels, MANAGED_RESOURCE } from "../plan/delivery";
import { isOurNodeObject, withoutMarks } from "../plan/marks";
import { open, requireBasis } from "./shoot-place";

const inputs = z.object({
  cluster: z.string(),
  namespaces: z.array(z.string()),
  bases: z.record(z.string(), basisSchema).optional(),
});

/**
 * Takes our marks off the shoots that go back to gardenlet, and deletes nothing. Pulumi deletes their resources after
 * this, and those deletes find nothing of ours. One for each seed, so that it is still there when the list is empty again.
 */
export const handBackStep: Step<z.infer<typeof inputs>> = {
  type: "shootwright:nodes:HandBack",
  inputs,
  ignoredInDiff: ["namespaces", "bases"],

  pendingWork: async ({ namespaces }) => (namespaces.length > 0 ? `handing back ${namespaces.join(", ")}` : undefined),

  async apply({ cluster, namespaces, bases }, context) {
    for (const namespace of namespaces) {
      const place = { cluster, namespace, basis: bases?.[namespace] };
      const { client, reader } = await open(place, context);
      // Configs last: while one is marked, the next run knows that this is unfinished.
      const lists = [
        [kinds.managedResource, { name: MANAGED_RESOURCE, ifServed: true }],
        [kinds.secret, { labels: deliverySecretLabels }],
        [kinds.operatingSystemConfig, {}],
      ] as const;
      await retryOnConflict(async () => {
        requireBasis(place, await reader.configs(), context, { isOwnWork: (config) => !isOurNodeObject(config) });
        for (const [kind, query] of lists) {
          for (const { metadata } of (await reader.list(kind, query)).filter(isOurNodeObject)) {
            const { resourceVersion } = metadata;
            await client.mergePatch(kind, metadata, { metadata: { ...withoutMarks, resourceVersion } });
          }
        }
      });
    }
    return {};
  },
};
