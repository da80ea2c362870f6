import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { ApiError, ClusterError } from "../../cluster/api-error";
import { objectUrl } from "../../cluster/api-urls";
import { kinds } from "../../cluster/kinds";
import type { KubeClient, WatchEvent } from "../../cluster/kube-client";
import { type Pod, type PodOutcome, podSchema, podStatus } from "./pod-status";

export interface StandInNode {
  readonly name: string;
  readonly labels?: Readonly<Record<string, string>>;
  /** Its InternalIP addresses. Nothing listens on them. */
  readonly addresses?: readonly string[];
}

export interface KubeletOptions {
  /** @default one, named `node-1` */
  readonly nodes?: readonly StandInNode[];
  /**
   * Plays a pod's containers. The pod is Pending until this returns, so awaiting delays it; undefined means ready.
   * `stopping` fires when the pod is deleted or the kubelet stops, and the hook must then return.
   */
  readonly onStart?: (pod: Pod, stopping: AbortSignal) => PodOutcome | undefined | Promise<PodOutcome | undefined>;
  /** Runs once for each started pod that is deleted, or left at `stop`. The pod is Terminating until this returns. */
  readonly onStop?: (pod: Pod) => void | Promise<void>;
}

export interface Kubelet {
  /** Calls `onStart` again for each pod that is waiting or unready. */
  retry(): void;
  /** Throws if a hook threw. */
  stop(): Promise<void>;
}

interface PodLife {
  readonly stopping: AbortController;
  wake: () => void;
}

/**
 * Plays kubelet and scheduler, so that the real Deployment, StatefulSet, DaemonSet and Job controllers make progress.
 * It starts no container, and schedules only by `nodeSelector` and a DaemonSet's choice of node.
 */
export async function startKubelet(client: KubeClient, options: KubeletOptions = {}): Promise<Kubelet> {
  const nodes = options.nodes ?? [{ name: "node-1" }];
  await Promise.all(nodes.map((node) => registerNode(client, node)));
  return new StandInKubelet(client, nodes, options);
}

class StandInKubelet implements Kubelet {
  private readonly abort = new AbortController();
  private readonly lives = new Map<string | undefined, PodLife>();
  private readonly tasks: Promise<unknown>[] = [];
  private readonly bugs: unknown[] = [];
  private turn = 0;

  constructor(
    private readonly client: KubeClient,
    private readonly nodes: readonly StandInNode[],
    private readonly hooks: KubeletOptions,
  ) {
    this.tasks.push(this.watch());
  }

  retry(): void {
    for (const life of this.lives.values()) life.wake();
  }

  async stop(): Promise<void> {
    this.abort.abort();
    for (const life of this.lives.values()) life.stopping.abort();
    await Promise.all(this.tasks);
    if (this.bugs.length > 0) throw this.bugs[0];
  }

  private async watch(): Promise<void> {
    const { signal } = this.abort;
    while (!signal.aborted) {
      // A watch ends when the API server restarts.
      await sleep(50);
      try {
        for await (const event of this.client.watch(kinds.pod, {}, signal)) if (!signal.aborted) this.notice(event);
      } catch {}
    }
  }

  private notice({ type, object }: WatchEvent): void {
    const pod = podSchema.parse(object);
    const known = this.lives.get(pod.metadata.uid);
    const life = known ?? { stopping: new AbortController(), wake: () => {} };
    if (type === "DELETED" || pod.metadata.deletionTimestamp) life.stopping.abort();
    if (known) return;
    this.lives.set(pod.metadata.uid, life);
    life.stopping.signal.addEventListener("abort", () => life.wake());
    const failed = (error: unknown): void => {
      console.error(`the stand-in kubelet failed on pod ${pod.metadata.name}:`, error);
      this.bugs.push(error);
    };
    this.tasks.push(this.live(pod, life).catch(failed));
  }

