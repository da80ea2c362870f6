import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { valueAt } from "../../config/document";
import { gatewayService } from "../../plan/garden/garden-plan";
import { type Access, accessOf, hostOf, kubeconfigOf } from "../../plan/migration/kubeconfig";
import { trustedHosts } from "../../plan/migration/target-garden";
import type { Seen } from "../../plan/migration/verification";
import { ApiError, ClusterError } from "../api-error";
import { Connection } from "../connection";
import { readGatewayAddress } from "../garden/gateway";
import { kinds } from "../kinds";
import { pageSchema } from "../kube-client";
import { type Migration, readLookup, secretOf } from "./migration";

export type Item = NonNullable<z.infer<typeof pageSchema>["items"]>[number];

const metadataOnly = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json";
const attempts = 3;

/** The server was not reached at all, as opposed to refusing us or being refused. */
export class Unreachable extends ClusterError {}

/** The legacy or the new garden. Unlike `KubeClient`, it can dial one address for another name, and list metadata. */
export class GardenClient {
  private constructor(
    private readonly label: string,
    private readonly connection: Connection,
    private readonly host: string,
  ) {}

  /** Opens a connection for the time of `work`. */
  static async with<T>(label: string, access: Access, work: (client: GardenClient) => Promise<T>): Promise<T> {
    const connection = await Connection.open(label, { text: kubeconfigOf(access) });
    try {
      return await work(new GardenClient(label, connection, hostOf(access)));
    } finally {
      connection.close();
    }
  }

  async request(
    method: "GET" | "POST" | "DELETE",
    path: string,
    body?: object,
    accept = "application/json",
  ): Promise<unknown> {
    const request = `${this.label}: ${method} ${path.split("?")[0]}`;
    const headers = { accept, host: this.host, "content-type": "application/json", "user-agent": "shootwright" };
    for (let attempt = 1; ; attempt++) {
      const { status, answer } = await this.connection
        .send({ method, path, headers, body: body && JSON.stringify(body), idleTimeoutMs: 30_000 })
        .then(async (response) => ({ status: response.statusCode ?? 0, answer: await text(response) }))
        .catch((error: NodeJS.ErrnoException) => {
          const refused = /CERT|SIGNATURE|TLS|SSL/.test(error.code ?? "");
          throw new (refused ? ClusterError : Unreachable)(`${request} at ${this.connection.server}: ${error.message}`);
        });
      if (status < 300 && answer.startsWith("{")) return JSON.parse(answer);
      if ((status < 500 && status !== 429) || attempt >= attempts) throw new ApiError(request, status, answer);
      await sleep(500 * attempt);
    }
  }

  async get(path: string): Promise<unknown> {
    return this.request("GET", path).catch((error) => {
      if (error instanceof ApiError && error.objectAbsent) return undefined;
      throw error;
    });
  }

  /** Without `whole`, no Secret's data leaves the server, which still has to decrypt each one. */
  async list(url: string, { whole = false, labels = "" } = {}): Promise<Item[]> {
    const items: Item[] = [];
    let token = "";
    do {
      const query = new URLSearchParams({ limit: "1000", continue: token, labelSelector: labels });
      const page = pageSchema.parse(
        await this.request("GET", `${url}?${query}`, undefined, whole ? undefined : metadataOnly),
      );
      items.push(...(page.items ?? []));
      token = page.metadata.continue ?? "";
    } while (token);
    return items;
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

export async function readLegacyAccess(migration: Migration): Promise<Access> {
  const { adminKubeconfig } = migration.from;
  const access = accessOf((await readLookup(migration, secretOf(adminKubeconfig)))(adminKubeconfig));
  if (access) return access;
  throw new ClusterError("the legacy garden's kubeconfig is missing: check migrateFrom.adminKubeconfig");
}

const portsSchema = z.array(z.object({ name: z.string().optional(), port: z.number() })).catch([]);

/** The old credentials and the old CA, aimed at the gateway's own address: DNS plays no part. */
export async function readGatewayAccess(migration: Migration): Promise<Access> {
  const source = await migration.clusters.source(migration.cluster);
  const [address, service] = await Promise.all([readGatewayAddress(source), source.get(kinds.service, gatewayService)]);
  if (!address) throw new Unreachable(`Service ${gatewayService.namespace}/${gatewayService.name} has no address`);
  const port = portsSchema.parse(valueAt(service, ["spec", "ports"])).find(({ name }) => name === "tcp")?.port ?? 443;
  const [host] = trustedHosts(migration.target);
  return {
    ...(await readLegacyAccess(migration)),
    server: `https://${address.includes(":") ? `[${address}]` : address}:${port}`,
    host,
  };
}
