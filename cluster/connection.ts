import { addAbortListener } from "node:events";
import http from "node:http";
import https from "node:https";
import { resolve } from "node:path";
import { Credentials } from "./access/credentials";
import type { ExecCredential } from "./access/exec-plugin";
import { AccessError, type Context, type KubeconfigSource, readAccessFile, readContext } from "./access/kubeconfig";
import { proxyFromEnvironment } from "./access/proxy";
import { type Identity, Transport } from "./access/transport";
import { type UserHeaders, userHeaders } from "./access/user-headers";
import { Cancelled, cancelSignal } from "./cancellation";

export type { KubeconfigSource };

export interface HttpRequest {
  readonly method: string;
  /** With its query. */
  readonly path: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: string | undefined;
  /** The longest silence of the server that is borne. */
  readonly idleTimeoutMs: number;
  /** The longest wait for a connection and its TLS handshake. @default only `idleTimeoutMs` applies */
  readonly connectTimeoutMs?: number | undefined;
  readonly signal?: AbortSignal | undefined;
}

/** Authenticated HTTP to one API server. The client library is not used for requests, since its models lose fields. */
export class Connection {
  readonly server: string;
  /** The host and port of the proxy in between, without its password. */
  readonly proxy: string | undefined;
  private readonly transport: Transport;
  /** The kubeconfig's own client certificate. */
  private readonly identity: Identity;

  private constructor(
    { cluster, user }: Context,
    private readonly userHeaders: UserHeaders,
    private readonly credentials: Credentials,
  ) {
    const { server, "proxy-url": proxy } = cluster;
    const pem = (data?: string): string | undefined => (data ? Buffer.from(data, "base64").toString() : undefined);
    this.server = server;
    this.proxy = proxy && new URL(proxy).host;
    this.transport = new Transport(cluster);
    this.identity = { cert: pem(user["client-certificate-data"]), key: pem(user["client-key-data"]) };
  }

  static async open(label: string, source: KubeconfigSource): Promise<Connection> {
    const context = withProxy(label, withFilesRead(label, readContext(label, source)));
    return new Connection(context, await userHeaders(context), new Credentials(label, context));
  }

  /** Resolves once the headers of the answer are in. A request that gets 401 is sent again if there is a new credential. */
  async send(request: HttpRequest): Promise<http.IncomingMessage> {
    const credential = await this.credentials.current();
    const response = await this.sendAs(credential, request);
    if (response.statusCode !== 401) return response;
    const renewed = await this.credentials.current(credential).catch((error) => {
      response.destroy();
      throw error;
    });
    if (JSON.stringify(renewed) === JSON.stringify(credential)) return response;
    response.destroy();
    return this.sendAs(renewed, request);
  }

  close(): void {
    this.transport.close();
  }

  private async sendAs(credential: ExecCredential, request: HttpRequest): Promise<http.IncomingMessage> {
    const { method, path, body, idleTimeoutMs, connectTimeoutMs, signal } = request;
    const { token, clientCertificateData: cert, clientKeyData: key } = credential;
    const headers = {
      ...request.headers,
      ...(await this.userHeaders()),
      ...(token && { authorization: `Bearer ${token}` }),
    };
    const agent = this.transport.agentFor(cert && !this.identity.cert ? { cert, key } : this.identity);
    const options = { agent, method, headers, signal, timeout: idleTimeoutMs };
    const secure = this.server.startsWith("https:");
    const cancel = method === "GET" ? undefined : cancelSignal();
    if (cancel?.aborted) throw cancelled(request);
    return new Promise((answered, reject) => {
      const sent = (secure ? https : http).request(this.server + path, options);
      let answer: http.IncomingMessage | undefined;
      // The agent would pass a proxy's refusal off as the server's answer, and a 403 as a missing right.
      sent.on("proxyConnect", ({ statusCode }) => {
        if (statusCode !== 200) reject(new Error(`the proxy answered ${statusCode}`));
      });
      sent.on("response", (response) => {
        answer = response;
        answered(response);
      });
      sent.on("timeout", () => (answer ?? sent).destroy(new Error(`no answer for ${idleTimeoutMs / 1000} s`)));
      sent.on("error", reject);
      const withdraw = (error: Error): void => {
        // Without a socket, a destroyed request reports nothing.
        reject(error);
        sent.destroy(error);
      };
      if (cancel) {
        const listener = addAbortListener(cancel, () => withdraw(cancelled(request)));
        onceLeft(sent, () => listener[Symbol.dispose]());
      }
      // The wait for a free socket does not count. A proxy's agent has no such queue, and connects before it hands one over.
      if (this.proxy) limitConnecting(sent, connectTimeoutMs ?? idleTimeoutMs, withdraw);
      else if (connectTimeoutMs) sent.once("socket", () => limitConnecting(sent, connectTimeoutMs, withdraw));
      sent.end(body);
    });
  }
}

function cancelled({ method, path }: HttpRequest): Cancelled {
  return new Cancelled(`cancelled before ${method} ${path.split("?")[0]}`);
}

/** A request is finished when it has left, which it cannot before the handshake. */
function onceLeft(sent: http.ClientRequest, then: () => void): void {
  for (const event of ["finish", "response", "error", "close"]) sent.once(event, then);
}

function limitConnecting(sent: http.ClientRequest, timeoutMs: number, withdraw: (error: Error) => void): void {
  if (timeoutMs === 0) return;
  const timer = setTimeout(() => withdraw(new Error(`no connection after ${timeoutMs / 1000} s`)), timeoutMs);
  onceLeft(sent, () => clearTimeout(timer));
}

/** Reads the certificates and the key now, so that a missing one is named before any request. */
function withFilesRead(label: string, context: Context): Context {
  const inline = <T extends Record<string, unknown>>(entry: T, ...fields: string[]): T => {
    const replaced = fields.flatMap((field) => {
      const [file, data] = [entry[field], entry[`${field}-data`]];
      const read = (): Buffer => readAccessFile(label, `the ${field}`, resolve(context.folder, String(file)));
      return [
        [field, undefined],
        [`${field}-data`, data || (file ? read().toString("base64") : undefined)],
      ];
    });
    return { ...entry, ...Object.fromEntries(replaced) };
  };
  const cluster = inline(context.cluster, "certificate-authority");
  return { ...context, cluster, user: inline(context.user, "client-certificate", "client-key") };
}

function withProxy(label: string, context: Context): Context {
  const { cluster } = context;
  const proxy = cluster["proxy-url"] || proxyFromEnvironment(cluster.server, process.env);
  if (proxy && !(/^(https?|socks5h?):\/\//.test(proxy) && URL.canParse(proxy))) {
    const origin = cluster["proxy-url"] ? "the kubeconfig's proxy-url" : "the proxy in the environment";
    throw new AccessError(`${label}: ${origin} is not a URL that starts with http://, https:// or socks5://.`);
  }
  return { ...context, cluster: { ...cluster, "proxy-url": proxy } };
}
