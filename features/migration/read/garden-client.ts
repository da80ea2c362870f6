import { setMaxListeners } from "node:events";
import { text } from "node:stream/consumers";
import { z } from "zod";
import { ApiError, ClusterError } from "../../../cluster/api-error";
import { Connection } from "../../../cluster/connection";
import { pageSchema } from "../../../cluster/kube-client";
import { defaultRetries, mayRestartList, type Outcome, retry, retryAfterMsOf } from "../../../cluster/retry";
import { valueAt } from "../../../input/document";
import { jsonAs } from "../../../input/json-as";
import { type Access, hostOf, kubeconfigOf } from "../../garden/plan/kubeconfig";
import type { Seen } from "../plan/verification";

export type Item = NonNullable<z.infer<typeof pageSchema>["items"]>[number];

const metadataOnly = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json";
const tlsRefusal = /CERT|SIGNATURE|TLS|SSL|INVALID_CA|INVALID_PURPOSE|PATH_LENGTH/;
const objectSchema = z.looseObject({});

type Method = "GET" | "POST" | "DELETE";

export interface GardenClientOptions {
  /** The pause before the first retry; each later one doubles it. @default 200 */
  readonly retryDelayMs?: number;
  /** @default 4000 */
  readonly connectTimeoutMs?: number;
  /** @default 30000 */
  readonly idleTimeoutMs?: number;
  /** How long retries go on until a first request has succeeded: a preview must not wait for a garden that is away. @default 2000 */
  readonly firstContactMs?: number;
}

const defaults = { ...defaultRetries, connectTimeoutMs: 4000, idleTimeoutMs: 30_000, firstContactMs: 2000 };

/** The server was not reached at all, as opposed to refusing us or being refused. */
export class Unreachable extends ClusterError {}

/** The legacy or the new garden. Unlike `KubeClient`, it can dial one address for another name, and list metadata. */
export class GardenClient {
  private served = false;

  private constructor(
    private readonly label: string,
    private readonly connection: Connection,
    private readonly host: string,
    private readonly options: Required<GardenClientOptions> & { attempts: number; signal: AbortSignal },
  ) {}

  /** Opens a connection for the time of `work`. Requests that it leaves behind are ended, and not tried again. */
  static async with<T>(
    label: string,
    access: Access,
    work: (client: GardenClient) => Promise<T>,
    options: GardenClientOptions = {},
  ): Promise<T> {
    const connection = await Connection.open(label, { text: kubeconfigOf(access) });
    const closing = new AbortController();
    const { signal } = closing;
    // An inventory lists every kind at once.
    setMaxListeners(Infinity, signal);
    try {
      return await work(new GardenClient(label, connection, hostOf(access), { ...defaults, ...options, signal }));
    } finally {
      closing.abort();
      connection.close();
    }
  }

  /** Any request, answered as parsed JSON. A POST is repeated only after 429, unless it asks for a token. */
  async request(method: Method, path: string, body?: object, accept = "application/json"): Promise<unknown> {
    // A TokenRequest stores nothing.
    const repeatable = method !== "POST" || valueAt(body, ["kind"]) === "TokenRequest";
    const deadline = performance.now() + this.options.firstContactMs;
    const remainingMs = (): number => (this.served ? Infinity : deadline - performance.now());
    return retry({ ...this.options, repeatable, remainingMs }, async (count) => {
      const outcome = await this.attempt(method, path, body, accept);
      const absent = "error" in outcome && outcome.error instanceof ApiError && outcome.error.objectAbsent;
      // The try whose answer was lost has deleted it.
      return absent && method === "DELETE" && count > 1 ? { value: undefined } : outcome;
    });
  }

  async get(path: string): Promise<unknown> {
    return this.request("GET", path).catch((error) => {
      if (error instanceof ApiError && error.objectAbsent) return undefined;
      throw error;
    });
  }

  /** Without `whole`, no Secret's data leaves the server, which still has to decrypt each one. */
  async list(url: string, { whole = false, labels = "" } = {}): Promise<Item[]> {
    for (let restarts = 0; ; restarts++) {
      try {
        return await this.pages(url, labels, whole ? undefined : metadataOnly);
      } catch (error) {
        // The earlier pages are dropped, since they may hold objects that are gone by now.
        if (!mayRestartList(error, restarts)) throw error;
      }
    }
  }

  private async pages(url: string, labelSelector: string, accept: string | undefined): Promise<Item[]> {
    const items: Item[] = [];
    let token = "";
    do {
      const query = new URLSearchParams({ limit: "1000", continue: token, labelSelector });
      const page = pageSchema.safeParse(await this.request("GET", `${url}?${query}`, undefined, accept)).data;
      if (!page) throw new ClusterError(`${this.label}: GET ${url} at ${this.connection.server} gave no list`);
      items.push(...(page.items ?? []));
      token = page.metadata.continue ?? "";
    } while (token);
    return items;
  }

  private async attempt(method: Method, path: string, body: object | undefined, accept: string): Promise<Outcome> {
    const request = `${this.label}: ${method} ${path.split("?")[0]}`;
    const where = `${request} at ${this.connection.server}`;
    const headers = { accept, host: this.host, "content-type": "application/json", "user-agent": "shootwright" };
    const { connectTimeoutMs, idleTimeoutMs, signal } = this.options;
    const received = await this.connection
      .send({ method, path, headers, body: body && JSON.stringify(body), connectTimeoutMs, idleTimeoutMs, signal })
      .then(async (response) => ({ response, answer: await text(response) }))
      .catch(({ code = "", message }: NodeJS.ErrnoException) => {
        // An alert in the middle of the handshake has only the code of a failed write.
        const refused = tlsRefusal.test(code) || (code === "EPROTO" && message.includes("alert"));
        if (refused) throw new ClusterError(`${where}: ${message}`);
        // A name with several addresses fails without a message.
        return { error: new Unreachable(`${where}: ${message || code}`) };
      });
    if ("error" in received) return received;
    const { response, answer } = received;
    const status = response.statusCode ?? 0;
    if (status >= 300) return { error: new ApiError(request, status, answer), retryAfterMs: retryAfterMsOf(response) };
    // A syntax error would quote the text around the fault, which may be a secret's.
    const value = jsonAs(objectSchema, answer);
    if (!value) throw new ClusterError(`${where}: the answer is not JSON`);
    this.served = true;
    return { value };
  }
}

/** A failed read as a value. */
export async function seen<T>(read: Promise<T>): Promise<Seen<T>> {
  try {
    return { value: await read };
  } catch (error) {
    if (error instanceof ClusterError) return { fault: error.message };
    throw error;
  }
}
