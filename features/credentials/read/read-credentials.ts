import { z } from "zod";
import { kinds } from "../../../cluster/kinds";
import type { ObjectSource } from "../../../cluster/object-source";
import { SnapshotSource } from "../../../cluster/snapshot-source";
import { USER_DATA_KEY } from "../../../config/credentials";
import { error, type Finding } from "../../../findings/finding";
import { valuesByKey } from "../../../gardener/key-order";
import { documentOf, parseDocument } from "../../../input/document";
import { optional, text, textMap } from "../../../objects/fields";
import { type KubeObject, type ObjectRef, objectLabel, objectPath } from "../../../objects/kube-object";
import type { ClassSecret, SecretData, ShootCredentials, SourceSecret } from "../plan/live-credentials";

/** The metal extension still writes only the second, and one selector cannot ask for either of two labels. */
const purposeLabels = ["gardener.cloud/purpose", "garden.sapcloud.io/purpose"];
const workloadIdentityLabel = "workloadidentity.security.gardener.cloud/provider";
const usualSourceName = "cloudprovider";

const referenceSchema = optional(z.object({ name: optional(text), namespace: optional(text) }));
const secretSchema = z.object({ immutable: optional(z.boolean()), data: optional(textMap) });
const classSchema = z.object({
  provider: optional(text),
  secretRef: referenceSchema,
  credentialsSecretRef: referenceSchema,
});
const workerSchema = z.object({ spec: optional(z.object({ type: optional(text), secretRef: referenceSchema })) });
const clusterSchema = z.object({
  spec: optional(
    z.object({
      shoot: optional(
        z.object({ spec: optional(z.object({ provider: optional(z.object({ type: optional(text) })) })) }),
      ),
    }),
  ),
});

/** What has been read of one namespace so far. */
interface Draft {
  readonly namespace: string;
  readonly secrets: Map<string, ClassSecret & { readonly classes: { hasCredentialsRef: boolean }[] }>;
  readonly faults: Finding[];
  provider?: string | undefined;
  classProvider?: string | undefined;
  sourceRef?: ObjectRef;
  source?: SourceSecret | undefined;
}

type Drafts = ReadonlyMap<string, Draft>;

/**
 * Every machine class secret of a seed, with what decides about it. Nothing is left out for being deleted: a
 * terminating secret is the one that a stuck machine needs. A failed read throws.
 */
export async function readCredentials(seed: ObjectSource): Promise<ShootCredentials[]> {
  // Sources come last, so that a class secret is never compared with credentials older than its own.
  const drafts = await readClassSecrets(seed);
  if (drafts.size === 0) return [];
  await Promise.all([readClasses(seed, drafts), readWorkers(seed, drafts).then(() => readClusters(seed, drafts))]);
  await readSources(seed, drafts);
  return valuesByKey(drafts).map((draft) => ({
    namespace: draft.namespace,
    provider: draft.provider ?? draft.classProvider,
    sourcePath: objectPath(sourceRefOf(draft)),
    source: draft.source,
    secrets: valuesByKey(draft.secrets),
    faults: draft.faults,
  }));
}

async function readClassSecrets(seed: ObjectSource): Promise<Drafts> {
  const drafts = new Map<string, Draft>();
  for (const label of purposeLabels) {
    for await (const object of seed.list(kinds.secret, { labels: { [label]: "machineclass" } })) {
      const { namespace = "", name, resourceVersion } = object.metadata;
      const draft: Draft = drafts.get(namespace) ?? { namespace, secrets: new Map(), faults: [] };
      drafts.set(namespace, draft);
      if (draft.secrets.has(name)) continue;
      const secret = parse(seed, object, secretSchema, draft);
      const immutable = secret?.immutable ?? false;
      draft.secrets.set(name, { namespace, name, resourceVersion, immutable, data: dataOf(secret), classes: [] });
    }
  }
  return drafts;
}

