import { type ClientHttp2Session, connect, constants } from "node:http2";
import { createConnection, type NetConnectOpts } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import protobuf from "protobufjs";
import { z } from "zod";
import type { Row } from "../plan/rehearsal/stored-row";
import type { Change } from "./backup-files";
import { scratchFailure } from "./scratch";

// The fields of etcd's API that are used. A listed lease has the bytes of the request that renews it.
const { root } = protobuf.parse(`syntax = "proto3";
  message Header { int64 revision = 3; }
  message Answer { Header header = 1; }
  message Outcome { Header header = 1; bool succeeded = 2; }
  message Comparison { int32 target = 2; bytes key = 3; int64 revision = 6; }
  message Range { bytes key = 1; bytes rangeEnd = 2; int64 limit = 3; int64 revision = 4; }
  message Row { bytes key = 1; bytes value = 5; }
  message Page { repeated Row rows = 2; bool more = 3; }
  message Change { bytes key = 1; bytes value = 2; }
  message Operation { Change put = 2; Change remove = 3; }
  message Transaction { repeated Comparison compare = 1; repeated Operation success = 2; }
  message Leases { repeated bytes leases = 2; }`);

const encode = (type: string, value: object): Uint8Array => root.lookupType(type).encode(value).finish();
const decode = (type: string, bytes: Uint8Array): unknown => root.lookupType(type).decode(bytes);

const bytesSchema = z.instanceof(Buffer).catch(Buffer.alloc(0));
const answerSchema = z.object({ header: z.object({ revision: z.coerce.number() }) });
const outcomeSchema = answerSchema.extend({ succeeded: z.boolean() });
const pageSchema = z.object({ rows: z.array(z.object({ key: bytesSchema, value: bytesSchema })), more: z.boolean() });
type Page = z.infer<typeof pageSchema>;
const leasesSchema = z.object({ leases: z.array(bytesSchema) });

const zero = Buffer.from([0]);
const byModRevision = 2;
const prefixBytes = 5;
const windowBytes = 1 << 24;
/** Rows range from a hundred bytes to megabytes, so the length of a page follows its size. */
const page = { aimBytes: 8 << 20, maxBytes: 48 << 20, maxRows: 2000 };

function framed(message: Uint8Array): Uint8Array[] {
  const prefix = Buffer.alloc(prefixBytes);
  prefix.writeUInt32BE(message.length, 1);
  return [prefix, message];
}

/** Four calls of etcd's gRPC API, without TLS. Its JSON gateway would carry the whole database in base64. */
export class EtcdClient {
  private readonly session: ClientHttp2Session;

  constructor(address: NetConnectOpts) {
    this.session = connect("http://localhost", {
      createConnection: () => createConnection(address),
      settings: { initialWindowSize: windowBytes },
      maxSessionMemory: 256,
    });
    // The calls under way get the error too.
    this.session.on("error", () => {}).on("connect", () => this.session.setLocalWindowSize(windowBytes));
  }

  async revision(): Promise<number> {
    const answer = await this.call("KV/Range", [encode("Range", { key: zero })]);
    return answerSchema.parse(decode("Answer", answer)).header.revision;
  }

  /** One transaction, without leases. Gives the revision after it, or nothing if `after` was not that key's last write. */
  async apply(changes: readonly Change[], after?: { key: string; revision: number }): Promise<number | undefined> {
    const success = changes.map((change) => (change.value === undefined ? { remove: change } : { put: change }));
    const compare = after ? [{ target: byModRevision, ...after }] : [];
    const answer = await this.call("KV/Txn", [encode("Transaction", { compare, success })]);
    const { header, succeeded } = outcomeSchema.parse(decode("Outcome", answer));
    return succeeded ? header.revision : undefined;
  }

  async renewLeases(): Promise<void> {
    const { leases } = leasesSchema.parse(decode("Leases", await this.call("Lease/LeaseLeases", [new Uint8Array()])));
    if (leases.length > 0) await this.call("Lease/LeaseKeepAlive", leases);
  }

  /** Every row at a revision, in pages of bounded size. etcd works on the next page while the caller has this one. */
  async *rows(revision: number): AsyncGenerator<Row[]> {
    for (let next = this.page(revision, zero, 32); ; ) {
      const { rows, more, limit } = await next;
      const last = rows.at(-1);
      if (!more || !last) return yield rows;
      next = this.page(revision, Buffer.concat([last.key, zero]), limit);
      next.catch(() => {});
      // The request leaves only when the event loop turns.
      await sleep(1);
      yield rows;
    }
  }

  close(): void {
    this.session.destroy();
  }

  /** The rows from `key` on, with the limit that suits the next page. */
  private async page(revision: number, key: Buffer, limit: number): Promise<Page & { limit: number }> {
    const request = encode("Range", { key, rangeEnd: zero, limit, revision });
    const answer = await this.call("KV/Range", [request], limit > 1 ? page.maxBytes : Infinity);
    if (answer.length === 0) return this.page(revision, key, Math.ceil(limit / 8));
    const next = Math.min(Math.ceil((limit * page.aimBytes) / answer.length), limit * 4, page.maxRows);
    return { ...pageSchema.parse(decode("Page", answer)), limit: next };
  }

  /** The answer's bytes, or none if there would be more than `maxBytes`. */
  private call(method: string, messages: readonly Uint8Array[], maxBytes = Infinity): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      const fail = (why: unknown): void => reject(scratchFailure("etcd", `${method} failed: ${why}`));
      if (this.session.destroyed || this.session.closed) return fail("the connection is closed");
      const headers = { ":method": "POST", ":path": `/etcdserverpb.${method}`, "content-type": "application/grpc" };
      const stream = this.session.request({ ...headers, te: "trailers" });
      const chunks: Buffer[] = [];
      let outcome: Record<string, unknown> = {};
      const note = (fields: Record<string, unknown>): void => {
        outcome = fields;
      };
      stream.on("response", note).on("trailers", note);
      stream.on("data", (chunk: Buffer) => {
        if (chunks.push(chunk) > 1 || chunk.length < prefixBytes || chunk.readUInt32BE(1) <= maxBytes) return;
        resolve(Buffer.alloc(0));
        stream.close(constants.NGHTTP2_CANCEL);
      });
      stream.on("error", ({ message }) => fail(message));
      stream.on("close", () => {
        if (outcome["grpc-status"] === "0") resolve(Buffer.concat(chunks).subarray(prefixBytes));
        else fail(outcome["grpc-message"] ?? "the connection is closed");
      });
      stream.end(Buffer.concat(messages.flatMap(framed)));
    });
  }
}
