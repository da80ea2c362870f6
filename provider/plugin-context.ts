import { Clusters } from "../cluster/clusters";
import { listAll } from "../cluster/object-source";
import { readLandscape } from "../config/read-landscape";
import type { SecretConfig } from "../config/secret-ref";
import type { StepContext } from "../features/shared/write/step";
import { valueOrThrow } from "../findings/findings-error";
import { type KubeObject, stringMap } from "../objects/kube-object";
import type { LogKind } from "./engine-log";

type Log = (urn: string, kind: LogKind, message: string) => void;
type Shared = Omit<StepContext, "progress" | "log">;

/**
 * Resolves the landscape file and its clusters from the stack's current config, on first use. Credentials thus never
 * enter a resource's inputs, and a delete uses those of today.
 */
export function pluginContext(log: Log): (urn: string) => StepContext {
  let shared: Shared | undefined;
  return (urn) => {
    shared ??= openLandscape();
    return {
      ...shared,
      progress: (message) => log(urn, "progress", message),
      log: (severity, message) => log(urn, severity, message),
    };
  };
}

function openLandscape(): Shared {
  // The engine hands a plugin the keys of its own namespace, decrypted and without the prefix.
  const config = stringMap.parse(JSON.parse(process.env.PULUMI_CONFIG ?? "{}"));
  if (!config.landscape) throw new Error("the stack config shootwright:landscape is not set");
  const landscape = valueOrThrow(readLandscape(config.landscape));
  const secrets: SecretConfig = {
    get: (key) => config[key],
    howToSet: (key) => `pulumi config set --secret shootwright:${key}`,
  };
  const clusters = new Clusters(landscape, secrets);
  const lists = new Map<string, Promise<KubeObject[]>>();
  const listOnce: StepContext["listOnce"] = (cluster, kind, query) => {
    const key = JSON.stringify([cluster, kind, query]);
    const list = lists.get(key) ?? clusters.source(cluster).then((source) => listAll(source, kind, query));
    lists.set(key, list);
    return list;
  };
  return { landscape, clusters, secrets, listOnce };
}
