import { hasStatus } from "../../../cluster/api-error";
import type { Kind } from "../../../cluster/kinds";
import type { ListQuery, ObjectSource } from "../../../cluster/object-source";
import type { KubeObject } from "../../../objects/kube-object";

/**
 * Hands over the objects of all namespaces or, where that list is forbidden, those of `namespaces`: a project's members
 * may list in their project only. Gives the namespaces if it was limited to them.
 */
export async function listVisible(
  source: ObjectSource,
  kind: Kind,
  { namespaces, ...query }: ListQuery & { readonly namespaces: readonly string[] },
  take: (object: KubeObject) => void,
): Promise<readonly string[] | undefined> {
  try {
    for await (const object of source.list(kind, query)) take(object);
    return undefined;
  } catch (error) {
    if (!hasStatus(error, 403) || namespaces.length === 0) throw error;
  }
  for (const namespace of namespaces)
    for await (const object of source.list(kind, { ...query, namespace })) take(object);
  return namespaces;
}
