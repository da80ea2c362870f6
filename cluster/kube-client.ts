import { createInterface } from "node:readline";
import { buffer } from "node:stream/consumers";
import { z } from "zod";
import { type KubeObject, kubeObjectSchema, type ObjectRef, objectPath } from "../objects/kube-object";
import { ApiError, ClusterError, hasStatus, unlessAbsent } from "./api-error";
import { ApiRequests, type ClientOptions, metadataOnly, type WriteOptions } from "./api-requests";
import { collectionUrl, objectUrl } from "./api-urls";
import { Connection, type KubeconfigSource } from "./connection";
import { servedResources } from "./discovery";
import { fieldManager } from "./field-manager";
import type { Kind } from "./kinds";
import type { ListQuery, ObjectSource } from "./object-source";

export interface WatchEvent {
  readonly type: "ADDED" | "MODIFIED" | "DELETED";
  readonly object: KubeObject;
}

const watchEventSchema = z.object({ type: z.enum(["ADDED", "MODIFIED", "DELETED"]), object: kubeObjectSchema });

/** The objects of one API server, by kind. */
export class KubeClient extends ApiRequests implements ObjectSource {
  /** Makes no request yet. `label` names the cluster in messages. */
  static async open(label: string, kubeconfig: KubeconfigSource, options: ClientOptions = {}): Promise<KubeClient> {
    return new KubeClient(label, await Connection.open(label, kubeconfig), options);
  }

  async *list(kind: Kind, query: ListQuery = {}): AsyncGenerator<KubeObject> {
    const url = collectionUrl(kind, query, {});
    // A list that starts again skips what was already handed out.
    let seen: Set<string> | undefined;
    try {
      for await (const { items } of this.pages(url, query.namesOnly ? { accept: metadataOnly } : {})) {
        seen ??= new Set();
        for (const item of items) {
          const path = objectPath(item.metadata);
          if (seen.has(path)) continue;
          seen.add(path);
          const { name, namespace } = item.metadata;
          const fields = query.namesOnly ? { metadata: { name, namespace } } : item;
          yield { ...fields, apiVersion: kind.apiVersion, kind: kind.kind };
        }
      }
    } catch (thrown) {
      const error = await this.explained(thrown, kind, url);
      if (!(error instanceof ApiError && (error.status === 403 || error.kindAbsent))) throw error;
      // Callers do without a kind that is forbidden or not served, and must not take half a list for that.
      if (seen) throw new ClusterError(error.message);
      if (!(query.ifServed && error.kindAbsent)) throw error;
    }
  }

  get(kind: Kind, ref: ObjectRef, options: Pick<ListQuery, "ifServed"> = {}): Promise<KubeObject | undefined> {
    const url = objectUrl(kind, ref);
    return this.read("object", kubeObjectSchema, url).catch(async (thrown) => {
      const error = await this.explained(thrown, kind, url);
      return options.ifServed && error instanceof ApiError && error.kindAbsent ? undefined : unlessAbsent(error);
    });
  }

  async kubernetesVersion(): Promise<string> {
    return (await this.read("version", z.object({ gitVersion: z.string() }), "/version")).gitVersion;
  }

  async apiGroups(): Promise<string[]> {
    const schema = z.object({ groups: z.array(z.object({ name: z.string() })) });
    return (await this.read("API groups", schema, "/apis")).groups.map(({ name }) => name);
  }

  async create(
    kind: Kind,
    object: { readonly metadata: ObjectRef } & Record<string, unknown>,
    options?: WriteOptions,
  ): Promise<KubeObject> {
    const url = collectionUrl(kind, { namespace: object.metadata.namespace }, { fieldManager });
    const body = { apiVersion: kind.apiVersion, kind: kind.kind, ...object };
    return kubeObjectSchema.parse(await this.request("POST", url, body, options));
  }

  /**
   * A JSON merge patch: unlisted fields stay, `null` removes one, and a vanished object gives `undefined` instead of
   * coming back. A `metadata.resourceVersion` in the patch is a precondition, which fails with status 409.
   */
  async mergePatch(kind: Kind, ref: ObjectRef, patch: object, subresource?: string): Promise<KubeObject | undefined> {
    const url = `${objectUrl(kind, ref)}${subresource ? `/${subresource}` : ""}?fieldManager=${fieldManager}`;
    return this.request("PATCH", url, patch).then(kubeObjectSchema.parse, unlessAbsent);
  }

  /** Starts the deletion and does not wait for it. An absent object is no error; a changed one fails with 409. */
  async delete(
    kind: Kind,
    ref: ObjectRef,
    unchanged: Pick<KubeObject["metadata"], "uid" | "resourceVersion"> = {},
  ): Promise<void> {
    const preconditions = { uid: unchanged.uid, resourceVersion: unchanged.resourceVersion };
    const options = { propagationPolicy: "Background", preconditions };
    await this.request("DELETE", objectUrl(kind, ref), options).catch(unlessAbsent);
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

  /** The API server's router answers an unknown group in the same plain text as many a proxy, so discovery decides. */
  private async explained(error: unknown, { apiVersion, plural }: Kind, url: string): Promise<unknown> {
    if (!hasStatus(error, 404) || error.objectAbsent || error.kindAbsent) return error;
    const served = await servedResources(this, apiVersion).catch((failure) => {
      throw failure instanceof ClusterError ? new ClusterError(`${error.message} (${failure.message})`) : failure;
    });
    if (!served.some(({ name }) => name === plural)) return new ApiError(this.describe("GET", url), 404, "", true);
    return new ClusterError(`${error.message} Its API server does serve ${plural}, so a proxy may have answered.`);
  }
}
