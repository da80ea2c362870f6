import { createInterface } from "node:readline";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { gunzipSync } from "node:zlib";
import { z } from "zod";
import {
  type KubeObject,
  kubeObjectSchema,
  type ObjectRef,
  objectMetaSchema,
  objectPath,
} from "../objects/kube-object";
import { AccessError } from "./access/kubeconfig";
import { ApiError, ClusterError } from "./api-error";
import { collectionUrl, objectUrl } from "./api-urls";
import { Connection, type KubeconfigSource } from "./connection";
import { fieldManager } from "./field-manager";
import type { Kind } from "./kinds";
import type { ListQuery, ObjectSource } from "./object-source";
import { defaultRetries, mayRestartList, type Outcome, retry, retryAfterMsOf } from "./retry";

export interface ClientOptions {
  /** @default 5 */
  readonly attempts?: number;
  /** The pause before the first retry; each later one doubles it. @default 200 */
  readonly retryDelayMs?: number;
  /** @default 60000 */
  readonly idleTimeoutMs?: number;
  /** @default 250 */
  readonly pageSize?: number;
}

export interface WatchEvent {
  readonly type: "ADDED" | "MODIFIED" | "DELETED";
  readonly object: KubeObject;
}

type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

// Items of built-in kinds come without `apiVersion` and `kind`.
export const pageSchema = z.object({
  metadata: z.object({ continue: z.string().optional() }),
  items: z.array(z.looseObject({ metadata: objectMetaSchema })).nullable(),
});
type Page = z.infer<typeof pageSchema>;
const watchEventSchema = z.object({ type: z.enum(["ADDED", "MODIFIED", "DELETED"]), object: kubeObjectSchema });
const wrongServer = "Check that the kubeconfig names an API server.";

/** Raw JSON against one API server, with retries for what is safe to repeat. */
export class KubeClient implements ObjectSource {
  private answeredAt: Date | undefined;

  private constructor(
    readonly label: string,
    private readonly connection: Connection,
    private readonly options: Required<ClientOptions>,
  ) {}

  /** Makes no request yet. `label` names the cluster in messages. */
  static async open(label: string, kubeconfig: KubeconfigSource, options: ClientOptions = {}): Promise<KubeClient> {
    const defaults = { ...defaultRetries, idleTimeoutMs: 60_000, pageSize: 250 };
    return new KubeClient(label, await Connection.open(label, kubeconfig), { ...defaults, ...options });
  }

  /** The cluster's clock at its latest answer, to the second. Undefined before the first. */
  get serverTime(): Date | undefined {
    return this.answeredAt;
  }

  async *list(kind: Kind, query: ListQuery = {}): AsyncGenerator<KubeObject> {
    const seen = new Set<string>();
    let restarts = 0;
    let token: string | undefined;
    let next = this.page(kind, query, token);
    for (;;) {
      let page: Page;
      try {
        page = await next;
      } catch (error) {
        if (error instanceof ApiError && (error.status === 403 || error.kindAbsent)) {
          // Callers do without a kind that is forbidden or not served, and must not take half a list for that.
          if (seen.size > 0 || token) throw new ClusterError(error.message);
          if (query.ifServed && error.kindAbsent) return;
        }
        // The continue token has expired: start again, and skip what was already handed out.
        if (!mayRestartList(error, restarts++)) throw error;
        token = undefined;
        next = this.page(kind, query, token);
        continue;
      }
      token = page.metadata.continue;
      if (token) {
        // The server works on the next page while the caller works on this one, once the request has left.
        next = this.page(kind, query, token);
        next.catch(() => undefined);
        await sleep(1);
      }
      for (const item of page.items ?? []) {
        const path = objectPath(item.metadata);
        if (seen.has(path)) continue;
        seen.add(path);
        yield { ...item, apiVersion: kind.apiVersion, kind: kind.kind };
      }
      if (!token) return;
    }
  }

  async get(kind: Kind, ref: ObjectRef, options: Pick<ListQuery, "ifServed"> = {}): Promise<KubeObject | undefined> {
    const url = objectUrl(kind, ref);
    try {
      const object = kubeObjectSchema.safeParse(await this.request("GET", url)).data;
      if (!object) throw new ClusterError(`${this.describe("GET", url)} gave no object. ${wrongServer}`);
      return object;
    } catch (error) {
      if (error instanceof ApiError && (error.objectAbsent || (options.ifServed && error.kindAbsent))) return undefined;
      throw error;
    }
  }

  async kubernetesVersion(): Promise<string> {
    const version = z.object({ gitVersion: z.string() }).safeParse(await this.request("GET", "/version")).data;
    if (!version) throw new ClusterError(`${this.describe("GET", "/version")} gave no version. ${wrongServer}`);
    return version.gitVersion;
  }