  private async live(created: Pod, life: PodLife): Promise<void> {
    const { signal } = life.stopping;
    const pod = await this.schedule(created);
    if (!pod) return;
    let ended = pod.status?.phase === "Succeeded" || pod.status?.phase === "Failed";
    const started = !ended && !signal.aborted;
    let settled = ended;
    while (!signal.aborted) {
      const woken = new Promise<void>((resolve) => {
        life.wake = resolve;
      });
      if (!settled) {
        const outcome = await this.start(pod, signal);
        if (signal.aborted) break;
        await this.report(pod, outcome);
        ended = outcome.state === "exited";
        settled = ended || outcome.state === "ready";
      }
      await woken;
    }
    if (started) await this.hooks.onStop?.(pod);
    // The Job controller waits for a deleted pod to reach a final phase.
    const ofJob = pod.metadata.ownerReferences?.some(({ kind }) => kind === "Job");
    if (!ended && ofJob) await this.report(pod, { state: "exited", exitCode: 143 });
    const finish = { gracePeriodSeconds: 0, preconditions: { uid: pod.metadata.uid } };
    await this.write(() => this.client.request("DELETE", objectUrl(kinds.pod, pod.metadata), finish));
  }

  private async start(pod: Pod, stopping: AbortSignal): Promise<PodOutcome> {
    try {
      return (await this.hooks.onStart?.(pod, stopping)) ?? { state: "ready" };
    } catch (error) {
      if (stopping.aborted) return { state: "unready" };
      throw error;
    }
  }

  private async schedule(pod: Pod): Promise<Pod | undefined> {
    if (pod.spec.nodeName) return pod;
    const fitting = this.nodes.filter((node) => fits(pod, node));
    const node = fitting[this.turn++ % fitting.length];
    if (!node) return undefined;
    const { name, uid } = pod.metadata;
    const binding = { apiVersion: "v1", kind: "Binding", metadata: { name, uid }, target: { name: node.name } };
    await this.write(() => this.client.request("POST", `${objectUrl(kinds.pod, pod.metadata)}/binding`, binding));
    return { ...pod, spec: { ...pod.spec, nodeName: node.name } };
  }

  private report(pod: Pod, outcome: PodOutcome): Promise<void> {
    const patch = { metadata: { uid: pod.metadata.uid }, status: podStatus(pod, outcome, new Date().toISOString()) };
    return this.write(() => this.client.mergePatch(kinds.pod, pod.metadata, patch, "status"));
  }

  /** Waits out an API server that is away. A pod that is gone, or replaced by one of its name, needs no write. */
  private async write(request: () => Promise<unknown>): Promise<void> {
    while (!this.abort.signal.aborted) {
      try {
        await request();
        return;
      } catch (error) {
        if (error instanceof ApiError && ([404, 409].includes(error.status) || /\buid\b/i.test(error.message))) return;
        if (!(error instanceof ClusterError) || (error instanceof ApiError && error.status < 500)) throw error;
        await sleep(200);
      }
    }
  }
}

const term = z.object({ matchFields: z.array(z.object({ values: z.array(z.string()) })) });
const required = z.object({ nodeSelectorTerms: z.array(term) });
const affinity = z.object({ nodeAffinity: z.object({ requiredDuringSchedulingIgnoredDuringExecution: required }) });
const selector = z.record(z.string(), z.string()).default({});

function fits({ spec }: Pod, node: StandInNode): boolean {
  const pinned = affinity.safeParse(spec.affinity).data?.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution;
  if (pinned) return pinned.nodeSelectorTerms[0]?.matchFields[0]?.values[0] === node.name;
  return Object.entries(selector.parse(spec.nodeSelector)).every(([key, value]) => labelsOf(node)[key] === value);
}

function labelsOf({ name, labels }: StandInNode): Record<string, string> {
  return { "kubernetes.io/hostname": name, "kubernetes.io/os": "linux", ...labels };
}

async function registerNode(client: KubeClient, node: StandInNode): Promise<void> {
  const { name, addresses = [] } = node;
  const status = {
    conditions: [{ type: "Ready", status: "True" }],
    addresses: addresses.map((address) => ({ type: "InternalIP", address })),
  };
  if (!(await client.get(kinds.node, { name }))) {
    const metadata = { name, labels: labelsOf(node) };
    await client.create(kinds.node, { metadata, status });
  }
  // Admission taints a new node as not ready, and the controller that would lift that does not run.
  await client.mergePatch(kinds.node, { name }, { spec: { taints: null } });
}
