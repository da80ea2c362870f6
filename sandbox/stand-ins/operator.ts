import { setTimeout as sleep } from "node:timers/promises";
import { ClusterError } from "../../cluster/api-error";
import { defineKind, kinds } from "../../cluster/kinds";
import type { KubeClient } from "../../cluster/kube-client";
import { listAll } from "../../cluster/object-source";
import { valueAt } from "../../input/document";
import type { KubeObject } from "../../objects/kube-object";
import type { Cluster } from "../cluster/cluster";
import { enablesVpa, lacksRegion } from "./operator-rules";
import { serveOperatorWebhooks } from "./operator-webhooks";

export interface Reconcile {
  /** The operator's own, as its image's tag has it: `v1.140.5`. */
  readonly version: string;
  readonly progress: (percent: number, description: string) => Promise<void>;
}

export interface OperatorOptions {
  /** Plays what the operator would deploy. If it throws, the Garden reports that error, and it is called again. */
  readonly onReconcile?: (garden: KubeObject, reconcile: Reconcile) => Promise<void>;
  /** Runs when the operator's last pod has gone. */
  readonly onStopped?: () => Promise<void>;
  /** Whether it registers its webhooks. This process must then not block while the API server is written. @default false */
  readonly webhooks?: boolean;
  /** Unless the gateway's Service exists. Nothing listens there. @default an address that is reserved for documentation */
  readonly gatewayAddress?: string;
}

const gardenKind = defineKind("operator.gardener.cloud/v1alpha1", "Garden");
const gatewayService = { namespace: "virtual-garden-istio-ingress", name: "istio-ingressgateway" };
const vpaCrd = { name: "verticalpodautoscalers.autoscaling.k8s.io" };
const pollMs = 150;
const [firstRetryMs, longestRetryMs] = [5, 500];
const operation = "gardener.cloud/operation";
const conditionTypes = [
  "RuntimeComponentsHealthy",
  "VirtualComponentsHealthy",
  "VirtualGardenAPIServerAvailable",
  "ObservabilityComponentsHealthy",
];

/**
 * Plays gardener-operator while its Deployment has a ready pod. It deploys nothing but the gateway's Service, and
 * writes a Garden's status as the real one does: version and generation first, old conditions left standing, and an
 * error overwritten by the next try within milliseconds at first.
 */
export function startOperator(
  cluster: Pick<Cluster, "client" | "onStop" | "authority">,
  options: OperatorOptions = {},
): { stop(): Promise<void> } {
  let stopping = false;
  let wasRunning = false;
  let [pauseMs, retryMs] = [pollMs, firstRetryMs];
  const isRunning = async (): Promise<boolean> => (await runningVersion(cluster.client)) !== undefined;
  const register = options.webhooks ? serveOperatorWebhooks(cluster, isRunning) : undefined;
  const turn = async (): Promise<void> => {
    const version = await runningVersion(cluster.client);
    if (wasRunning && !version) await options.onStopped?.();
    if (version && !wasRunning) await (await register)?.();
    wasRunning = version !== undefined;
    if (!version) return;
    const [garden] = await listAll(cluster.client, gardenKind, { ifServed: true });
    if (!garden || !needsWork(garden, version)) return;
    if (await reconcile(cluster.client, garden, version, options)) retryMs = firstRetryMs;
    else pauseMs = retryMs = Math.min(retryMs * 2, longestRetryMs);
  };
  const loop = (async () => {
    while (!stopping) {
      pauseMs = pollMs;
      await turn().catch((error) => {
        if (!(error instanceof ClusterError)) throw error;
      });
      await sleep(pauseMs);
    }
  })();
  loop.catch((error) => console.error("the stand-in operator failed:", error));
  const stop = (): Promise<void> => {
    stopping = true;
    return loop;
  };
  cluster.onStop(stop);
  return { stop };
}

/** The oldest pod holds the lease. */
async function runningVersion(client: KubeClient): Promise<string | undefined> {
  const query = { namespace: "garden", labels: { app: "gardener", role: "operator" } };
  const [leader] = (await listAll(client, kinds.pod, query))
    .filter((pod) => valueAt(pod, ["status", "containerStatuses", 0, "ready"]) === true)
    .sort((a, b) => String(a.metadata.creationTimestamp).localeCompare(String(b.metadata.creationTimestamp)));
  return (
    leader &&
    String(valueAt(leader, ["spec", "containers", 0, "image"]))
      .split(":")
      .at(-1)
  );
}

function needsWork(garden: KubeObject, version: string): boolean {
  return (
    garden.metadata.annotations?.[operation] === "reconcile" ||
    valueAt(garden, ["status", "observedGeneration"]) !== garden.metadata.generation ||
    valueAt(garden, ["status", "gardener", "version"]) !== version ||
    valueAt(garden, ["status", "lastOperation", "state"]) !== "Succeeded"
  );
}

/** False if it is to be tried again. */
async function reconcile(
  client: KubeClient,
  garden: KubeObject,
  version: string,
  { onReconcile, gatewayAddress = "192.0.2.10" }: OperatorOptions,
): Promise<boolean> {
  const now = (): string => new Date().toISOString().replace(/\.\d+/, "");
  const report = async (
    state: string,
    progress: number | undefined,
    description: string,
    more: object = {},
  ): Promise<void> => {
    const lastOperation = { type: "Reconcile", state, progress, description, lastUpdateTime: now() };
    await client.mergePatch(gardenKind, garden.metadata, { status: { lastOperation, ...more } }, "status");
  };
  const gardener = { id: "stand-in", name: "gardener-operator", version };
  await report("Processing", 0, "The stand-in has begun.", {
    gardener,
    observedGeneration: garden.metadata.generation,
  });
  if (garden.metadata.annotations?.[operation] === "reconcile") {
    await client.mergePatch(gardenKind, garden.metadata, { metadata: { annotations: { [operation]: null } } });
  }
  try {
    if (!enablesVpa(garden) && !(await client.get(kinds.customResourceDefinition, vpaCrd))) {
      throw new Error("VPA is required for runtime cluster but CRD is not installed");
    }
    // Only the real one's log says why.
    if (lacksRegion(garden))
      return await report("Processing", 10, "Deploying main ETCD backup bucket").then(() => false);
    await onReconcile?.(garden, { version, progress: (percent, text) => report("Processing", percent, text) });
  } catch (error) {
    await report("Error", undefined, error instanceof Error ? error.message : String(error));
    return false;
  }
  await exposeGateway(client, gatewayAddress);
  const times = { lastTransitionTime: now(), lastUpdateTime: now() };
  const conditions = conditionTypes.map((type) => ({ type, status: "True", reason: "StandIn", message: "", ...times }));
  await report("Succeeded", 100, "The stand-in has finished.", { conditions });
  return true;
}

async function exposeGateway(client: KubeClient, address: string): Promise<void> {
  if (await client.get(kinds.service, gatewayService)) return;
  const namespace = { name: gatewayService.namespace };
  if (!(await client.get(kinds.namespace, namespace))) await client.create(kinds.namespace, { metadata: namespace });
  const spec = { type: "LoadBalancer", ports: [{ name: "tcp", port: 443 }] };
  await client.create(kinds.service, { metadata: gatewayService, spec });
  const ingress = [/^[\d.]+$|:/.test(address) ? { ip: address } : { hostname: address }];
  await client.mergePatch(kinds.service, gatewayService, { status: { loadBalancer: { ingress } } }, "status");
}
