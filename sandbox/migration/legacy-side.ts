import path from "node:path";
import type { ApiServer } from "../cluster/api-server";
import { type Etcd, startEtcd } from "../cluster/etcd";
import { eventually } from "../eventually";
import { temporaryFolder } from "../folders";
import { startGardenServer } from "./garden-server";
import { type LegacySetting, legacyHost, legacyIssuer } from "./legacy-objects";
import type { Program } from "./program";
import { takeSnapshot } from "./snapshot-store";

/** The real etcd and kube-apiserver behind the legacy pods. The data outlives them, as a volume does. */
export class LegacySide {
  etcd: Etcd | undefined;
  server: ApiServer | undefined;
  private readonly dataFolder = path.join(temporaryFolder("legacy-volume"), "data");

  constructor(
    private readonly setting: LegacySetting,
    private readonly etcdPort: number,
  ) {}

  readonly runEtcd: Program = async () => {
    const etcd = await startEtcd({ dataFolder: this.dataFolder, port: this.etcdPort });
    this.etcd = etcd;
    return () => {
      this.etcd = undefined;
      return etcd.stop();
    };
  };

  readonly runServer: Program = async (stopping) => {
    const { keys, port, encrypted } = this.setting;
    await eventually("legacy ETCD", () => stopping.aborted || this.etcd, 600_000);
    if (!this.etcd) return undefined;
    const server = await startGardenServer({
      etcdUrl: this.etcd.url,
      port,
      hosts: [legacyHost],
      authority: keys.ca,
      serviceAccountKey: keys.serviceAccountKey,
      encryption: keys.kubeEncryption,
      encrypted,
      issuers: [legacyIssuer],
      audiences: [legacyIssuer],
    });
    this.server = server;
    return () => {
      this.server = undefined;
      return server.stop();
    };
  };

  async answerSidecar(url: URL): Promise<string> {
    if (!this.etcd || url.host !== "127.0.0.1:8080" || url.pathname !== "/snapshot/full") {
      throw new Error(`nothing answers at ${url}`);
    }
    const prefix = path.join(this.setting.buckets, "legacy-etcd", "etcd-main");
    return takeSnapshot(this.etcd, prefix, url.searchParams.get("final") === "true");
  }
}
