import { setMaxListeners } from "node:events";
import { ClusterError, unlessAbsent } from "../../../cluster/api-error";
import { ApiRequests, type ClientOptions, type Item, metadataOnly } from "../../../cluster/api-requests";
import { Connection } from "../../../cluster/connection";
import { type Access, hostOf, kubeconfigOf } from "../../garden/plan/kubeconfig";
import type { Seen } from "../plan/verification";

/** A preview must not wait for a garden that is away. */
const defaults = { connectTimeoutMs: 4000, idleTimeoutMs: 30_000, firstContactMs: 2000, pageSize: 1000 };

/** The legacy or the new garden, whose kinds are known only by their URLs. */
export class GardenClient extends ApiRequests {
  /** Opens a connection for the time of `work`. Requests that it leaves behind are ended, and not tried again. */
  static async with<T>(
    label: string,
    access: Access,
    work: (client: GardenClient) => Promise<T>,
    options: ClientOptions = {},
  ): Promise<T> {
    const connection = await Connection.open(label, { text: kubeconfigOf(access) });
    const closing = new AbortController();
    const { signal } = closing;
    // An inventory lists every kind at once.
    setMaxListeners(Infinity, signal);
    try {
      return await work(new GardenClient(label, connection, { ...defaults, ...options, host: hostOf(access), signal }));
    } finally {
      closing.abort();
      connection.close();
    }
  }

  get(path: string): Promise<unknown> {
    return this.request("GET", path).catch(unlessAbsent);
  }

  /** An absent object is no error: a try whose answer was lost may have deleted it. */
  async delete(path: string): Promise<void> {
    await this.request("DELETE", path, undefined, { repeatable: true }).catch(unlessAbsent);
  }

  /** Without `whole`, no Secret's data leaves the server, which still has to decrypt each one. */
  async list(url: string, { whole = false, labels = "" } = {}): Promise<Item[]> {
    const query = new URLSearchParams({ labelSelector: labels });
    const all: Item[] = [];
    for await (const { first, items } of this.pages(`${url}?${query}`, whole ? {} : { accept: metadataOnly })) {
      // After a restart, the earlier pages may hold objects that are gone by now.
      if (first) all.length = 0;
      all.push(...items);
    }
    return all;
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
