import { once } from "node:events";
import { rmSync } from "node:fs";
import { get } from "node:https";
import { createServer } from "node:net";
import { z } from "zod";
import type { ServerEncryption } from "../plan/rehearsal/census";
import { newKey, servingCertificate } from "./credentials";
import type { Scratch } from "./scratch";

/** What the operator would give the Garden's kube-apiserver. Certificates and keys are in PEM. */
export interface ServerSettings {
  readonly host: string;
  readonly authority: { readonly certificate: string; readonly key: string };
  readonly clientAuthority: string;
  readonly tokenPublicKey: string;
  readonly issuers: readonly string[];
  readonly audiences: readonly string[];
  readonly encryption: ServerEncryption;
  readonly services: readonly string[];
}

/** Starts a kube-apiserver on loopback that can reach nothing but the scratch etcd, and gives its address. */
export async function startApiServer(
  scratch: Scratch,
  program: string,
  etcdSocket: string,
  settings: ServerSettings,
): Promise<string> {
  const { host, authority } = settings;
  // It signs nothing that is used, so the imported signing key stays off the disk, as the CAs' keys do.
  const key = await newKey();
  const keyFile = scratch.write("server.key", key);
  const encryptionFile = scratch.write("encryption.json", JSON.stringify(encryptionConfiguration(settings.encryption)));
  const port = await freePort();
  const server = scratch.start(program, [
    `--etcd-servers=unix://${etcdSocket}`,
    `--secure-port=${port}`,
    `--tls-cert-file=${scratch.write("server.crt", servingCertificate(authority, key, host))}`,
    `--tls-private-key-file=${keyFile}`,
    `--client-ca-file=${scratch.write("client-ca.crt", settings.clientAuthority)}`,
    `--service-account-key-file=${scratch.write("tokens.pub", settings.tokenPublicKey)}`,
    `--service-account-signing-key-file=${keyFile}`,
    ...settings.issuers.map((issuer) => `--service-account-issuer=${issuer}`),
    `--api-audiences=${settings.audiences.join(",")}`,
    `--service-cluster-ip-range=${settings.services.join(",")}`,
    `--encryption-provider-config=${encryptionFile}`,
    `--egress-selector-config-file=${scratch.write("egress.json", JSON.stringify(noEgress(scratch.path("nowhere"))))}`,
    ...fixedFlags,
  ]);
  await server.ready(() => isReady(port));
  rmSync(encryptionFile);
  return `https://127.0.0.1:${port}`;
}

const fixedFlags = [
  "--bind-address=127.0.0.1",
  "--advertise-address=127.0.0.1",
  "--endpoint-reconciler-type=none",
  "--authorization-mode=RBAC",
  // Restored webhooks and policies would refuse the server's own first writes.
  "--disable-admission-plugins=MutatingAdmissionWebhook,ValidatingAdmissionWebhook,ValidatingAdmissionPolicy",
  // The rows are read at the restored revision while it runs.
  "--etcd-compaction-interval=0",
  "--watch-cache=false",
  "--enable-priority-and-fairness=false",
  "--profiling=false",
];

/** Restored APIServices and conversion webhooks name real hosts. Their connections go to a socket that is not there. */
function noEgress(udsName: string): object {
  const connection = { proxyProtocol: "HTTPConnect", transport: { uds: { udsName } } };
  return {
    apiVersion: "apiserver.k8s.io/v1beta1",
    kind: "EgressSelectorConfiguration",
    egressSelections: ["cluster", "controlplane"].map((name) => ({ name, connection })),
  };
}

function encryptionConfiguration({ key, resources }: ServerEncryption): object {
  const keyed = key ? [{ [key.provider]: { keys: [{ name: key.name, secret: key.secret }] } }] : [];
  return {
    apiVersion: "apiserver.config.k8s.io/v1",
    kind: "EncryptionConfiguration",
    resources: [{ resources, providers: [...keyed, { identity: {} }] }],
  };
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = z.object({ port: z.number() }).parse(server.address());
  await once(server.close(), "close");
  return port;
}

/** It sends no credential. Whether the old CA vouches for the server is for the verification to say. */
function isReady(port: number): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const options = { rejectUnauthorized: false, agent: false, signal: AbortSignal.timeout(10_000) };
    const request = get(`https://127.0.0.1:${port}/readyz`, options);
    request.on("response", (answer) => resolve(answer.resume().statusCode === 200)).on("error", reject);
  });
}
