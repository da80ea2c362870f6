import { z } from "zod";
import { applyObject } from "../../../cluster/field-ownership";
import { kubeObjectSchema, objectLabel } from "../../../objects/kube-object";
import type { Step } from "../../shared/write/step";
import { describeDrift, withDigest } from "../plan/drift";
import { extensionKind } from "../read/kinds";
import { writeWhenAdmitted } from "./write-when-admitted";

const inputs = z.object({ cluster: z.string(), manifest: kubeObjectSchema, timeoutSeconds: z.number() });

export type ExtensionInputs = z.infer<typeof inputs>;

/**
 * One Extension. Pulumi's Kubernetes provider would try a field of the next release against today's CRD and fail the
 * preview. Nothing waits for its installation, which needs the resource manager that only the Garden brings.
 */
export const extensionStep: Step<ExtensionInputs> = {
  type: "shootwright:garden:Extension",
  inputs,
  ignoredInDiff: ["timeoutSeconds"],

  async pendingWork({ cluster, manifest }, { listOnce }) {
    const extensions = await listOnce(cluster, extensionKind, { ifServed: true });
    const live = extensions.find(({ metadata }) => metadata.name === manifest.metadata.name);
    const drift = describeDrift(manifest, live);
    return drift && `${objectLabel(manifest)}: ${drift}`;
  },

  async apply({ cluster, manifest, timeoutSeconds }, { clusters, progress }) {
    const client = await clusters.client(cluster);
    const options = { subject: objectLabel(manifest), timeoutSeconds, progress };
    await writeWhenAdmitted(options, async () => {
      const wanted = withDigest(manifest);
      // So that a request that lands late does not undo a later run's.
      const resourceVersion = (await client.get(extensionKind, manifest.metadata))?.metadata.resourceVersion;
      await applyObject(client, extensionKind, { ...wanted, metadata: { ...wanted.metadata, resourceVersion } });
    });
    return {};
  },
};
