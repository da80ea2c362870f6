import type { IncomingMessage } from "node:http";
import { pipeline } from "node:stream";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { createGunzip } from "node:zlib";
import { z } from "zod";
import { textAt } from "../input/document";
import { jsonList } from "../input/list-layouts";
import { ListSplitter } from "../input/list-splitter";
import { objectMetaSchema } from "../objects/kube-object";
import { AccessError } from "./access/kubeconfig";
import { ApiError, ClusterError, hasStatus, Unreachable } from "./api-error";
import { withQuery } from "./api-urls";
import { Cancelled } from "./cancellation";
import type { Connection } from "./connection";
import { fieldManager } from "./field-manager";
import { type Outcome, retry, retryAfterMsOf } from "./retry";

export interface ClientOptions {
  /** @default 5, and 11 while the server answers with `Retry-After` */
  readonly attempts?: number;
  /** The pause before the first retry; each later one doubles it. @default 200 */
  readonly retryDelayMs?: number;
  /** @default 60000 */
  readonly idleTimeoutMs?: number;
  /** @default only `idleTimeoutMs` applies */
  readonly connectTimeoutMs?: number;
  /** How long retries go on until a first request has succeeded. @default no limit */
  readonly firstContactMs?: number;
  /** @default 250 */
  readonly pageSize?: number;
  /** The Host header, where one address is dialled for another name. */
  readonly host?: string;
  /** Ends the requests under way, which are not tried again. */
  readonly signal?: AbortSignal;
}

export interface WriteOptions {
  /** The server defaults, admits and answers as usual, but stores nothing. @default false */
  readonly dryRun?: boolean;
  /** Told the text of each of the server's warnings, also if it refuses the request. */
  readonly warn?: (text: string) => void;
}

export interface RequestOptions extends WriteOptions {
  /** @default JSON, and a merge patch for PATCH */
  readonly contentType?: string;
  /** @default JSON */
  readonly accept?: string;
  /** The server may act on it twice. Any other request is repeated only after 429. @default true for GET and a dry run */
  readonly repeatable?: boolean;
  /** The answer is a page of a list, and is parsed as it arrives. Told the next page's token, if it precedes the items. */
  readonly paged?: (token: string) => void;
}

export type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

// Items of built-in kinds come without `apiVersion` and `kind`.
const itemSchema = z.looseObject({ metadata: objectMetaSchema });
const pageSchema = z.object({
  metadata: z.object({ continue: z.string().optional() }),
  items: z.array(itemSchema).nullable(),
});
export type Item = z.infer<typeof itemSchema>;

interface AskedPage {
  readonly token: string;
  readonly page: Promise<z.infer<typeof pageSchema>>;
  /** The next page's token if it comes early, and else "" when this one has ended. */
  readonly announced: Promise<string>;
}

/** To accept for a list. A server that cannot leave the rest out sends whole objects. */
export const metadataOnly = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json";

const maxListRestarts = 3;
const tlsRefusal = /CERT|SIGNATURE|TLS|SSL|INVALID_CA|INVALID_PURPOSE|PATH_LENGTH/;

/** Raw JSON against one API server, with retries for what is safe to repeat. */
export class ApiRequests {
  /** The cluster's clock at its latest answer, to the second. Undefined before the first. */
  serverTime: Date | undefined;
  private served = false;

  constructor(
    readonly label: string,
    protected readonly connection: Connection,
    private readonly options: ClientOptions,
  ) {}

  /** Any request, answered as parsed JSON. */
  async request(method: Method, path: string, body?: object, options: RequestOptions = {}): Promise<unknown> {
    const deadline = performance.now() + (this.options.firstContactMs ?? Infinity);
    const remainingMs = (): number => (this.served ? Infinity : deadline - performance.now());
    const { dryRun = false, repeatable = method === "GET" || dryRun } = options;
    const url = dryRun ? withQuery(path, { dryRun: "All" }) : path;
    // The server ignores the query of a DELETE that has a body.
    const json = dryRun && method === "DELETE" && body ? { ...body, dryRun: ["All"] } : body;
    return retry({ ...this.options, repeatable, remainingMs }, () => this.attempt(method, url, json, options));
  }

  /** The answer to a GET, which must be `what` the schema describes. */
  async read<T>(what: string, schema: z.ZodType<T>, path: string, options?: RequestOptions): Promise<T> {
    const { data } = schema.safeParse(await this.request("GET", path, undefined, options));
    if (data) return data;
    const advice = "Check that the kubeconfig names an API server.";
    throw new ClusterError(`${this.describe("GET", path)} gave no ${what}. ${advice}`);
  }

