import type { KubeObject, ObjectRef } from "../objects/kube-object";
import type { Kind } from "./kinds";
import type { KubeClient } from "./kube-client";

/**
 * Sets the given fields of the object that was read as `live`, or creates it if there was none. If someone else has
 * written in between, it fails with status 409.
 */
export async function writeOver(
  client: KubeClient,
  kind: Kind,
  live: KubeObject | undefined,
  fields: { readonly metadata: ObjectRef },
): Promise<KubeObject> {
  const metadata = { ...fields.metadata, resourceVersion: live?.metadata.resourceVersion };
  return (live && (await client.mergePatch(kind, metadata, { ...fields, metadata }))) ?? client.create(kind, fields);
}
