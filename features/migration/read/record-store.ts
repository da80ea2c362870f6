import { gunzipSync, gzipSync } from "node:zlib";
import { z } from "zod";
import { ClusterError } from "../../../cluster/api-error";
import { kinds } from "../../../cluster/kinds";
import type { KubeClient } from "../../../cluster/kube-client";
import type { ObjectSource } from "../../../cluster/object-source";
import { error } from "../../../findings/finding";
import { FindingsError } from "../../../findings/findings-error";
import { valueAt } from "../../../input/document";
import { jsonAs } from "../../../input/json-as";
import { secretData } from "../../../objects/secret-data";
import { gardenNamespace } from "../../garden/plan/garden-plan";
import { type MigrationRecord, migrationRecordSchema } from "../plan/migration-record";

export const recordRef = { namespace: gardenNamespace, name: "shootwright-migration" } as const;

export interface StoredRecord {
  readonly record: MigrationRecord | undefined;
  readonly resourceVersion?: string | undefined;
}

export async function readRecord(source: ObjectSource): Promise<StoredRecord> {
  const stored = await source.get(kinds.configMap, recordRef);
  if (!stored) return { record: undefined };
  const value = jsonAs(z.unknown(), String(valueAt(stored, ["data", "record"])));
  const { data: record } = migrationRecordSchema.safeParse(value);
  if (record) return { record, resourceVersion: stored.metadata.resourceVersion };
  const [message, fix] =
    Number(valueAt(value, ["version"])) > 1
      ? ["a newer release of Shootwright wrote it", "Finish the migration with that release."]
      : ["it is not a migration record", "Undo the edit. Without the record, nothing is stopped or started."];
  throw new FindingsError([error("record-unreadable", `ConfigMap garden/${recordRef.name}`, message, fix)]);
}

/** Fails with status 409 if the record is no longer the one that was read. */
export async function writeRecord(client: KubeClient, read: StoredRecord, record: MigrationRecord): Promise<void> {
  const data = { record: JSON.stringify(record, undefined, 1) };
  const { resourceVersion } = read;
  if (!resourceVersion) await client.create(kinds.configMap, { metadata: recordRef, data });
  else await client.mergePatch(kinds.configMap, recordRef, { metadata: { resourceVersion }, data });
}

/** Creates a Secret of namespace `garden`, or replaces its data. */
export async function putSecret(
  client: KubeClient,
  name: string,
  data: Readonly<Record<string, Buffer>>,
): Promise<void> {
  const metadata = { namespace: gardenNamespace, name };
  const encoded = Object.fromEntries(Object.entries(data).map(([key, bytes]) => [key, bytes.toString("base64")]));
  const old = await client.get(kinds.secret, metadata);
  const dropped = Object.fromEntries(Object.keys(secretData(old)).map((key) => [key, null]));
  if (old) await client.mergePatch(kinds.secret, metadata, { data: { ...dropped, ...encoded } });
  else await client.create(kinds.secret, { metadata, data: encoded });
}

/** What belongs to the record but is large or may hold a credential: it is kept in Secrets. */
export type Attachment = "workloads" | "token" | "inventory";

// A Secret holds one mebibyte.
const partBytes = 900_000;

/** Returns the number of parts. */
export async function writeAttachment(client: KubeClient, name: Attachment, value: unknown): Promise<number> {
  const bytes = gzipSync(JSON.stringify(value));
  const parts = Math.ceil(bytes.length / partBytes);
  for (let part = 0; part < parts; part++) {
    const data = { "json.gz": bytes.subarray(part * partBytes, (part + 1) * partBytes) };
    await putSecret(client, `${recordRef.name}-${name}-${part}`, data);
  }
  return parts;
}

export async function readAttachment<T>(
  source: ObjectSource,
  name: Attachment,
  schema: z.ZodType<T>,
  parts = 1,
): Promise<T> {
  const names = Array.from({ length: parts }, (_, part) => `${recordRef.name}-${name}-${part}`);
  const secrets = await Promise.all(names.map((each) => source.get(kinds.secret, { ...recordRef, name: each })));
  try {
    const bytes = Buffer.concat(secrets.map((secret) => secretData(secret)["json.gz"] ?? Buffer.of()));
    return schema.parse(JSON.parse(gunzipSync(bytes).toString()));
  } catch {
    throw new ClusterError(`${source.label}: the migration's Secret ${names.join(", ")} is missing or damaged`);
  }
}
