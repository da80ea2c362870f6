import { lastLines, startProcess } from "../processes";
import { clusterTools, fetchTools, findTool } from "../tools/find-tool";
import { type ApiServer, type ApiServerOptions, startApiServer, users } from "./api-server";
import { type AuditLog, prepareAuditLog } from "./audit-log";
import { installCrds, seedCrds } from "./crds";
import { type Etcd, startEtcd } from "./etcd";

export interface ClusterOptions extends Omit<ApiServerOptions, "etcdUrl"> {
  /** A folder of real CRDs, or false for none. @default the sandbox's minimal ones for a seed */
  readonly crds?: string | false | undefined;
  /**
   * Of kube-controller-manager, such as `deployment`, `replicaset`, `daemonset`, `statefulset`, `job`, `namespace`.
   * An empty list leaves it out. The garbage collector notices a CRD that comes later within 30 s.
   * @default ["garbagecollector"]
   */
  readonly controllers?: readonly string[];
  /** Keeps an audit log. @default false */
  readonly audit?: boolean;
}

export interface Cluster extends ApiServer {
  readonly etcd: Etcd;
  /** Throws unless the cluster was started with `audit`. */
  readonly audit: AuditLog;
  /** Has a stand-in stopped before the servers. If that throws, so does `stop`, once everything has ended. */
  onStop(stop: () => Promise<void>): void;
}

/** etcd, kube-apiserver and kube-controller-manager on free loopback ports. */
export async function startCluster(options: ClusterOptions = {}): Promise<Cluster> {
  await fetchTools(clusterTools);
  const stops: (() => Promise<unknown>)[] = [];
  const stop = async (): Promise<void> => {
    const errors: unknown[] = [];
    for (const each of stops.splice(0).reverse()) await each().catch((error) => errors.push(error));
    if (errors.length > 0) throw errors[0];
  };
  try {
    const etcd = await startEtcd();
    stops.push(etcd.stop);
    const auditLog = options.audit ? prepareAuditLog() : undefined;
    const flags = [...(auditLog?.flags ?? []), ...(options.flags ?? [])];
    const server = await startApiServer({ ...options, etcdUrl: etcd.url, flags });
    stops.push(server.stop);
    if (options.crds !== false) await installCrds(server.client, seedCrds(options.crds));
    const controllers = options.controllers ?? ["garbagecollector"];
    if (controllers.length > 0) stops.push(await startControllers(server, controllers));
    const audit = auditLog?.open(server.client);
    return {
      ...server,
      etcd,
      get audit() {
        if (!audit) throw new Error("start the cluster with `audit: true` to read its requests");
        return audit;
      },
      onStop: (each) => void stops.push(each),
      stop,
    };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** Nothing waits for the controllers, which catch up by themselves. Returns the function that stops them. */
async function startControllers(server: ApiServer, controllers: readonly string[]): Promise<() => Promise<void>> {
  const manager = startProcess(await findTool("kube-controller-manager"), [
    `--kubeconfig=${server.kubeconfigFor(users.controllers, ["system:masters"])}`,
    `--controllers=${controllers.join(",")}`,
    `--service-account-private-key-file=${server.serviceAccountKeyFile}`,
    "--leader-elect=false",
    "--secure-port=0",
    "--kube-api-qps=500",
    "--kube-api-burst=1000",
  ]);
  return async () => {
    if (manager.hasEnded()) throw new Error(`kube-controller-manager ended early:\n${lastLines(manager.output(), 15)}`);
    await manager.kill();
  };
}