  /** The pages of the list at `url`. A `first` page comes again if a token has expired. */
  async *pages(url: string, options?: RequestOptions): AsyncGenerator<{ first: boolean; items: Item[] }> {
    const limit = String(this.options.pageSize ?? 250);
    const ask = (token: string): AskedPage => {
      let paged = (_: string): void => {};
      const announced = new Promise<string>((resolve) => {
        paged = resolve;
      });
      const page = this.read("list", pageSchema, withQuery(url, { limit, continue: token }), { ...options, paged });
      void page.catch(() => undefined).then(() => paged(""));
      return { token, page, announced };
    };
    for (let restarts = 0, asked = ask(""); ; ) {
      const first = !asked.token;
      // The server works on the next page while this one arrives, and while the caller works on it.
      const announced = await asked.announced;
      const ahead = announced ? ask(announced) : undefined;
      const page = await asked.page.catch((error) => {
        if (!hasStatus(error, 410) || restarts++ >= maxListRestarts) throw error;
      });
      const token = page?.metadata.continue ?? "";
      // A page that broke off and was asked for again may end elsewhere.
      if (ahead?.token === token) asked = ahead;
      else if (token || !page) asked = ask(token);
      // A request leaves only when the event loop turns.
      if (token) await sleep(1);
      if (page) yield { first, items: page.items ?? [] };
      if (page && !token) return;
    }
  }

  close(): void {
    this.connection.close();
  }

  protected describe(method: Method, path: string): string {
    return `${this.label}: ${method} ${path.split("?")[0]}`;
  }

  private async attempt(method: Method, path: string, json: object | undefined, how: RequestOptions): Promise<Outcome> {
    const { host, idleTimeoutMs = 60_000, connectTimeoutMs, signal } = this.options;
    const body = json && JSON.stringify(json);
    const type = how.contentType ?? (method === "PATCH" ? "application/merge-patch+json" : "application/json");
    const headers = {
      accept: how.accept ?? "application/json",
      "accept-encoding": "gzip",
      "user-agent": fieldManager,
      ...(host && { host }),
      ...(body && { "content-type": type, "content-length": String(Buffer.byteLength(body)) }),
    };
    const request = this.describe(method, path);
    try {
      const sent = { method, path, headers, body, idleTimeoutMs, connectTimeoutMs, signal };
      return await this.outcomeOf(request, await this.connection.send(sent), how);
    } catch (error) {
      if (error instanceof AccessError || error instanceof Cancelled || !(error instanceof Error)) throw error;
      return this.failure(request, error);
    }
  }

  private async outcomeOf(
    request: string,
    response: IncomingMessage,
    { warn, paged }: RequestOptions,
  ): Promise<Outcome> {
    if (warn) for (const text of warningsOf(response)) warn(text);
    const date = Date.parse(response.headers.date ?? "");
    if (!Number.isNaN(date)) this.serverTime = new Date(date);
    // A fault of either stream reaches the reader of the last.
    const body =
      response.headers["content-encoding"] === "gzip"
        ? pipeline(response, createGunzip({ chunkSize: 1 << 18 }), () => undefined)
        : response;
    const status = response.statusCode ?? 0;
    if (status >= 300)
      return { error: new ApiError(request, status, await text(body)), retryAfterMs: retryAfterMsOf(response) };
    const value = paged ? await parsePage(body, paged) : JSON.parse(await text(body));
    this.served = true;
    return { value };
  }

  private failure(request: string, error: NodeJS.ErrnoException): Outcome {
    const { server, proxy } = this.connection;
    const advice = `Check that ${server} is an API server that can be reached ${proxy ? `through the proxy ${proxy}` : "from here"}.`;
    const because = (cause: string): string => `${request} failed: ${cause}. ${advice}`;
    // A syntax error quotes the text around the fault, which may be a secret's.
    if (error instanceof SyntaxError) return { error: new ClusterError(because("the answer is not JSON")) };
    const { code = "", message } = error;
    // An alert in the middle of the handshake has only the code of a failed write.
    const refused = tlsRefusal.test(code) || (code === "EPROTO" && message.includes("alert"));
    if (refused) throw new ClusterError(because(message));
    // A name with several addresses fails without a message.
    return { error: new Unreachable(because(message || code)) };
  }
}

async function parsePage(body: AsyncIterable<Uint8Array>, announce: (token: string) => void): Promise<unknown> {
  const splitter = new ListSplitter(jsonList);
  for await (const chunk of body) {
    splitter.push(chunk);
    const token = textAt(splitter.preamble, "metadata", "continue");
    if (token) announce(token);
  }
  const page = splitter.end();
  if (page === undefined) throw new SyntaxError("not JSON");
  return page;
}

/** Each is `299 - "text"`. Node reads a header as Latin-1, and the server writes UTF-8. */
function warningsOf({ headers }: IncomingMessage): string[] {
  const header = Buffer.from(headers.warning ?? "", "latin1").toString();
  return [...header.matchAll(/299 \S+ "((?:[^"\\]|\\.)*)"/g)].map(([, text = ""]) => text.replace(/\\(.)/g, "$1"));
}
