import { z } from "zod";
import { isMapping } from "../input/document";
import { type KubeObject, kubeObjectSchema } from "../objects/kube-object";
import type { WriteOptions } from "./api-requests";
import { objectUrl } from "./api-urls";
import { servedResources } from "./discovery";
import { fieldManager } from "./field-manager";
import type { Kind } from "./kinds";
import type { KubeClient } from "./kube-client";
import { retryOnConflict } from "./retry-on-conflict";

const entrySchema = z.looseObject({
  manager: z.string().default(""),
  operation: z.string(),
  subresource: z.string().optional(),
  fieldsV1: z.unknown(),
});
type Entry = z.infer<typeof entrySchema>;

const installers = /^(helm|helm-controller|kustomize-controller|argocd.*|kubectl|kubectl-(client-side-apply|create))$/;

/** Server-side apply, which creates the object or sets our fields and drops those that we no longer name. */
export async function applyObject(
  client: KubeClient,
  kind: Kind,
  object: KubeObject,
  options?: WriteOptions,
): Promise<KubeObject> {
  const query = new URLSearchParams({ fieldManager, force: "true", fieldValidation: "Strict" });
  const url = `${objectUrl(kind, object.metadata)}?${query}`;
  return kubeObjectSchema.parse(
    await client.request("PATCH", url, object, { ...options, contentType: "application/apply-patch+yaml" }),
  );
}

function entriesOf(object: KubeObject): Entry[] {
  return z.array(entrySchema).safeParse(object.metadata.managedFields).data ?? [];
}

const isInstaller = ({ manager, subresource }: Entry): boolean => installers.test(manager) && !subresource;
const isOurApply = ({ manager, operation }: Entry): boolean => manager === fieldManager && operation === "Apply";

/** An installer owns fields of it, and the stack has never applied it. */
export function awaitsTakeover(object: KubeObject): boolean {
  return entriesOf(object).some(isInstaller) && !entriesOf(object).some(isOurApply);
}

function union(left: unknown, right: unknown): unknown {
  if (!isMapping(left) || !isMapping(right)) return left ?? right;
  const keys = Object.keys({ ...left, ...right });
  return Object.fromEntries(keys.map((key) => [key, union(left[key], right[key])]));
}

/**
 * Makes ours the fields that an installer owns, and changes no value. Shared with an installer that has left, a field
 * could never be removed again: an `env` entry would outlive the value that made it.
 */
export async function takeOverFields(
  client: KubeClient,
  { apiVersion, kind, metadata }: Pick<KubeObject, "apiVersion" | "kind" | "metadata">,
): Promise<void> {
  const resources = await servedResources(client, apiVersion);
  const found = resources.find((each) => each.kind === kind && !each.name.includes("/"));
  if (!found) return;
  const served = { apiVersion, kind, plural: found.name };
  const ref = { name: metadata.name, namespace: found.namespaced ? metadata.namespace : undefined };
  await retryOnConflict(async () => {
    const live = await client.get(served, ref);
    const entries = live ? entriesOf(live) : [];
    if (!live || !entries.some(isInstaller)) return;
    const taken = entries.filter((entry) => isInstaller(entry) || isOurApply(entry));
    const fieldsV1 = taken.map((entry) => entry.fieldsV1).reduce(union);
    const ours = { ...taken[0], manager: fieldManager, operation: "Apply", fieldsV1 };
    const managedFields = [...entries.filter((entry) => !taken.includes(entry)), ours];
    await client.mergePatch(served, ref, {
      metadata: { resourceVersion: live.metadata.resourceVersion, managedFields },
    });
  });
}
