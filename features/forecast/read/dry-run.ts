import { ApiError, isPassing } from "../../../cluster/api-error";
import type { ApiRequests } from "../../../cluster/api-requests";
import { objectUrl, withQuery } from "../../../cluster/api-urls";
import { fieldManager } from "../../../cluster/field-manager";
import { kinds } from "../../../cluster/kinds";
import { valueOrThrow } from "../../../findings/findings-error";
import { type KubeObject, kubeObjectSchema } from "../../../objects/kube-object";
import type { Shoot } from "../../../objects/shoot";
import { asWritten, mergedShoot } from "../plan/differs";
import type { Manifest } from "../plan/inputs";
import { type GardenShoot, gardenShootOf } from "../plan/live-garden";
import { ownershipOf } from "../plan/ownership";

export type DryRun =
  /** `applier` is the field manager of another tool, in whose name it was applied. */
  | { readonly outcome: "admitted"; readonly object: KubeObject; readonly shoot: Shoot; readonly applier?: string }
  | { readonly outcome: "refused"; readonly status: number; readonly message: string }
  /** The user may not write Shoots there. */
  | { readonly outcome: "forbidden"; readonly message: string }
  /** Nothing shows which of the fields that the manifest leaves out its apply would remove. */
  | { readonly outcome: "untold" };

export interface DryRunOptions {
  /** Applies server-side as this field manager. @default in the way and name of whoever applied last */
  readonly manager?: string | undefined;
  /** The manifest before the change. */
  readonly base?: Manifest | undefined;
}

interface Patch {
  readonly contentType: string;
  readonly query: Record<string, string>;
  readonly body: object;
}

/** Admission answers with 403 too. These are the words of every API server's authorizer. */
const UNAUTHORIZED = /cannot (patch|create) resource "shoots"/;

function forcedApply(manifest: Manifest, uid: string | undefined, manager: string): Patch {
  const { status: _, metadata, ...written } = asWritten(manifest);
  // With the uid, a Shoot that has gone since it was read is a conflict, and is not created.
  const body = { ...written, metadata: { ...metadata, uid, resourceVersion: undefined, managedFields: undefined } };
  return { contentType: "application/apply-patch+yaml", query: { fieldManager: manager, force: "true" }, body };
}

/** kubectl without `--server-side` and Helm work out the result themselves, and send that. */
function mergedByClient({ metadata: { labels = {}, annotations = {} }, spec }: Shoot): Patch {
  const parts = { "/metadata/labels": labels, "/metadata/annotations": annotations, "/spec": spec };
  const body = Object.entries(parts).map(([path, value]) => ({ op: "add", path, value }));
  return { contentType: "application/json-patch+json", query: { fieldManager, fieldValidation: "Strict" }, body };
}

function patchOf(
  manifest: Manifest,
  stored: GardenShoot | undefined,
  { manager, base }: DryRunOptions,
): Patch | undefined {
  if (manager || !stored?.object) return forcedApply(manifest, stored?.object?.metadata.uid, manager ?? fieldManager);
  const { shoot, object } = stored;
  const ownership = ownershipOf(shoot, manifest.shoot, base?.shoot);
  if (ownership?.serverSide) return forcedApply(manifest, object.metadata.uid, ownership.applier ?? fieldManager);
  const merged = mergedShoot(object, manifest, base);
  return merged && mergedByClient(merged);
}

/** What the garden would store for the manifest. It stores nothing. A failure that is no answer to the manifest throws. */
export async function dryRunShoot(
  client: ApiRequests,
  manifest: Manifest,
  stored: GardenShoot | undefined,
  options: DryRunOptions = {},
): Promise<DryRun> {
  const patch = patchOf(manifest, stored, options);
  if (!patch) return { outcome: "untold" };
  const url = withQuery(objectUrl(kinds.shoot, manifest.shoot.metadata), patch.query);
  const send = (repeatable: boolean): Promise<unknown> =>
    client.request("PATCH", url, patch.body, { dryRun: true, contentType: patch.contentType, repeatable });
  try {
    const answer = await send(false).catch((error) => {
      if (isRefusal(error) || !isPassing(error)) throw error;
      return send(true);
    });
    const object = kubeObjectSchema.parse(answer);
    const applier = patch.query.fieldManager;
    const imitated = applier && applier !== (options.manager ?? fieldManager) && { applier };
    return { outcome: "admitted", object, shoot: valueOrThrow(gardenShootOf(object)).shoot, ...imitated };
  } catch (error) {
    if (!isRefusal(error)) throw error;
    const { status, serverMessage: message = "" } = error;
    return status === 403 && UNAUTHORIZED.test(message)
      ? { outcome: "forbidden", message }
      : { outcome: "refused", status, message };
  }
}

/** Gardener refuses an unknown field, a wrong type and a missing CloudProfile with 500. */
function isRefusal(error: unknown): error is ApiError {
  return error instanceof ApiError && !!error.serverMessage && [400, 403, 404, 409, 422, 500].includes(error.status);
}
