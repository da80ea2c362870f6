import { get } from "node:http";
import path from "node:path";
import { temporaryFolder } from "../folders";
import { startProcess } from "../processes";
import { findTool } from "../tools/find-tool";
import { awaitServer, freePort, retryIfPortTaken } from "./server";

export interface EtcdOptions {
  /** Of an earlier run, or as `etcdctl snapshot restore` wrote it. @default a new, empty one */
  readonly dataFolder?: string;
  /** The client port. @default a free one */
  readonly port?: number;
}

export interface Etcd {
  readonly url: string;
  readonly port: number;
  readonly dataFolder: string;
  readonly pid: number;
  /** Kills it. The data stays until this process exits. */
  stop(): Promise<void>;
}

/** A real etcd of one member, without TLS. */
export async function startEtcd(options: EtcdOptions = {}): Promise<Etcd> {
  const executable = await findTool("etcd");
  const dataFolder = options.dataFolder ?? path.join(temporaryFolder("etcd"), "data");
  // etcd refuses to start when a flag is also given as a variable.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("ETCD_")));
  return retryIfPortTaken(async () => {
    const port = options.port ?? (await freePort());
    const url = `http://127.0.0.1:${port}`;
    const peerUrl = `http://127.0.0.1:${await freePort()}`;
    const flags = [
      `--data-dir=${dataFolder}`,
      `--listen-client-urls=${url}`,
      `--advertise-client-urls=${url}`,
      `--listen-peer-urls=${peerUrl}`,
      `--initial-advertise-peer-urls=${peerUrl}`,
      `--initial-cluster=default=${peerUrl}`,
      "--unsafe-no-fsync",
      // A single member would wait up to a second before it elects itself.
      "--heartbeat-interval=10",
      "--election-timeout=100",
      "--logger=zap",
      "--log-level=error",
    ];
    const server = startProcess(executable, flags, { env });
    await awaitServer("etcd", server, () => isHealthy(url));
    return { url, port, dataFolder, pid: server.pid, stop: async () => void (await server.kill()) };
  });
}

function isHealthy(url: string): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const signal = AbortSignal.timeout(5000);
    get(`${url}/health`, { agent: false, signal }, (answer) => resolve(answer.resume().statusCode === 200)).on(
      "error",
      reject,
    );
  });
}
