import { objectUrl } from "../../../cluster/api-urls";
import { fieldManager } from "../../../cluster/field-manager";
import { kinds } from "../../../cluster/kinds";
import type { KubeClient } from "../../../cluster/kube-client";
import { type KubeObject, kubeObjectSchema } from "../../../objects/kube-object";
import type { LiveConfig } from "../../../objects/operating-system-config";
import { CONFIRMATION_ANNOTATION } from "../plan/marks";
import { parseLiveConfig } from "../read/namespace-reader";

/**
 * Writes the spec and the request to reconcile it at once, since the extension ignores a spec that changes alone. The
 * spec is replaced whole, where a merge would keep fields that we have dropped. Others' labels and finalizers stay.
 */
export async function writeConfig(
  client: KubeClient,
  wanted: KubeObject,
  live: LiveConfig | undefined,
  request: Readonly<Record<string, string | undefined>>,
): Promise<LiveConfig> {
  const { [CONFIRMATION_ANNOTATION]: _, ...foreign } = live?.metadata.annotations ?? {};
  const metadata = {
    ...live?.metadata,
    ...wanted.metadata,
    labels: { ...live?.metadata.labels, ...wanted.metadata.labels },
    annotations: { ...foreign, ...wanted.metadata.annotations, ...request },
  };
  const kind = kinds.operatingSystemConfig;
  if (!live) return parseLiveConfig(await client.create(kind, { ...wanted, metadata }));
  const answer = await client.request("PUT", `${objectUrl(kind, metadata)}?fieldManager=${fieldManager}`, {
    ...wanted,
    metadata,
  });
  return parseLiveConfig(kubeObjectSchema.parse(answer));
}

export async function getConfig(
  client: KubeClient,
  { metadata }: Pick<KubeObject, "metadata">,
): Promise<LiveConfig | undefined> {
  const live = await client.get(kinds.operatingSystemConfig, metadata);
  return live && parseLiveConfig(live);
}