async function readClasses(seed: ObjectSource, drafts: Drafts): Promise<void> {
  for await (const object of seed.list(kinds.machineClass, { ifServed: true })) {
    const { namespace = "" } = object.metadata;
    const { provider, secretRef, credentialsSecretRef } = parse(seed, object, classSchema, drafts.get(namespace)) ?? {};
    const draft = drafts.get(secretRef?.namespace || namespace);
    const secret = draft?.secrets.get(secretRef?.name ?? "");
    if (!draft || !secret) continue;
    secret.classes.push({ hasCredentialsRef: Boolean(credentialsSecretRef?.name) });
    // Classes spell the type as `AWS` or `OpenStack`.
    draft.classProvider ||= provider?.toLowerCase() || undefined;
  }
}

async function readWorkers(seed: ObjectSource, drafts: Drafts): Promise<void> {
  for await (const object of seed.list(kinds.worker, { ifServed: true })) {
    const draft = drafts.get(object.metadata.namespace ?? "");
    const spec = draft && parse(seed, object, workerSchema, draft)?.spec;
    if (!draft || !spec) continue;
    const provider = spec.type || undefined;
    const name = spec.secretRef?.name || usualSourceName;
    const sourceRef = { name, namespace: spec.secretRef?.namespace || draft.namespace };
    if (draft.sourceRef && (draft.provider !== provider || objectPath(draft.sourceRef) !== objectPath(sourceRef))) {
      draft.faults.push(workersDisagree(draft.namespace));
    }
    draft.provider = provider;
    draft.sourceRef = sourceRef;
  }
}

/** Clusters are large, so they are listed only if some namespace has no Worker to tell its provider. */
async function readClusters(seed: ObjectSource, drafts: Drafts): Promise<void> {
  if ([...drafts.values()].every(({ provider }) => provider)) return;
  for await (const object of seed.list(kinds.cluster, { ifServed: true })) {
    const draft = drafts.get(object.metadata.name);
    if (!draft || draft.provider) continue;
    draft.provider = parse(seed, object, clusterSchema, draft)?.spec?.shoot?.spec?.provider?.type || undefined;
  }
}

async function readSources(seed: ObjectSource, drafts: Drafts): Promise<void> {
  const usual = new Map<string, KubeObject>();
  for await (const object of seed.list(kinds.secret, { name: usualSourceName })) {
    usual.set(objectPath(object.metadata), object);
  }
  for (const draft of drafts.values()) {
    const ref = sourceRefOf(draft);
    // gardenlet gives a Worker no other name, so this single read is the exception.
    const object = ref.name === usualSourceName ? usual.get(objectPath(ref)) : await seed.get(kinds.secret, ref);
    draft.source = object && {
      workloadIdentity: object.metadata.labels?.[workloadIdentityLabel] !== undefined,
      data: dataOf(parse(seed, object, secretSchema, draft)),
    };
  }
}

function sourceRefOf({ sourceRef, namespace }: Draft): ObjectRef {
  return sourceRef ?? { namespace, name: usualSourceName };
}

/** A malformed object is a fault of its own shoot alone. */
function parse<T>(
  seed: ObjectSource,
  object: KubeObject,
  schema: z.ZodType<T>,
  draft: Draft | undefined,
): T | undefined {
  const document = (seed instanceof SnapshotSource && seed.documentOf(object)) || documentOf(seed.label, object);
  const { value, findings } = parseDocument(document, schema, objectLabel(object));
  draft?.faults.push(...findings);
  return value;
}

/** The API server ignores line breaks in base64, and a file may have them. */
function dataOf(secret: z.infer<typeof secretSchema> | undefined): SecretData {
  const entries = Object.entries(secret?.data ?? {}).filter(([key]) => key !== USER_DATA_KEY);
  return new Map(entries.map(([key, value]) => [key, value.replace(/[\r\n]/g, "")]));
}

function workersDisagree(namespace: string): Finding {
  const message = "its Workers differ in spec.type or spec.secretRef, so none of its machine class secrets is written";
  return error("credentials-source-ambiguous", namespace, message, "A shoot has one Worker: remove the other.");
}
