import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { ClusterError } from "../../cluster/api-error";
import type { Kind } from "../../cluster/kinds";
import type { KubeClient } from "../../cluster/kube-client";
import { type KubeObject, objectPath } from "../../objects/kube-object";

export interface ControllerOptions {
  readonly kind: Kind;
  /** Whether an object has work to do. @default every change is worked on */
  readonly needsWork?: (object: KubeObject) => boolean;
  /** Gets the object as it is now. Runs again after "retry" or a failed request; any other error is a bug. */
  readonly reconcile: (object: KubeObject, stopped: AbortSignal) => Promise<"retry" | undefined>;
}

export interface Controller {
  /** Throws if a reconcile had a bug. */
  stop(): Promise<void>;
}

const retryMs = 500;

/** The loop of a stand-in: watches a kind, and works on many objects at once but on each only once at a time. */
export function startController(client: KubeClient, options: ControllerOptions): Controller {
  const { kind, needsWork = () => true, reconcile } = options;
  const abort = new AbortController();
  const { signal } = abort;
  setMaxListeners(0, signal);
  const changed = new Set<string>();
  const workers = new Map<string, Promise<void>>();
  const bugs: unknown[] = [];
  const pause = (): Promise<void> => sleep(retryMs, undefined, { signal }).catch(() => {});

  const work = async (key: string, { metadata }: KubeObject): Promise<void> => {
    while (!signal.aborted && changed.delete(key)) {
      try {
        const object = await client.get(kind, metadata);
        if (!object || !needsWork(object) || (await reconcile(object, signal)) !== "retry") continue;
      } catch (error) {
        if (!(error instanceof ClusterError || signal.aborted)) {
          console.error(`the stand-in for ${kind.kind} ${key} failed:`, error);
          bugs.push(error);
          continue;
        }
      }
      changed.add(key);
      await pause();
    }
    workers.delete(key);
  };

  const watch = async (): Promise<void> => {
    for await (const { type, object } of client.watch(kind, {}, signal)) {
      if (type === "DELETED" || signal.aborted || !needsWork(object)) continue;
      const key = objectPath(object.metadata);
      changed.add(key);
      if (!workers.has(key)) workers.set(key, work(key, object));
    }
  };

  // A watch ends when the API server restarts, and cannot begin before the kind's CRD is there.
  const watching = (async () => {
    while (!signal.aborted) await watch().then(pause, pause);
  })();

  return {
    async stop() {
      abort.abort();
      await Promise.all([watching, ...workers.values()]);
      if (bugs.length > 0) throw bugs[0];
    },
  };
}
