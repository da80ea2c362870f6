import { isUtf8 } from "node:buffer";
import { createDecipheriv } from "node:crypto";
import { xsalsa20poly1305 } from "@noble/ciphers/salsa";
import protobuf from "protobufjs";
import { z } from "zod";
import type { ApiServerName } from "../../../../config/migration";
import { jsonAs } from "../../../../input/json-as";

/** A key of ETCD with its value. */
export interface Row {
  readonly key: Buffer;
  readonly value: Buffer;
}

export interface RowKey {
  readonly provider: string;
  readonly name: string;
  /** In base64. */
  readonly secret: string;
}

export interface RowPlace {
  readonly server: ApiServerName;
  /** Such as `shoots.core.gardener.cloud`. The key of a built-in kind does not tell its group. */
  readonly resource: string;
  /** `NAMESPACE/NAME`, or the name alone. */
  readonly path: string;
}

const olderNames = new Map([
  ["services/specs", "services"],
  ["services/endpoints", "endpoints"],
  ["minions", "nodes"],
  ["controllers", "replicationcontrollers"],
  ["ingress", "ingresses"],
]);

/** Undefined for a key where the operator's API servers do not look. */
export function placeOf(key: string): RowPlace | undefined {
  const [, root, group, stored = "", path = ""] =
    /^\/(registry|registry-gardener)\/(?:([^/]+\.[^/]+)\/)?(services\/\w+|[^/]+)\/(.+)$/s.exec(key) ?? [];
  if (!root) return undefined;
  const server = root === "registry" ? "kube-apiserver" : "gardener-apiserver";
  if (!group) return { server, resource: olderNames.get(stored) ?? stored, path };
  const [plural, ...rest] = `${stored}/${path}`.split("/");
  return { server, resource: `${plural}.${group}`, path: rest.join("/") };
}

/** The key that a value names, and its ciphertext. Undefined for plain text. */
export function envelopeOf(value: Buffer): { provider: string; name: string; body: Buffer } | undefined {
  const [prefix, provider = "", name = ""] =
    /^k8s:enc:(\w+):v\d+:([^:]*):/.exec(value.toString("latin1", 0, 300)) ?? [];
  if (!prefix) return undefined;
  return { provider, name: Buffer.from(name, "latin1").toString(), body: value.subarray(prefix.length) };
}

type Open = (secret: Buffer, body: Buffer, rowKey: Buffer) => Buffer;

/** Each body starts with its nonce. Only `aesgcm` binds a value to its row. */
const providers: Readonly<Record<string, Open>> = {
  aescbc(secret, body) {
    const cipher = createDecipheriv(`aes-${secret.length * 8}-cbc`, secret, body.subarray(0, 16));
    return Buffer.concat([cipher.update(body.subarray(16)), cipher.final()]);
  },
  aesgcm(secret, body, rowKey) {
    const algorithm = secret.length === 16 ? "aes-128-gcm" : secret.length === 24 ? "aes-192-gcm" : "aes-256-gcm";
    const cipher = createDecipheriv(algorithm, secret, body.subarray(0, 12), { authTagLength: 16 });
    cipher.setAAD(rowKey).setAuthTag(body.subarray(-16));
    return Buffer.concat([cipher.update(body.subarray(12, -16)), cipher.final()]);
  },
  secretbox: (secret, body) => Buffer.from(xsalsa20poly1305(secret, body.subarray(0, 24)).decrypt(body.subarray(24))),
};

/** Undefined if the key does not fit. A wrong `aescbc` key gives noise once in 256 times, which `objectOf` refuses. */
export function decrypt({ provider, secret }: RowKey, body: Buffer, rowKey: Buffer): Buffer | undefined {
  try {
    return providers[provider]?.(Buffer.from(secret, "base64"), body, rowKey);
  } catch {
    return undefined;
  }
}

// The few fields of Kubernetes' storage format that are read. Secrets and ConfigMaps have their data in field 2.
const { root } = protobuf.parse(`syntax = "proto3";
  message Envelope { TypeMeta type = 1; bytes raw = 2; }
  message TypeMeta { string apiVersion = 1; }
  message AnyObject { Metadata metadata = 1; }
  message Metadata { string uid = 5; Time deletionTimestamp = 9; }
  message Time {}
  message WithData { repeated Entry data = 2; }
  message Entry { string key = 1; bytes value = 2; }`);

const decode = (type: string, bytes: Uint8Array): unknown => root.lookupType(type).decode(bytes);
const bytesSchema = z.instanceof(Uint8Array).catch(new Uint8Array());
const envelopeSchema = z.object({ type: z.object({ apiVersion: z.string().min(1) }), raw: bytesSchema });
const metadataSchema = z.object({ uid: z.string().default(""), deletionTimestamp: z.unknown().optional() });
const anyObjectSchema = z.object({ metadata: metadataSchema.nullish() });
const entriesSchema = z.object({ data: z.array(z.object({ key: z.string(), value: bytesSchema })) });
const jsonSchema = z.looseObject({ apiVersion: z.string(), metadata: metadataSchema.loose().nullish() });

export interface StoredObject {
  readonly apiVersion: string;
  readonly uid: string;
  readonly isDeleted: boolean;
  /** The whole object, if it is stored as JSON, as Gardener's kinds and custom resources are. */
  readonly json: unknown;
  /** Of a Secret, as the API gives it. */
  secretData(): unknown;
}

const protobufMark = "k8s\0";

/** Undefined if the bytes are not an object of the Kubernetes API. */
export function objectOf(plain: Buffer): StoredObject | undefined {
  if (plain.toString("latin1", 0, 4) !== protobufMark) {
    const json = jsonAs(jsonSchema, plain.toString());
    return json && { ...factsOf(json.apiVersion, json.metadata), json, secretData: () => json.data ?? {} };
  }
  try {
    const { type, raw } = envelopeSchema.parse(decode("Envelope", plain.subarray(4)));
    const secretData = (): unknown => {
      const { data } = entriesSchema.parse(decode("WithData", raw));
      return Object.fromEntries(data.map(({ key, value }) => [key, Buffer.from(value).toString("base64")]));
    };
    const { metadata } = anyObjectSchema.parse(decode("AnyObject", raw));
    return { ...factsOf(type.apiVersion, metadata), json: undefined, secretData };
  } catch {
    return undefined;
  }
}

/** These hold most of a garden's bytes. Only of kube-apiserver's rows is anything needed: the inventory has their UIDs. */
const bulky = ["shoots.core.gardener.cloud", "shootstates.core.gardener.cloud"];
const unopened: StoredObject = { ...factsOf("", undefined), json: undefined, secretData: () => ({}) };

/** As `objectOf`, but bulky JSON is known by its ends and its encoding: what a wrong key gives is no UTF-8. */
export function objectIn({ server, resource }: RowPlace, plain: Buffer): StoredObject | undefined {
  if (server !== "gardener-apiserver" || !bulky.includes(resource)) return objectOf(plain);
  const ends = `${plain.toString("latin1", 0, 2)}${plain.subarray(-2).toString("latin1")}`;
  return /^\{"(\}\n|.\})$/.test(ends) && isUtf8(plain) ? unopened : objectOf(plain);
}

function factsOf(
  apiVersion: string,
  metadata: z.infer<typeof anyObjectSchema>["metadata"],
): Omit<StoredObject, "json" | "secretData"> {
  return { apiVersion, uid: metadata?.uid ?? "", isDeleted: Boolean(metadata?.deletionTimestamp) };
}
