import { dirname, resolve } from "node:path";
import { z } from "zod";
import { pathText } from "../../findings/field-path";
import { parseTopLevel } from "../../input/parse-documents";
import { quotable } from "../../input/pasted-text";
import { readBytes } from "../../input/read-documents";
import { optional } from "../../objects/fields";
import { ClusterError } from "../api-error";

/** A kubeconfig, as a file or as text. There is no way to ask for the ambient one. */
export type KubeconfigSource = ({ readonly path: string } | { readonly text: string }) & {
  /** @default the kubeconfig's current context */
  readonly context?: string | undefined;
};
export type KubeconfigFile = Extract<KubeconfigSource, { path: string }>;

/** The kubeconfig or its credentials are at fault, so a retry would not help. */
export class AccessError extends ClusterError {
  override readonly name = "AccessError";
}

const text = optional(z.string());
const name = z.coerce.string();

const clusterSchema = z.looseObject({
  server: text,
  "certificate-authority": text,
  "certificate-authority-data": text,
  "proxy-url": text,
  "tls-server-name": text,
  extensions: optional(z.array(z.object({ name, extension: z.unknown() }))),
});

const execSchema = z.object({
  apiVersion: text,
  command: z.string().min(1),
  args: optional(z.array(z.string())),
  env: optional(z.array(z.object({ name: z.string(), value: z.string() }))),
  installHint: text,
  interactiveMode: text,
  provideClusterInfo: optional(z.boolean()),
});

const userSchema = z.looseObject({
  "client-certificate": text,
  "client-certificate-data": text,
  "client-key": text,
  "client-key-data": text,
  username: optional(name),
  password: optional(name),
  token: text,
  tokenFile: text,
  exec: optional(execSchema),
  as: optional(name),
  "as-uid": optional(name),
  "as-groups": optional(z.array(z.string())),
  "as-user-extra": optional(z.record(z.string(), z.array(z.string()))),
});

const kubeconfigSchema = z.object({
  kind: optional(z.literal("Config")),
  "current-context": optional(name),
  contexts: optional(
    z.array(z.object({ name, context: z.object({ cluster: name, user: optional(name), namespace: optional(name) }) })),
  ),
  clusters: optional(z.array(z.object({ name, cluster: optional(clusterSchema) }))),
  users: optional(z.array(z.object({ name, user: optional(userSchema) }))),
});

export type ExecPlugin = z.infer<typeof execSchema>;

/** One context of a kubeconfig, in the kubeconfig's own words. */
export interface Context {
  readonly cluster: z.infer<typeof clusterSchema> & { readonly server: string };
  readonly user: z.infer<typeof userSchema>;
  readonly namespace?: string | undefined;
  /** What its paths are relative to. */
  readonly folder: string;
}

export function readContext(label: string, source: KubeconfigSource): Context {
  const { contexts = [], clusters = [], users = [], "current-context": current } = readKubeconfig(label, source);
  const wanted = source.context ?? current ?? "";
  const context = contexts.find((each) => each.name === wanted)?.context;
  const refuse = (problem: string): AccessError => new AccessError(`${label}: the kubeconfig ${problem}.`);
  if (contexts.length === 0) throw refuse("has no contexts. Check that it is the right file");
  if (!context) {
    const names = contexts.map((each) => each.name).join(", ");
    throw refuse(
      `has no ${wanted ? `context "${quotable(wanted)}"` : "current context"}. Name one of its contexts: ${names}`,
    );
  }
  const cluster = clusters.find((each) => each.name === context.cluster)?.cluster;
  if (!cluster?.server) throw refuse(`has no server for cluster "${context.cluster}" of context "${wanted}"`);
  const user = users.find((each) => each.name === context.user);
  if (context.user && !user) throw refuse(`has no user "${context.user}", which context "${wanted}" names`);
  const server = (cluster.server.includes("://") ? cluster.server : `https://${cluster.server}`).replace(/\/+$/, "");
  if (!/^https?:/.test(server) || !URL.canParse(server)) throw refuse(`has no URL as server of "${context.cluster}"`);
  // Messages name the server, so it must hold no secret.
  if (/[@?#]/.test(server)) {
    throw refuse(`has a password or a query in the server URL of "${context.cluster}". Put credentials under users`);
  }
  // Like kubectl, this sends no credential without TLS.
  return {
    cluster: { ...cluster, server },
    user: (server.startsWith("https:") && user?.user) || {},
    namespace: context.namespace,
    folder: resolve("path" in source ? dirname(source.path) : "."),
  };
}

function readKubeconfig(label: string, source: KubeconfigSource): z.infer<typeof kubeconfigSchema> {
  const origin = "path" in source ? source.path : "the secret value";
  const { value: documents, findings } = parseTopLevel(
    "text" in source ? source.text : readAccessFile(label, "the kubeconfig", source.path),
    origin,
  );
  const { data, error } = kubeconfigSchema.safeParse(documents?.[0]?.value);
  if (data) return data;
  // The parsers' own messages quote the text at fault, which may be a key.
  const line = findings[0]?.location?.line;
  const place = line ? `line ${line}` : pathText(error.issues[0]?.path ?? []);
  throw new AccessError(
    `${label}: ${origin} is not a kubeconfig${place && ` (see ${place})`}. Check it with "kubectl config view".`,
  );
}

export function readAccessFile(label: string, what: string, path: string): Buffer {
  const { value, findings } = readBytes(path);
  if (value) return Buffer.from(value);
  throw new AccessError(`${label}: cannot read ${what} ${quotable(path)}: ${findings[0]?.message}.`);
}
