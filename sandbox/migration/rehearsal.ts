import { cpSync } from "node:fs";
import path from "node:path";
import { kinds } from "../../cluster/kinds";
import { valueAt } from "../../input/document";
import type { Cluster } from "../cluster/cluster";
import { startCluster } from "../cluster/cluster";
import { freePort } from "../cluster/server";
import { eventually } from "../eventually";
import { ScratchLandscape } from "../example-kit";
import { checkout, temporaryFolder } from "../folders";
import { startKubelet } from "../stand-ins/kubelet";
import { startOperator } from "../stand-ins/operator";
import type { Pod, PodOutcome } from "../stand-ins/pod-status";
import { createObjects, namespace } from "./create-objects";
import { druidEtcd, startDruid } from "./druid";
import { fillGarden } from "./garden-server";
import { gardenletProgram } from "./gardenlet";
import { JobPods, rehearsalNode } from "./job-pods";
import { createLegacyKeys, type LegacyKeys, type LegacySetting, legacyHost, legacyObjects } from "./legacy-objects";
import { LegacySide } from "./legacy-side";
import { NewSide } from "./new-side";
import type { Program } from "./program";

export interface RehearsalOptions extends Pick<LegacySetting, "controlPlane" | "encrypted"> {
  /** @default new ones, with aescbc */
  readonly keys?: LegacyKeys;
  /** Whether the operator gets a cluster of its own. @default false */
  readonly separate?: boolean;
  /** Legacy ETCD is a druid `Etcd`. @default false */
  readonly druid?: boolean;
  /** Keeps audit logs. @default false */
  readonly audit?: boolean;
}

const [legacyEtcd, newEtcd] = ["etcd-main", "virtual-garden-etcd-main"];

/** A legacy garden with real data, in clusters whose pods start real servers, and a landscape that would move it. */
export class Rehearsal {
  readonly landscape = new ScratchLandscape("migration");
  readonly legacySide: LegacySide;
  readonly newSide: NewSide;
  /** Every start and end of a pod, in order, as `start gardener-scheduler`. */
  readonly history: string[] = [];
  /** The two ETCDs have run at the same time. */
  overlapped = false;
  private readonly clusters: Cluster[] = [];
  private readonly running = new Map<string | undefined, { name: string; stop?: (() => Promise<void>) | undefined }>();
  private readonly jobs = new JobPods((url) => this.legacySide.answerSidecar(url));

  private constructor(
    readonly setting: LegacySetting,
    ports: { readonly etcd: number; readonly gateway: number },
  ) {
    this.legacySide = new LegacySide(setting, ports.etcd);
    this.newSide = new NewSide(setting.buckets, ports.gateway);
  }

  static async start(options: RehearsalOptions = {}): Promise<Rehearsal> {
    const setting = {
      ...options,
      keys: options.keys ?? createLegacyKeys(),
      port: await freePort(),
      buckets: temporaryFolder("buckets"),
    };
    const rehearsal = new Rehearsal(setting, { etcd: await freePort(), gateway: await freePort() });
    await rehearsal.setUp(options).catch(async (error) => {
      await rehearsal.stop();
      throw error;
    });
    return rehearsal;
  }

  get legacy(): Cluster {
    return this.cluster(0);
  }

  get runtime(): Cluster {
    return this.cluster(-1);
  }

  /** The secret config that the landscape needs. */
  get secrets(): Record<string, string> {
    return { backupFolder: this.setting.buckets, kitPassphrase: "rehearsal" };
  }

  async stop(): Promise<void> {
    await Promise.all(this.clusters.map((cluster) => cluster.stop()));
  }

  private cluster(index: number): Cluster {
    const cluster = this.clusters.at(index);
    if (!cluster) throw new Error("the rehearsal has no cluster");
    return cluster;
  }

  private async setUp({ separate = false, druid = false, audit = false }: RehearsalOptions): Promise<void> {
    await Promise.all((separate ? [0, 1] : [0]).map(() => this.addCluster(audit)));
    const { legacy, runtime, landscape } = this;
    const release = { "meta.helm.sh/release-name": "etcd" };
    await createObjects(legacy.client, [
      namespace("garden"),
      ...legacyObjects(this.setting),
      ...(druid ? [druidEtcd(legacyEtcd, release)] : []),
    ]);
    await fillGarden((await eventually("the legacy garden", () => this.legacySide.server, 120_000)).client);
    startOperator(runtime, {
      onReconcile: (garden, reconcile) => this.newSide.reconcile(runtime.client, garden, reconcile),
      webhooks: true,
      gatewayAddress: "127.0.0.1",
    });
    landscape.connect("legacy.kubeconfig", legacy);
    landscape.connect("runtime.kubeconfig", runtime);
    cpSync(path.join(checkout, "landscapes/operator/chart"), landscape.path("../operator/chart"), { recursive: true });
  }

  private async addCluster(audit: boolean): Promise<void> {
    const controllers = ["garbagecollector", "deployment", "replicaset", "statefulset", "job", "pvc-protection"];
    // Upstream's chart fixes the address of one Service.
    const cluster = await startCluster({
      crds: false,
      controllers,
      audit,
      flags: ["--service-cluster-ip-range=10.0.0.0/16"],
    });
    this.clusters.push(cluster);
    const kubelet = await startKubelet(cluster.client, {
      nodes: [rehearsalNode],
      onStart: (pod, stopping) => this.startPod(cluster, pod, stopping),
      onStop: (pod) => this.stopPod(pod),
    });
    cluster.onStop(() => kubelet.stop());
    await Promise.all([this.jobs.serveLogs(cluster), startDruid(cluster)]);
  }

  private async startPod(cluster: Cluster, pod: Pod, stopping: AbortSignal): Promise<PodOutcome | undefined> {
    const [owner] = pod.metadata.ownerReferences ?? [];
    if (owner?.kind === "Job") return this.jobs.run(cluster.client, pod);
    const name = (owner?.kind === "ReplicaSet" ? owner.name.replace(/-[^-]+$/, "") : owner?.name) ?? "";
    const entry: { name: string; stop?: (() => Promise<void>) | undefined } = { name };
    this.running.set(pod.metadata.uid, entry);
    this.history.push(`start ${name}`);
    const names = [...this.running.values()].map((each) => each.name);
    this.overlapped ||= names.includes(legacyEtcd) && names.includes(newEtcd);
    if (name === legacyEtcd)
      await cluster.client.mergePatch(kinds.pod, pod.metadata, { status: { podIP: "127.0.0.1" } }, "status");
    entry.stop = await this.programs(cluster)[name]?.(stopping);
    return undefined;
  }

  private async stopPod({ metadata: { uid } }: Pod): Promise<void> {
    const entry = this.running.get(uid);
    if (!entry) return;
    await entry.stop?.();
    this.running.delete(uid);
    this.history.push(`stop ${entry.name}`);
  }

  private programs({ client }: Cluster): Record<string, Program> {
    const { legacySide, newSide } = this;
    const resolve = (host: string): number | undefined => {
      if (host === legacyHost) return this.setting.port;
      return valueAt(newSide.garden, ["spec", "dns"]) ? newSide.port : undefined;
    };
    return {
      [legacyEtcd]: legacySide.runEtcd,
      "garden-kube-apiserver": legacySide.runServer,
      [newEtcd]: newSide.runEtcd,
      "virtual-garden-kube-apiserver": newSide.runServer,
      gardenlet: gardenletProgram(client, resolve),
    };
  }
}
