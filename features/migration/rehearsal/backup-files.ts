import { createHash } from "node:crypto";
import { createReadStream, readdirSync, statSync } from "node:fs";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { createGunzip, createInflate } from "node:zlib";
import { z } from "zod";
import { type Checked, error } from "../../../findings/finding";
import { FindingsError } from "../../../findings/findings-error";
import { jsonAs } from "../../../input/json-as";
import { type BackupFile, type BackupSet, chooseBackupSet, downloadAgain } from "../plan/rehearsal/backup-set";

const hashBytes = 32;
const chunkSize = 1 << 20;

export function findBackupSet(folder: string): Checked<BackupSet> {
  try {
    const paths = readdirSync(folder, { recursive: true, encoding: "utf8" })
      .map((name) => [folder.replace(/\/+$/, ""), ...name.split(path.sep)].join("/"))
      .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile());
    return chooseBackupSet(folder, paths);
  } catch (cause) {
    if (!(cause instanceof Error && "syscall" in cause)) throw cause;
    const message = `it cannot be read as a folder: ${cause.message}`;
    return { value: undefined, findings: [error("file-unreadable", folder, message, "Give --backup a folder.")] };
  }
}

export function damaged({ path }: BackupFile, message: string): FindingsError {
  return new FindingsError([error("backup-damaged", path, message, downloadAgain)]);
}

/** Hands over the file's decompressed bytes, and checks the SHA-256 that ends them. Gives their number. */
export async function readChecked(file: BackupFile, take: (chunk: Buffer) => unknown = () => {}): Promise<number> {
  const hash = createHash("sha256");
  let [tail, size]: [Buffer, number] = [Buffer.alloc(0), 0];
  const consume = async (chunks: AsyncIterable<Buffer>): Promise<void> => {
    for await (const chunk of chunks) {
      const isLong = chunk.length >= hashBytes;
      if (isLong) hash.update(tail);
      const rest = isLong ? chunk : Buffer.concat([tail, chunk]);
      hash.update(rest.subarray(0, -hashBytes));
      tail = rest.subarray(-hashBytes);
      size += chunk.length;
      await take(chunk);
    }
  };
  const source = createReadStream(file.path, { highWaterMark: file.isFull ? chunkSize : undefined });
  const inflate = { ".gz": createGunzip, ".zlib": createInflate }[file.compression];
  try {
    await (inflate ? pipeline(source, inflate(file.isFull ? { chunkSize } : {}), consume) : pipeline(source, consume));
  } catch (cause) {
    if (!(cause instanceof Error && "code" in cause && String(cause.code).startsWith("Z_"))) throw cause;
    throw damaged(file, `it cannot be decompressed: ${cause.message}`);
  }
  if (hash.digest().equals(tail)) return size;
  const message = "the SHA-256 hash at its end is not that of its content";
  throw new FindingsError([error("backup-hash", file.path, message, downloadAgain)]);
}

const deltaSchema = z.array(
  z.object({
    etcdEvent: z.object({
      type: z.literal([0, 1]).default(0),
      kv: z.object({ key: z.string(), value: z.string().default(""), mod_revision: z.int() }),
    }),
  }),
);

/** A put, or without a value a delete. Both are in base64. */
export interface Change {
  readonly key: string;
  readonly value: string | undefined;
}

/** A delta's changes by their revision, in order. */
export async function readDelta(file: BackupFile): Promise<Map<number, Change[]>> {
  const chunks: Buffer[] = [];
  await readChecked(file, (chunk) => chunks.push(chunk));
  const events = jsonAs(deltaSchema, Buffer.concat(chunks).subarray(0, -hashBytes).toString());
  if (!events) throw damaged(file, "it is not a list of etcd's events");
  const revisions = new Map<number, Change[]>();
  for (const { etcdEvent } of events) {
    const { key, value, mod_revision: revision } = etcdEvent.kv;
    const changes = revisions.get(revision) ?? [];
    changes.push({ key, value: etcdEvent.type === 1 ? undefined : value });
    revisions.set(revision, changes);
  }
  return revisions;
}