  async create(kind: Kind, object: { readonly metadata: ObjectRef } & Record<string, unknown>): Promise<KubeObject> {
    const url = collectionUrl(kind, { namespace: object.metadata.namespace }, { fieldManager });
    const body = { apiVersion: kind.apiVersion, kind: kind.kind, ...object };
    return kubeObjectSchema.parse(await this.request("POST", url, body));
  }

  /**
   * A JSON merge patch: unlisted fields stay, `null` removes one, and a vanished object gives `undefined` instead of
   * coming back. A `metadata.resourceVersion` in the patch is a precondition, which fails with status 409.
   */
  async mergePatch(kind: Kind, ref: ObjectRef, patch: object, subresource?: string): Promise<KubeObject | undefined> {
    const url = `${objectUrl(kind, ref)}${subresource ? `/${subresource}` : ""}?fieldManager=${fieldManager}`;
    try {
      return kubeObjectSchema.parse(await this.request("PATCH", url, patch));
    } catch (error) {
      if (error instanceof ApiError && error.objectAbsent) return undefined;
      throw error;
    }
  }

  /** Starts the deletion and does not wait for it. An absent object is no error. */
  async delete(kind: Kind, ref: ObjectRef, preconditions?: { uid?: string; resourceVersion?: string }): Promise<void> {
    try {
      await this.request("DELETE", objectUrl(kind, ref), { propagationPolicy: "Background", preconditions });
    } catch (error) {
      if (!(error instanceof ApiError && error.objectAbsent)) throw error;
    }
  }

  /** Every existing object as `ADDED`, then each change, until the signal fires or the server ends the stream. */
  async *watch(kind: Kind, query: ListQuery, signal: AbortSignal): AsyncGenerator<WatchEvent> {
    // Without a version the server waits for its cache to be current, which an old etcd never confirms.
    const path = collectionUrl(kind, query, { watch: "true", resourceVersion: "0" });
    try {
      const response = await this.connection.send({ method: "GET", path, headers: {}, idleTimeoutMs: 0, signal });
      if (response.statusCode !== 200) {
        throw new ApiError(this.describe("GET", path), response.statusCode ?? 0, String(await buffer(response)));
      }
      for await (const line of createInterface({ input: response, signal })) {
        const event = watchEventSchema.safeParse(JSON.parse(line));
        if (event.success) yield event.data;
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  /** Any request, answered as parsed JSON. A write is repeated only after 429, when the server has not acted on it. */
  async request(method: Method, path: string, body?: object, contentType = defaultType(method)): Promise<unknown> {
    return retry({ ...this.options, repeatable: method === "GET" }, () =>
      this.attempt(method, path, body, contentType),
    );
  }

  close(): void {
    this.connection.close();
  }

  private async page(kind: Kind, query: ListQuery, token: string | undefined): Promise<Page> {
    const url = collectionUrl(kind, query, { limit: String(this.options.pageSize), ...(token && { continue: token }) });
    const page = pageSchema.safeParse(await this.request("GET", url)).data;
    if (page) return page;
    throw new ClusterError(`${this.describe("GET", url)} gave no list. ${wrongServer}`);
  }

  private async attempt(method: Method, path: string, body: object | undefined, contentType: string): Promise<Outcome> {
    const text = body && JSON.stringify(body);
    const headers = {
      accept: "application/json",
      "accept-encoding": "gzip",
      "user-agent": fieldManager,
      ...(text && { "content-type": contentType, "content-length": String(Buffer.byteLength(text)) }),
    };
    try {
      const { idleTimeoutMs } = this.options;
      const response = await this.connection.send({ method, path, headers, body: text, idleTimeoutMs });
      const date = Date.parse(response.headers.date ?? "");
      if (!Number.isNaN(date)) this.answeredAt = new Date(date);
      const bytes = Buffer.concat(await response.toArray());
      const answer = String(response.headers["content-encoding"] === "gzip" ? gunzipSync(bytes) : bytes);
      const status = response.statusCode ?? 0;
      if (status >= 200 && status < 300) return { value: JSON.parse(answer) };
      return {
        error: new ApiError(this.describe(method, path), status, answer),
        retryAfterMs: retryAfterMsOf(response),
      };
    } catch (error) {
      if (error instanceof AccessError) throw error;
      // A syntax error quotes the text around the fault, which may be a secret's.
      const cause =
        error instanceof Error && !(error instanceof SyntaxError) ? error.message : "the answer is not JSON";
      const { server, proxy } = this.connection;
      const advice = `Check that ${server} is an API server that can be reached ${proxy ? `through the proxy ${proxy}` : "from here"}.`;
      return { error: new ClusterError(`${this.describe(method, path)} failed: ${cause}. ${advice}`) };
    }
  }

  private describe(method: Method, path: string): string {
    return `${this.label}: ${method} ${path.split("?")[0]}`;
  }
}

function defaultType(method: Method): string {
  return method === "PATCH" ? "application/merge-patch+json" : "application/json";
}
