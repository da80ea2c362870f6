import { hasStatus } from "../../../cluster/api-error";
import { kinds } from "../../../cluster/kinds";
import type { ObjectSource } from "../../../cluster/object-source";
import { hasOwnedShoots, type Seed } from "../../../config/seed";
import type { KubeObject } from "../../../objects/kube-object";
import { otherStack } from "../plan/basis";
import { ownerLabels } from "../plan/marks";
import type { SeedContents } from "../plan/sort-shoots";

/** The namespaces with configs of a stack. Who may not list configs cannot delete them either, and may still forecast. */
export async function readMarkedNamespaces(
  source: ObjectSource,
  seed: Seed,
  stack: string | undefined,
): Promise<Pick<SeedContents, "marked" | "othersOwn">> {
  const configs = new Map<string, Pick<KubeObject, "metadata">[]>();
  try {
    for await (const { metadata } of source.list(kinds.operatingSystemConfig, {
      labels: ownerLabels,
      ifServed: true,
    })) {
      const { name, namespace = "", annotations } = metadata;
      configs.set(namespace, [...(configs.get(namespace) ?? []), { metadata: { name, annotations } }]);
    }
  } catch (error) {
    if (!hasStatus(error, 403) || hasOwnedShoots(seed)) throw error;
  }
  const others = [...configs].filter(([, each]) => otherStack(each, stack)).map(([namespace]) => namespace);
  return { marked: new Set(configs.keys()), othersOwn: new Set(others) };
}
