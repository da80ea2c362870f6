import { applyObject } from "../../../cluster/field-ownership";
import { type Kind, kinds } from "../../../cluster/kinds";
import type { KubeClient } from "../../../cluster/kube-client";
import { retryOnConflict } from "../../../cluster/retry-on-conflict";
import type { KubeObject, ObjectRef } from "../../../objects/kube-object";
import { withoutSharers, withoutUs } from "../plan/field-owners";
import { isGitOps } from "../plan/gitops";
import { MANIFEST, markOf, type RolloutMark, rolloutPatch, STACK } from "../plan/marks";

/** In the order of applying. */
export const fleetKinds: readonly Kind[] = [kinds.cloudProfile, kinds.namespacedCloudProfile, kinds.shoot];

export interface ObjectAddress {
  readonly kind: Kind;
  readonly ref: ObjectRef;
}

/** The reverse of `objectLabel`. */
export function objectNamed(label: string): ObjectAddress {
  const [kindName, path = ""] = label.split(" ");
  const kind = fleetKinds.find((each) => each.kind === kindName);
  if (!kind) throw new Error(`a fleet holds no ${label}`);
  const [name = "", namespace] = path.split("/").reverse();
  return { kind, ref: { name, namespace } };
}

/** Changes metadata, and fails with status 409 if the object is no longer as it was read. */
export function patchMetadata(
  client: KubeClient,
  kind: Kind,
  { metadata }: KubeObject,
  patch: object,
): Promise<KubeObject | undefined> {
  return client.mergePatch(kind, metadata, { metadata: { resourceVersion: metadata.resourceVersion, ...patch } });
}

export function setRolloutMark(client: KubeClient, shoot: KubeObject, mark: RolloutMark): Promise<unknown> {
  return patchMetadata(client, kinds.shoot, shoot, rolloutPatch(mark));
}

/** The server takes an empty list for "leave them", and this for "none". */
const asList = (managers: readonly object[]): readonly object[] => (managers.length > 0 ? managers : [{}]);

/**
 * Applies `body` if the object is still `stored`, or still absent; else fails with status 409. `tried` is the dry run's
 * result, which tells the fields that the stack is to own alone.
 */
export async function applyOver(
  client: KubeClient,
  kind: Kind,
  body: KubeObject,
  { stored, tried }: { readonly stored: KubeObject | undefined; readonly tried: KubeObject },
): Promise<KubeObject> {
  const managers = stored && withoutSharers(stored, tried, isGitOps);
  const owned = stored && managers && (await patchMetadata(client, kind, stored, { managedFields: asList(managers) }));
  // An apply creates an absent object whatever the version, and no object that exists has this one.
  const { uid, resourceVersion = "1" } = (owned ?? stored)?.metadata ?? {};
  return applyObject(client, kind, { ...body, metadata: { ...body.metadata, uid, resourceVersion } });
}

/** Takes the stack's marks off an object that has them, and changes nothing else. What was sent stays on record. */
export async function release(client: KubeClient, { kind, ref }: ObjectAddress, stack: string): Promise<void> {
  await retryOnConflict(async () => {
    const stored = await client.get(kind, ref);
    if (!stored || markOf(stored, STACK) !== stack) return;
    const { labels, annotations } = rolloutPatch({});
    await patchMetadata(client, kind, stored, {
      labels,
      annotations: { ...annotations, [STACK]: null, [MANIFEST]: null },
      managedFields: asList(withoutUs(stored)),
    });
  });
}

/** Eight at a time. After a failure no more are begun, and those under way end before it is thrown. */
export async function eachOf<T>(items: Iterable<T>, work: (item: T) => Promise<unknown>): Promise<void> {
  const queue = [...items];
  const errors: unknown[] = [];
  const worker = async (): Promise<void> => {
    for (let item = queue.shift(); item !== undefined && errors.length === 0; item = queue.shift()) {
      await work(item).catch((error) => errors.push(error));
    }
  };
  await Promise.all(Array.from({ length: 8 }, worker));
  if (errors.length > 0) throw errors[0];
}
