import { gzipSync } from "node:zlib";
import { kinds } from "../../../cluster/kinds";
import type { KubeClient } from "../../../cluster/kube-client";
import { secretData } from "../../../objects/secret-data";
import { gardenNamespace } from "../../garden/plan/garden-plan";
import type { MigrationRecord } from "../plan/migration-record";
import { type Attachment, attachmentRef, recordRef, type StoredRecord } from "../read/record-store";

/** Fails with status 409 if the record is no longer the one that was read. */
export async function writeRecord(
  client: KubeClient,
  read: StoredRecord,
  record: MigrationRecord,
): Promise<StoredRecord> {
  const data = { record: JSON.stringify(record, undefined, 1) };
  const { resourceVersion } = read;
  const written = resourceVersion
    ? await client.mergePatch(kinds.configMap, recordRef, { metadata: { resourceVersion }, data })
    : await client.create(kinds.configMap, { metadata: recordRef, data });
  return { record, resourceVersion: written?.metadata.resourceVersion };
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
  // With the precondition, a write that arrives late does not replace a newer one.
  const patch = { metadata: { resourceVersion: old?.metadata.resourceVersion }, data: { ...dropped, ...encoded } };
  if (old) await client.mergePatch(kinds.secret, metadata, patch);
  else await client.create(kinds.secret, { metadata, data: encoded });
}

// A Secret holds one mebibyte.
const partBytes = 900_000;

/** Returns the number of parts. */
export async function writeAttachment(client: KubeClient, name: Attachment, value: unknown): Promise<number> {
  const bytes = gzipSync(JSON.stringify(value));
  const parts = Math.ceil(bytes.length / partBytes);
  for (let part = 0; part < parts; part++) {
    const data = { "json.gz": bytes.subarray(part * partBytes, (part + 1) * partBytes) };
    await putSecret(client, attachmentRef(name, part).name, data);
  }
  return parts;
}
