import { Clusters } from "../cluster/clusters";
import { ListsOnce } from "../cluster/lists-once";
import { readLandscape } from "../config/read-landscape";
import type { SecretConfig } from "../config/secret-ref";
import type { StepContext } from "../features/shared/write/step";
import { valueOrThrow } from "../findings/findings-error";
import { stringMap } from "../objects/kube-object";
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
  const lists = new Map<string, Promise<ListsOnce>>();
  const listOnce: StepContext["listOnce"] = async (cluster, ...question) => {
    const ofCluster = lists.get(cluster) ?? clusters.source(cluster).then((source) => new ListsOnce(source));
    lists.set(cluster, ofCluster);
    return (await ofCluster).list(...question);
  };
  return { landscape, clusters, secrets, listOnce };
}
