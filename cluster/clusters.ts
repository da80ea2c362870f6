import { resolve } from "node:path";
import type { ClusterEntry } from "../config/cluster-entry";
import { type Landscape, pathIn } from "../config/landscape";
import type { SecretConfig } from "../config/secret-ref";
import { valueOrThrow } from "../findings/findings-error";
import { AccessError } from "./access/kubeconfig";
import { ClusterError } from "./api-error";
import type { KubeconfigSource } from "./connection";
import { EntryError } from "./entry-error";
import { KubeClient } from "./kube-client";
import type { ObjectSource } from "./object-source";
import type { LocatedHeader } from "./snapshot/header";
import { readSnapshot, SnapshotSource } from "./snapshot-source";

/** The clusters of a landscape by name, each opened once and only when asked for. */
export class Clusters {
  private readonly opened = new Map<string, Promise<ObjectSource>>();

  constructor(
    private readonly landscape: Landscape,
    private readonly secrets: SecretConfig,
    /** Opens every cluster in place of its entry. */
    private readonly standIn?: (name: string) => Promise<ObjectSource>,
  ) {}

  /** For reading: the cluster, or the snapshot in its place. */
  source(name: string): Promise<ObjectSource> {
    const source = this.opened.get(name) ?? this.standIn?.(name) ?? this.open(name);
    this.opened.set(name, source);
    return source;
  }

  /** For writing. A snapshot is refused. */
  async client(name: string): Promise<KubeClient> {
    const source = await this.source(name);
    if (source instanceof KubeClient) return source;
    throw new ClusterError(`cluster ${name} is a snapshot, which cannot be written: give it a kubeconfig`);
  }

  /** Undefined for a snapshot. */
  kubeconfig(name: string): KubeconfigSource | undefined {
    const { kubeconfig, context } = this.entry(name);
    if (kubeconfig === undefined) return undefined;
    if (typeof kubeconfig === "string") return { path: resolve(this.landscape.folder, kubeconfig), context };
    const key = kubeconfig.secretConfig;
    const text = this.secrets.get(key);
    if (!text) {
      const message = `cluster ${name}: its kubeconfig is not set as a secret: ${this.secrets.howToSet(key)}`;
      throw this.entryError(
        name,
        message,
        "The value is the kubeconfig's text, and not its path. Pulumi reads it from < FILE.",
      );
    }
    return { text, context };
  }

  /** Of the dated snapshots that have been read. */
  async snapshotHeaders(): Promise<LocatedHeader[]> {
    return (await this.sources()).flatMap((source) => (source instanceof SnapshotSource ? source.headers : []));
  }

  async close(): Promise<void> {
    for (const source of await this.sources()) if (source instanceof KubeClient) source.close();
  }

  private async sources(): Promise<ObjectSource[]> {
    const all = await Promise.allSettled(this.opened.values());
    return all.flatMap((opened) => (opened.status === "fulfilled" ? opened.value : []));
  }

  private async open(name: string): Promise<ObjectSource> {
    const kubeconfig = this.kubeconfig(name);
    if (!kubeconfig) return valueOrThrow(readSnapshot(pathIn(this.landscape, this.entry(name).snapshot ?? "")));
    return KubeClient.open(`cluster ${name}`, kubeconfig).catch((error) => {
      if (!(error instanceof AccessError)) throw error;
      const paths =
        "path" in kubeconfig ? " Its path starts at the landscape file's folder, and ~ is not expanded." : "";
      throw this.entryError(name, error.message, `Correct this entry or its kubeconfig.${paths}`);
    });
  }

  private entryError(name: string, message: string, fix: string): EntryError {
    return new EntryError(message, { fix, location: this.landscape.locate(["clusters", name, "kubeconfig"]) });
  }

  private entry(name: string): ClusterEntry {
    const { clusters } = this.landscape.spec;
    const entry = Object.hasOwn(clusters, name) ? clusters[name] : undefined;
    if (entry) return entry;
    throw new ClusterError(
      `${this.landscape.file} has no cluster "${name}", but the stack still has resources there. ` +
        "Put the entry back under `clusters` until `pulumi up` has removed them.",
    );
  }
}
