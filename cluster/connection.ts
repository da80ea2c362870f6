import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { dirname } from "node:path";
import type { KubeConfig } from "@kubernetes/client-node";
import { ClusterError } from "./api-error";

/** A kubeconfig, as a file or as text. There is no way to ask for the ambient one. */
export type KubeconfigSource = ({ readonly path: string } | { readonly text: string }) & {
  /** @default the kubeconfig's current context */
  readonly context?: string | undefined;
};

export interface HttpRequest {
  readonly method: string;
  /** With its query. */
  readonly path: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: string | undefined;
  /** The longest silence of the server that is borne. */
  readonly idleTimeoutMs: number;
  readonly signal?: AbortSignal | undefined;
}

/** Authenticated HTTP to one API server. The client library is used for the kubeconfig alone: its models lose fields. */
export class Connection {
  private readonly keptAlive = new https.Agent({ keepAlive: true, maxSockets: 32 });

  private constructor(
    private readonly config: KubeConfig,
    readonly server: string,
  ) {}

  static async open(label: string, source: KubeconfigSource): Promise<Connection> {
    const config = await loadKubeconfig(label, source);
    const server = config.getCurrentCluster()?.server;
    if (!server) {
      const names = config.getContexts().map((context) => context.name);
      throw new ClusterError(
        `${label}: the kubeconfig has no usable context "${config.getCurrentContext() ?? ""}". ` +
          `Name one of its contexts: ${names.join(", ") || "it has none"}.`,
      );
    }
    return new Connection(config, server.replace(/\/+$/, ""));
  }

  /** Resolves once the headers of the answer are in. */
  async send({ method, path, headers, body, idleTimeoutMs, signal }: HttpRequest): Promise<http.IncomingMessage> {
    const options: https.RequestOptions = { method, headers: { ...headers }, signal };
    // On every request, since exec plugins and token files renew their credentials.
    await this.config.applyToHTTPSOptions(options);
    const secure = this.server.startsWith("https:");
    if (secure && !this.config.getCurrentCluster()?.proxyUrl) options.agent = this.keptAlive;
    return new Promise((resolve, reject) => {
      const request = (secure ? https : http).request(this.server + path, { ...options, timeout: idleTimeoutMs });
      let answer: http.IncomingMessage | undefined;
      request.on("response", (response) => {
        answer = response;
        resolve(response);
      });
      request.on("timeout", () => (answer ?? request).destroy(new Error(`no answer for ${idleTimeoutMs / 1000} s`)));
      request.on("error", reject);
      request.end(body);
    });
  }

  close(): void {
    this.keptAlive.destroy();
  }
}

async function loadKubeconfig(label: string, source: KubeconfigSource): Promise<KubeConfig> {
  const { KubeConfig } = await import("@kubernetes/client-node");
  const config = new KubeConfig();
  const text = "text" in source ? source.text : readKubeconfig(label, source.path);
  try {
    config.loadFromString(text);
  } catch {
    // The parser's own message quotes the lines around the fault, which may hold a key.
    const origin = "path" in source ? source.path : "the secret value";
    throw new ClusterError(`${label}: ${origin} is not a kubeconfig. Check it with "kubectl config view".`);
  }
  if ("path" in source) config.makePathsAbsolute(dirname(source.path));
  if (source.context) config.setCurrentContext(source.context);
  return config;
}

function readKubeconfig(label: string, path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    throw new ClusterError(`${label}: cannot read the kubeconfig: ${error instanceof Error ? error.message : error}`);
  }
}
