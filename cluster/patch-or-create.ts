import type { KubeObject, ObjectRef } from "../objects/kube-object";
import type { Kind } from "./kinds";
import type { KubeClient } from "./kube-client";
import { retryOnConflict } from "./retry-on-conflict";

/** Sets the given fields and leaves the others. `onCreate` holds fields that only a new object gets. */
export function patchOrCreate(
  client: KubeClient,
  kind: Kind,
  fields: { readonly metadata: ObjectRef },
  onCreate: object = {},
): Promise<KubeObject> {
  return retryOnConflict(
    async () =>
      (await client.mergePatch(kind, fields.metadata, fields)) ?? client.create(kind, { ...fields, ...onCreate }),
  );
}
