import { z } from "zod";
import { kinds } from "../../../cluster/kinds";
import type { Step } from "../../shared/write/step";
import { deliverySecretLabels, MANAGED_RESOURCE } from "../plan/delivery";
import { isOurNodeObject, unmarkPatch } from "../plan/marks";
import { open } from "./shoot-place";

const inputs = z.object({ cluster: z.string(), namespaces: z.array(z.string()) });

/**
 * Takes our marks off the shoots that go back to gardenlet, and deletes nothing. Pulumi deletes their resources after
 * this, and those deletes find nothing of ours. One for each seed, so that it is still there when the list is empty again.
 */
export const handBackStep: Step<z.infer<typeof inputs>> = {
  type: "shootwright:nodes:HandBack",
  inputs,
  ignoredInDiff: ["namespaces"],

  pendingWork: async ({ namespaces }) => (namespaces.length > 0 ? `handing back ${namespaces.join(", ")}` : undefined),

  async apply({ cluster, namespaces }, context) {
    for (const namespace of namespaces) {
      const { client, reader } = await open({ cluster, namespace }, context);
      // Configs last: while one is marked, the next run knows that this is unfinished.
      const lists = [
        [kinds.managedResource, { name: MANAGED_RESOURCE, ifServed: true }],
        [kinds.secret, { labels: deliverySecretLabels }],
        [kinds.operatingSystemConfig, {}],
      ] as const;
      for (const [kind, query] of lists) {
        for (const object of (await reader.list(kind, query)).filter(isOurNodeObject)) {
          await client.mergePatch(kind, object.metadata, unmarkPatch);
        }
      }
    }
    return {};
  },
};
