import { leavesOf, sortedJson } from "../../../gardener/json-text";
import { majorMinor, parseVersion } from "../../../gardener/version";
import type { WorkerPool } from "../../../objects/worker";
import type { Reason } from "./forecast";
import type { PoolState } from "./judge";
import { type PoolView, poolField } from "./pool-view";
import { providerEffect } from "./provider-hash";

type Difference = Pick<Reason, "field" | "before" | "after">;

/** A setting that replaces nodes, that the key does not show, and that the Worker has otherwise than the live Shoot. */
export function workerDifference(state: PoolState, pool: WorkerPool): Difference | undefined {
  const keyShowsMachines = state.hashVersion === 2 && !state.view.inputs.inPlace;
  return (keyShowsMachines ? undefined : machineDifference(state.view, pool)) ?? providerDifference(state, pool);
}

/** Whether a volume or a config that the pool lacks is unset, and was not just left out of an excerpt. */
function isWhole({ maximum, volume, dataVolumes, providerConfig }: WorkerPool): boolean {
  return [maximum, volume?.encrypted, dataVolumes, providerConfig].some((field) => field !== undefined);
}

function machineDifference({ inputs }: PoolView, pool: WorkerPool): Difference | undefined {
  const kubernetes = parseVersion(pool.kubernetesVersion ?? "");
  const unset = pool.maximum === undefined ? undefined : null;
  const fields = [
    ["kubernetes.version", kubernetes && majorMinor(kubernetes), majorMinor(inputs.kubernetes)],
    ["machine.type", pool.machineType, inputs.machineType],
    ["machine.image.name", pool.machineImage?.name, inputs.imageName],
    ["machine.image.version", pool.machineImage?.version, inputs.imageVersion],
    ["volume.size", pool.volume?.size ?? unset, inputs.volumeSize],
    ["volume.type", pool.volume?.type ?? unset, inputs.volumeType],
  ] as const;
  const [field, before = null, after = null] =
    fields.find(([, seen, stored = null]) => seen !== undefined && seen !== stored) ?? [];
  return field && { field: poolField(pool.name, field), before, after };
}

/** gardenlet copies the volumes and `providerConfig` into the Worker as they are. */
function providerDifference({ view, hashVersion }: PoolState, pool: WorkerPool): Difference | undefined {
  if (!isWhole(pool)) return undefined;
  const stored = view.providerInputs;
  const providerInputs = {
    ...stored,
    encrypted: pool.volume?.encrypted,
    dataVolumes: pool.dataVolumes?.length ? pool.dataVolumes : undefined,
    providerConfig: sameValues(pool.providerConfig, stored.providerConfig)
      ? stored.providerConfig
      : pool.providerConfig,
  };
  const inWorker = { ...view, providerInputs };
  const { changes, doubts } = providerEffect([inWorker, hashVersion], [view, hashVersion]);
  const [reason] = [...changes, ...doubts];
  return reason && { field: reason.field, before: reason.before, after: reason.after };
}

/** Cluster and Worker are written by merge patches, so a null may survive in only one of them. */
function sameValues(left: object | undefined, right: object | undefined): boolean {
  if (!left || !right) return left === right;
  return sortedJson(leavesOf(left, "")) === sortedJson(leavesOf(right, ""));
}
