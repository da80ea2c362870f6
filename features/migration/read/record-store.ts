import { gunzipSync } from "node:zlib";
import { z } from "zod";
import { ClusterError } from "../../../cluster/api-error";
import { kinds } from "../../../cluster/kinds";
import type { ObjectSource } from "../../../cluster/object-source";
import { error } from "../../../findings/finding";
import { FindingsError } from "../../../findings/findings-error";
import { valueAt } from "../../../input/document";
import { jsonAs } from "../../../input/json-as";
import type { ObjectRef } from "../../../objects/kube-object";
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

/** What belongs to the record but is large or may hold a credential: it is kept in Secrets. */
export type Attachment = "workloads" | "token" | "inventory";

export function attachmentRef(name: Attachment, part: number): Required<ObjectRef> {
  return { ...recordRef, name: `${recordRef.name}-${name}-${part}` };
}

export async function readAttachment<T>(
  source: ObjectSource,
  name: Attachment,
  schema: z.ZodType<T>,
  parts = 1,
): Promise<T> {
  const names = Array.from({ length: parts }, (_, part) => attachmentRef(name, part).name);
  const secrets = await Promise.all(names.map((each) => source.get(kinds.secret, { ...recordRef, name: each })));
  try {
    const bytes = Buffer.concat(secrets.map((secret) => secretData(secret)["json.gz"] ?? Buffer.of()));
    return schema.parse(JSON.parse(gunzipSync(bytes).toString()));
  } catch {
    throw new ClusterError(`${source.label}: the migration's Secret ${names.join(", ")} is missing or damaged`);
  }
}
