import { writeFileSync } from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";
import { dump } from "js-yaml";
import { Connection } from "../../cluster/connection";
import { KubeClient } from "../../cluster/kube-client";
import { singleKubeconfig } from "../../objects/single-kubeconfig";
import { temporaryFolder } from "../folders";
import { startProcess } from "../processes";
import { findTool } from "../tools/find-tool";
import { createAuthority, createKey, issueCertificate, type KeyPair } from "./certificates";
import { awaitServer, freePort, retryIfPortTaken } from "./server";

/** The users of a sandbox cluster, all in `system:masters`. They differ so that an audit log tells them apart. */
export const users = { kubeconfig: "admin", client: "sandbox", controllers: "sandbox-controllers" } as const;

export interface ApiServerOptions {
  readonly etcdUrl: string;
  /** Signs the serving certificate. @default a new one */
  readonly authority?: KeyPair;
  /** Signs the client certificates that are accepted. @default `authority` */
  readonly clientAuthority?: KeyPair;
  /** Signs service account tokens; PEM. @default a new one */
  readonly serviceAccountKey?: string;
  /** Further names in the serving certificate. */
  readonly hosts?: readonly string[];
  /** @default a free one */
  readonly port?: number;
  /** What must answer before the start counts. With a wrong encryption key only `/livez` does. @default "/readyz" */
  readonly readyPath?: string;
  /** As `--name=value`. Each replaces the sandbox's own flag of that name. */
  readonly flags?: readonly string[];
}

export interface ApiServer {
  readonly url: string;
  readonly port: number;
  readonly pid: number;
  readonly authority: KeyPair;
  readonly clientAuthority: KeyPair;
  readonly serviceAccountKeyFile: string;
  /** The path of an administrator's kubeconfig, for the product and for kubectl. */
  readonly kubeconfig: string;
  /** An administrator too, for tests and stand-ins. */
  readonly client: KubeClient;
  /** Writes a kubeconfig for another user, and returns its path. */
  kubeconfigFor(user: string, groups?: readonly string[]): string;
  /** What the server has printed. */
  log(): string;
  stop(): Promise<void>;
}

/** A real kube-apiserver with RBAC, on an etcd that already runs. */
export async function startApiServer(options: ApiServerOptions): Promise<ApiServer> {
  const executable = await findTool("kube-apiserver");
  const folder = temporaryFolder("apiserver");
  const authority = options.authority ?? createAuthority({ commonName: "sandbox" });
  const clientAuthority = options.clientAuthority ?? authority;
  const serviceAccountKeyFile = write(folder, "service-account.key", options.serviceAccountKey ?? createKey());
  const hosts = ["127.0.0.1", "localhost", ...(options.hosts ?? [])];
  const serving = issueCertificate(authority, { commonName: "kube-apiserver", hosts });
  const keyFlags = [
    `--tls-cert-file=${write(folder, "serving.crt", serving.certificate)}`,
    `--tls-private-key-file=${write(folder, "serving.key", serving.key)}`,
    `--client-ca-file=${write(folder, "client-ca.crt", clientAuthority.certificate)}`,
    `--service-account-key-file=${serviceAccountKeyFile}`,
    `--service-account-signing-key-file=${serviceAccountKeyFile}`,
  ];
  return retryIfPortTaken(async () => {
    const port = options.port ?? (await freePort());
    const url = `https://127.0.0.1:${port}`;
    const ownFlags = [...fixedFlags, ...keyFlags, `--etcd-servers=${options.etcdUrl}`, `--secure-port=${port}`];
    const server = startProcess(executable, overrideFlags(ownFlags, options.flags ?? []));
    const kubeconfigFor = (user: string, organizations: readonly string[] = []): string => {
      const identity = issueCertificate(clientAuthority, { commonName: user, organizations });
      const name = `${encodeURIComponent([user, ...organizations].join("+"))}.kubeconfig`;
      return write(folder, name, kubeconfigText(url, authority.certificate, identity));
    };
    const kubeconfig = kubeconfigFor(users.kubeconfig, ["system:masters"]);
    const clientKubeconfig = kubeconfigFor(users.client, ["system:masters"]);
    const client = await KubeClient.open(url, { path: clientKubeconfig });
    await awaitServer("kube-apiserver", server, () => isReady(clientKubeconfig, options.readyPath ?? "/readyz"));
    const stop = async (): Promise<void> => {
      client.close();
      await server.kill();
    };
    const keys = { authority, clientAuthority, serviceAccountKeyFile };
    return { url, port, pid: server.pid, ...keys, kubeconfig, client, kubeconfigFor, log: server.output, stop };
  });
}

const fixedFlags = [
  "--bind-address=127.0.0.1",
  "--advertise-address=127.0.0.1",
  // Endpoints may not name a loopback address.
  "--endpoint-reconciler-type=none",
  "--authorization-mode=RBAC",
  "--service-account-issuer=https://kubernetes.default.svc.cluster.local",
  "--service-cluster-ip-range=10.96.0.0/16",
  // No kubelet runs the pods, so they need no token, and no controller has to make service accounts for them.
  "--disable-admission-plugins=ServiceAccount",
  "--allow-privileged=true",
  "--enable-priority-and-fairness=false",
  "--profiling=false",
];

function overrideFlags(own: readonly string[], others: readonly string[]): string[] {
  const nameOf = (flag: string): string | undefined => flag.split("=")[0];
  const replaced = new Set(others.map(nameOf));
  return [...own.filter((flag) => !replaced.has(nameOf(flag))), ...others];
}

async function isReady(kubeconfig: string, readyPath: string): Promise<boolean> {
  const connection = await Connection.open("sandbox", { path: kubeconfig });
  try {
    const answer = await connection.send({ method: "GET", path: readyPath, headers: {}, idleTimeoutMs: 5000 });
    await text(answer);
    return answer.statusCode === 200;
  } finally {
    connection.close();
  }
}

function kubeconfigText(server: string, authority: string, identity: KeyPair): string {
  const user = { "client-certificate-data": btoa(identity.certificate), "client-key-data": btoa(identity.key) };
  const config = singleKubeconfig("sandbox", { server, "certificate-authority-data": btoa(authority) }, user);
  return dump(config, { lineWidth: -1 });
}

function write(folder: string, name: string, content: string): string {
  const file = path.join(folder, name);
  writeFileSync(file, content, { mode: 0o600 });
  return file;
}
