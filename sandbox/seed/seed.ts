import { type Cluster, type ClusterOptions, startCluster } from "../cluster/cluster";
import { installDeletionGuard } from "../stand-ins/deletion-guard";
import { type OsExtensionOptions, StandInOsExtension } from "../stand-ins/os-extension";
import { startProviderWebhook } from "../stand-ins/provider-webhook";

export interface SeedOptions extends ClusterOptions {
  readonly extension?: OsExtensionOptions;
  /** Also runs the stand-in provider webhook. @default false */
  readonly webhook?: boolean;
}

export interface Seed extends Cluster {
  readonly extension: StandInOsExtension;
}

/** A cluster with a seed's CRDs, the stand-in OS extension and the deletion guard. */
export async function startSeed(options: SeedOptions = {}): Promise<Seed> {
  const cluster = await startCluster(options);
  try {
    await installDeletionGuard(cluster.client);
    if (options.webhook) await startProviderWebhook(cluster);
    return Object.assign(cluster, { extension: StandInOsExtension.start(cluster, options.extension) });
  } catch (error) {
    await cluster.stop();
    throw error;
  }
}
