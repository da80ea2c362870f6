import { z } from "zod";
import { ClusterError } from "../../../cluster/api-error";
import { kinds } from "../../../cluster/kinds";
import type { KubeClient } from "../../../cluster/kube-client";
import type { StepContext } from "../../shared/write/step";
import { gardenletActivity, stopGardenletAdvice } from "../plan/gardenlet-activity";
import { NamespaceReader } from "../read/namespace-reader";

/** A shoot's control plane namespace on a seed, and how long its extension may take. */
export const placeSchema = z.object({ cluster: z.string(), namespace: z.string() });
export const waitingPlaceSchema = placeSchema.extend({ timeoutSeconds: z.number() });

export type Place = z.infer<typeof placeSchema>;
export type WaitingPlace = z.infer<typeof waitingPlaceSchema>;

export interface OpenPlace {
  readonly client: KubeClient;
  /** Reads afresh each time. */
  readonly reader: NamespaceReader;
}

/** For a diff: what was listed once in this run. */
export function lookAt({ cluster, namespace }: Place, context: StepContext): NamespaceReader {
  return new NamespaceReader((kind, query) => context.listOnce(cluster, kind, query), namespace);
}

export async function open({ cluster, namespace }: Place, context: StepContext): Promise<OpenPlace> {
  const client = await context.clusters.client(cluster);
  return { client, reader: NamespaceReader.of(client, namespace) };
}

/** Why a gardenlet is at work there now, whatever the plan saw. */
export async function gardenletAt({ client, reader }: OpenPlace): Promise<string | undefined> {
  const cluster = await client.get(kinds.cluster, { name: reader.namespace });
  return cluster && gardenletActivity(cluster);
}

export async function openForWriting(place: Place, context: StepContext): Promise<OpenPlace> {
  const opened = await open(place, context);
  const activity = await gardenletAt(opened);
  if (activity)
    throw new ClusterError(`a gardenlet reconciles ${place.namespace}: ${activity}. ${stopGardenletAdvice}`);
  return opened;
}

/**
 * Now, by the cluster's clock. The extension's success must not be older than our timestamp, so one from a machine that
 * is a second ahead would never be met. The milliseconds only tell two writes apart.
 */
export function clusterNow(client: KubeClient): Date {
  const local = new Date();
  return client.serverTime ? new Date(client.serverTime.getTime() + local.getMilliseconds()) : local;
}
