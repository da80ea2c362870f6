import { z } from "zod";
import { ClusterError } from "../../../cluster/api-error";
import { kinds } from "../../../cluster/kinds";
import type { KubeClient } from "../../../cluster/kube-client";
import type { LiveConfig } from "../../../objects/operating-system-config";
import type { StepContext } from "../../shared/write/step";
import { basisSchema, changedSince, type Expected, isRetired, otherStack } from "../plan/basis";
import { gardenletActivity, stopGardenletAdvice } from "../plan/gardenlet-activity";
import { annotation, STACK_ANNOTATION } from "../plan/marks";
import { NamespaceReader } from "../read/namespace-reader";

/** A shoot's control plane namespace on a seed, what the plan saw there, and how long its extension may take. */
export const placeSchema = z.object({
  cluster: z.string(),
  namespace: z.string(),
  basis: basisSchema.optional(),
  listsWholeSeed: z.boolean().optional(),
});
/** The fields of a place that are no part of a step's target. */
export const placeHints = ["basis", "listsWholeSeed"] as const;
export const waitingPlaceSchema = placeSchema.extend({ timeoutSeconds: z.number() });

export type Place = z.infer<typeof placeSchema>;
export type WaitingPlace = z.infer<typeof waitingPlaceSchema>;

export interface OpenPlace {
  readonly client: KubeClient;
  /** Reads afresh each time. */
  readonly reader: NamespaceReader;
}

/** For a diff: what was listed once in this run. */
export function lookAt({ cluster, namespace, listsWholeSeed }: Place, context: StepContext): NamespaceReader {
  return new NamespaceReader((kind, query) => context.listOnce(cluster, kind, query, listsWholeSeed), namespace);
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

/** Throws unless the configs are this stack's to write, and still those that were planned from. */
export function requireBasis(
  { namespace, basis }: Place,
  configs: readonly LiveConfig[],
  { stack }: StepContext,
  expected?: Expected<LiveConfig>,
): void {
  const other = basis?.stack === stack ? undefined : otherStack(configs, stack);
  if (other) throw new ClusterError(`${namespace} belongs to stack ${other}, and no take-over was approved.`);
  const changed = basis && changedSince(basis, configs, expected);
  if (!changed) return;
  throw new ClusterError(
    `${namespace}/${changed} changed after the keys were computed from it, so nothing more is written there. ` +
      "Find out whether another stack lists this shoot, and run the preview again.",
  );
}

/** For the steps that follow the writes of the `wanted` configs. */
export function afterWritesOf(wanted: readonly string[], { stack }: StepContext): Expected<LiveConfig> {
  return {
    isOwnWork: (config) =>
      wanted.includes(config.metadata.name) && annotation(config, STACK_ANNOTATION) === stack && !isRetired(config),
  };
}

/**
 * Now, by the cluster's clock. The extension's success must not be older than our timestamp, so one from a machine that
 * is a second ahead would never be met. The milliseconds only tell two writes apart.
 */
export function clusterNow(client: KubeClient): Date {
  const local = new Date();
  return client.serverTime ? new Date(client.serverTime.getTime() + local.getMilliseconds()) : local;
}
