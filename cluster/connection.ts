import { addAbortListener } from "node:events";
import http from "node:http";
import https from "node:https";
import { resolve } from "node:path";
import { createSecureContext, type SecureContext } from "node:tls";
import { Credentials } from "./access/credentials";
import type { ExecCredential } from "./access/exec-plugin";
import { AccessError, type Context, type KubeconfigSource, readAccessFile, readContext } from "./access/kubeconfig";
import { proxyFromEnvironment } from "./access/proxy";
import { type ApplyContext, contextApplier } from "./access/request-options";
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
  private readonly keptAlive = new https.Agent({ keepAlive: true, maxSockets: 32 });
  private tls: { readonly identity: string; readonly secureContext: SecureContext } | undefined;

  private constructor(
    private readonly applyContext: ApplyContext,
    private readonly context: Context,
    private readonly credentials: Credentials,
  ) {
    const { server, "proxy-url": proxy } = context.cluster;
    this.server = server;
    this.proxy = proxy && new URL(proxy).host;
  }

  static async open(label: string, source: KubeconfigSource): Promise<Connection> {
    const context = withProxy(label, withFilesRead(label, readContext(label, source)));
    return new Connection(await contextApplier(context), context, new Credentials(label, context));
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
    this.keptAlive.destroy();
  }

  private async sendAs(credential: ExecCredential, request: HttpRequest): Promise<http.IncomingMessage> {
    const { method, path, body, idleTimeoutMs, connectTimeoutMs, signal } = request;
    const { token, clientCertificateData: cert, clientKeyData: key } = credential;
    const groups = this.context.user["as-groups"];
    const headers = {
      ...request.headers,
      ...(token && { authorization: `Bearer ${token}` }),
      ...(groups?.length && { "impersonate-group": groups }),
    };
    const options: https.RequestOptions = {
      method,
      headers,
      signal,
      timeout: idleTimeoutMs,
      ...(cert && { cert, key }),
    };
    await this.applyContext(options);
    const secure = this.server.startsWith("https:");
    if (secure && !this.proxy)
      Object.assign(options, { agent: this.keptAlive, secureContext: this.secureContext(options) });
    const cancel = method === "GET" ? undefined : cancelSignal();
    if (cancel?.aborted) throw cancelled(request);
    return new Promise((answered, reject) => {
      const sent = (secure ? https : http).request(this.server + path, options);
      let answer: http.IncomingMessage | undefined;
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
      if (connectTimeoutMs) {
        const limit = (): void => limitConnecting(sent, connectTimeoutMs, withdraw);
        // The wait for a free socket does not count. A proxy's agent has no such queue, and connects before it hands one over.
        if (this.proxy) limit();
        else sent.once("socket", limit);
      }
      sent.end(body);
    });
  }

  /** Left to Node, every socket would parse the certificates and the key again, which takes longer than a request. */
  private secureContext({ ca, cert, key }: https.RequestOptions): SecureContext {
    const identity = `${cert}${key}`;
    if (this.tls?.identity !== identity) this.tls = { identity, secureContext: createSecureContext({ ca, cert, key }) };
    return this.tls.secureContext;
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
  // Go leaves it to a SOCKS proxy to look the name up, which the library does only for socks5h.
  return { ...context, cluster: { ...cluster, "proxy-url": proxy?.replace(/^socks5:/, "socks5h:") } };
}
