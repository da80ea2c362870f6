import type { PoolHashEntry, PoolHashes } from "../../../gardener/pool-hashes";
import { keyInConfigName } from "../../../gardener/pool-key";
import type { WorkerPool } from "../../../objects/worker";
import type { Reason } from "../../forecast/plan/forecast";
import type { LiveShoot, OwnedInput } from "../../forecast/plan/inputs";
import {
  candidateStates,
  driftedNodes,
  knownNodes,
  machineKeys,
  type NodesBefore,
  nodesBefore,
  strayNodes,
  withoutWorker,
  workerKey,
} from "../../forecast/plan/nodes-before";
import type { PoolView } from "../../forecast/plan/pool-view";
import type { PoolRecord } from "./record";

export interface OwnedEvidence {
  readonly input: OwnedInput;
  readonly records: readonly PoolRecord[];
  readonly secret: PoolHashes;
  /** The pools of the Cluster's Shoot. It lacks the stack's edits, and may hold edits from the garden that no node has. */
  readonly inCluster: readonly PoolView[];
  readonly wanted: readonly PoolView[];
}

/** Whether anything but the Cluster shows that the shoot has been reconciled. */
export function showsNodes({ live, operatingSystemConfigs }: OwnedInput): boolean {
  return live.poolHashes !== undefined || !!live.worker || !!live.machines?.length || operatingSystemConfigs.length > 0;
}

/** The pools of an owned shoot that have nodes: by their records, and otherwise by what the namespace shows. */
export function ownedNodes(evidence: OwnedEvidence): NodesBefore[] {
  const { input, records, inCluster, wanted } = evidence;
  const recorded = records.map(knownNodes);
  if (!showsNodes(input)) return recorded;
  const inWorker = input.live.worker?.spec.pools?.map(({ name }) => name) ?? [];
  // Once the stack has written, the Cluster and the Worker may list pools that it has removed since.
  const others = records.length > 0 ? [] : [...inCluster.map(({ pool }) => pool.name), ...inWorker];
  const unrecorded = [...new Set([...wanted.map(({ pool }) => pool.name), ...others, ...withConfigs(evidence)])]
    .filter((name) => !recorded.some((nodes) => nodes.name === name))
    .flatMap((name) => unrecordedNodes(name, evidence) ?? []);
  return [...recorded, ...unrecorded];
}

function withConfigs({ input, inCluster }: OwnedEvidence): string[] {
  return inCluster.map(({ pool }) => pool.name).filter((name) => configKeys(input, name).length > 0);
}

function configKeys({ operatingSystemConfigs }: OwnedInput, pool: string): string[] {
  return [...new Set(operatingSystemConfigs.flatMap((name) => keyInConfigName(pool, name) ?? []))].sort();
}

/** A pool that is being adopted, or whose record was deleted with its OperatingSystemConfig. */
function unrecordedNodes(
  name: string,
  { input, records, secret, inCluster, wanted }: OwnedEvidence,
): NodesBefore | undefined {
  const { live } = input;
  const [old, next] = [inCluster, wanted].map((views) => views.find(({ pool }) => pool.name === name));
  const inWorker = live.worker?.spec.pools?.find((pool) => pool.name === name);
  // The secret comes last: it is written first, so after a crash it is ahead of the nodes.
  const sources = [(inWorker && workerKey(inWorker)) ?? [], machineKeys(live, name), configKeys(input, name)];
  const keys = sources.map((source) => [source].flat()).find((source) => source.length > 0) ?? [];
  const fits = (view: PoolView | undefined, among: readonly string[]): boolean =>
    view !== undefined && candidateStates(view).some(({ key }) => among.includes(key));

  if (keys.length > 0 && !fits(old, keys)) {
    // A key that only the manifest gives was written by the stack, whose record of it is lost. At version 2 the key
    // vouches for all but the provider's part, and for that the Worker, or else the Cluster, is the last witness.
    const witness = old ?? next;
    const view = next &&
      witness && { ...next, providerInputs: { ...witness.providerInputs, ...providerSettings(inWorker) } };
    const state =
      view && !view.inputs.inPlace && candidateStates(view).find((it) => it.hashVersion === 2 && keys.includes(it.key));
    if (state && keys.length === 1) return unlessAhead(knownNodes(state), live);
    return old ? driftedNodes(old, keys[0] ?? "", "the namespace") : strayNodes(name, keys[0]);
  }
  if (!old) return inWorker && strayNodes(name, undefined);
  const neverWritten = records.length > 0 ? !secret.entries.has(name) : live.worker !== undefined;
  if (!inWorker && keys.length === 0 && neverWritten) return undefined;
  const nodes = inWorker
    ? nodesBefore(live, [old], secret).find((it) => it.name === name)
    : withoutWorker(old, keys, secret);
  return nodes && unlessAhead(nodes, live);
}

/** Nothing, for an excerpt of a Worker. */
function providerSettings(pool: WorkerPool | undefined): Partial<PoolView["providerInputs"]> {
  if (pool?.maximum === undefined) return {};
  const { volume, dataVolumes, providerConfig } = pool;
  return { encrypted: volume?.encrypted, dataVolumes: dataVolumes?.length ? dataVolumes : undefined, providerConfig };
}

/**
 * gardenlet copies an ignored or failed Shoot into its Cluster without reconciling it. No key shows all that replaces
 * nodes, so only a Worker can then vouch for the Cluster.
 */
function unlessAhead(nodes: NodesBefore, { shoot: { metadata, status }, worker }: LiveShoot): NodesBefore {
  const { generation = 0 } = metadata;
  const { observedGeneration = generation, lastOperation } = status ?? {};
  const reconciled = observedGeneration >= generation && lastOperation?.state !== "Failed";
  const vouched = worker?.spec.pools?.some(({ name, maximum }) => name === nodes.name && maximum !== undefined);
  if (reconciled || vouched || nodes.states.length === 0) return nodes;
  const doubt: Reason = {
    cause: "drift",
    field: "metadata.generation in the Cluster",
    before: null,
    after: String(generation),
    note: "No reconcile has finished this generation of the Shoot, so the nodes may have been made from other settings.",
    advice: "Let the plan read the shoot's Worker, which tells what the nodes were made from.",
  };
  return { ...nodes, states: [], doubt };
}

/** The secret as the stack left it. An entry that was lost, edited or written ahead of a crash does not count. */
export function trustedSecret({ input, records, secret }: OwnedEvidence, before: readonly NodesBefore[]): PoolHashes {
  const entries = new Map(secret.entries);
  const startAt = (name: string, currentVersion: number): PoolHashEntry => ({ name, currentVersion, keys: new Map() });
  if (input.adopt && (input.live.poolHashes === undefined || records.length > 0)) {
    for (const {
      name,
      states: [state, other],
    } of before) {
      // With its key stored, a pool moves on as soon as that key changes, as it would have under gardenlet.
      if (state?.hashVersion === 1 && !other && !entries.has(name)) {
        entries.set(name, { ...startAt(name, 1), keys: new Map([[1, state.key]]) });
      }
    }
  }
  for (const { view, entry, hashVersion } of records)
    entries.set(view.pool.name, entry ?? startAt(view.pool.name, hashVersion));
  return { entries, migrated: secret.migrated };
}
