import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { deflateSync, gzipSync } from "node:zlib";

// A stand-in for the deltas of etcd-backup-restore, in the form of those that its version 0.43 writes.

/** As etcd's watch gives it in JSON: `type` is 1 for a delete, and key and value are in base64. */
export interface EtcdEvent {
  readonly type?: 1;
  readonly kv: { readonly key: string; readonly value?: string; readonly mod_revision: number };
}

const compressors = { "": (bytes: Buffer) => bytes, ".gz": gzipSync, ".zlib": deflateSync };

export function withHash(content: string): Buffer {
  return Buffer.concat([Buffer.from(content), createHash("sha256").update(content).digest()]);
}

/** Writes the events as one delta under a store's prefix, and gives its path. */
export function writeDelta(
  prefix: string,
  events: readonly EtcdEvent[],
  compression: keyof typeof compressors = ".gz",
): string {
  const time = new Date();
  const [from, to] = [events[0], events.at(-1)].map((event) => String(event?.kv.mod_revision).padStart(8, "0"));
  const file = path.join(prefix, "v2", `Incr-${from}-${to}-${Math.floor(time.getTime() / 1000)}${compression}`);
  const content = JSON.stringify(events.map((etcdEvent) => ({ etcdEvent, time })));
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, compressors[compression](withHash(content)));
  return file;
}
