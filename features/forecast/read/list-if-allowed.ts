import { hasStatus } from "../../../cluster/api-error";
import type { Kind } from "../../../cluster/kinds";
import type { ListQuery, ObjectSource } from "../../../cluster/object-source";
import { FindingsError } from "../../../findings/findings-error";
import type { KubeObject } from "../../../objects/kube-object";

/**
 * What `pick` finds in each object. Nothing where the list is forbidden, or where a snapshot was taken without it. Any
 * other failure throws.
 */
export async function listIfAllowed<T>(
  source: ObjectSource,
  kind: Kind,
  query: ListQuery,
  pick: (object: KubeObject) => T | undefined,
): Promise<T[]> {
  const found: T[] = [];
  try {
    for await (const object of source.list(kind, { ...query, ifServed: true })) {
      const value = pick(object);
      if (value !== undefined) found.push(value);
    }
    return found;
  } catch (error) {
    const notTaken = error instanceof FindingsError && error.findings[0]?.code === "snapshot-incomplete";
    if (notTaken || hasStatus(error, 403)) return [];
    throw error;
  }
}
