import type { PoolHashEntry, PoolHashes } from "../../../gardener/pool-hashes";
import { hasConstantKey, poolKey, possibleHashVersions } from "../../../gardener/pool-key";
import { KEY_LABEL, type WorkerPool } from "../../../objects/worker";
import type { Reason } from "./forecast";
import type { LiveShoot } from "./inputs";
import { type PoolState, SECRET_FIELD } from "./judge";
import { type PoolView, poolField } from "./pool-view";
import { workerDifference } from "./worker-difference";

/** What is known about the nodes that a pool has now. */
export interface NodesBefore {
  readonly name: string;
  /** Undefined for a pool that has nodes and is not in the live Shoot. */
  readonly view: PoolView | undefined;
  /** One state if it is known; each possible one if it is not; none if the nodes fit no state. */
  readonly states: readonly PoolState[];
  /** The key that the nodes use, if known. */
  readonly key: string | undefined;
  /** Why there is not exactly one state. */
  readonly doubt?: Reason;
}

const PENDING = "Either a reconcile is still pending, or this program no longer computes what Gardener does.";
const RETRY = "Forecast again once the shoot has been reconciled. If it stays so, please report it.";

export function knownNodes(state: PoolState): NodesBefore {
  return { name: state.view.pool.name, view: state.view, states: [state], key: state.key };
}

/** Every state that the pool's settings allow. */
export function candidateStates(view: PoolView): PoolState[] {
  const { inputs, behaviour } = view;
  return possibleHashVersions(inputs, behaviour).map((hashVersion) => ({
    view,
    hashVersion,
    key: poolKey(inputs, hashVersion, behaviour),
  }));
}

/** The pools that have nodes. A Worker is believed first, then Machines, then the secret. */
export function nodesBefore(live: LiveShoot, views: readonly PoolView[], secret: PoolHashes): NodesBefore[] {
  if (!live.worker) return views.map((view) => withoutWorker(view, machineKeys(live, view.pool.name), secret));
  return (live.worker.spec.pools ?? []).map((pool) => {
    const view = views.find((candidate) => candidate.pool.name === pool.name);
    return view ? fromWorker(view, pool) : strayNodes(pool.name, workerKey(pool));
  });
}

export function workerKey(pool: WorkerPool): string | undefined {
  return pool.nodeAgentSecretName ?? pool.labels?.[KEY_LABEL];
}

export function machineKeys({ machines = [] }: LiveShoot, pool: string): string[] {
  const keys = machines.flatMap((machine) => (machine.pool === pool ? (machine.key ?? []) : []));
  return [...new Set(keys)].sort();
}

export function strayNodes(name: string, key: string | undefined): NodesBefore {
  const note = "The pool has nodes, but is not in the live Shoot.";
  const doubt: Reason = {
    cause: "drift",
    field: poolField(name),
    before: key ?? null,
    after: null,
    note,
    advice: RETRY,
  };
  return { name, view: undefined, states: [], key, doubt };
}

export function driftedNodes(view: PoolView, key: string, source: string): NodesBefore {
  const expected = candidateStates(view).map((state) => state.key);
  const note = `No hash version of the live Shoot gives the key in use. ${PENDING}`;
  const doubt: Reason = {
    cause: "drift",
    field: `key in ${source}`,
    before: key,
    after: expected.join(" or "),
    note,
    advice: RETRY,
  };
  return { name: view.pool.name, view, states: [], key, doubt };
}

function fromWorker(view: PoolView, pool: WorkerPool): NodesBefore {
  const key = workerKey(pool);
  // An older Worker names no key. Had the pool been on version 2, it would.
  const state = candidateStates(view).find((it) => (key === undefined ? it.hashVersion === 1 : it.key === key));
  if (!state) return driftedNodes(view, key ?? "a version 1 key", "the Worker");
  const difference = workerDifference(state, pool);
  if (!difference) return knownNodes(state);
  const note = "The Worker differs from the live Shoot here, so a reconcile is still pending.";
  return { ...knownNodes(state), states: [], doubt: { cause: "drift", ...difference, note, advice: RETRY } };
}

export function withoutWorker(view: PoolView, keysInUse: readonly string[], secret: PoolHashes): NodesBefore {
  const states = candidateStates(view);
  const hasSecret = view.behaviour.has("poolHashesSecret") && !hasConstantKey(view.inputs, view.behaviour);
  const stored = hasSecret ? storedState(states, secret.entries.get(view.pool.name)) : undefined;
  const [anyKey] = keysInUse;
  if (anyKey !== undefined) {
    // During a rollout Machines have both keys, and the newer one counts.
    const state = [...(stored ? [stored] : []), ...states.toReversed()].find(({ key }) => keysInUse.includes(key));
    return state ? knownNodes(state) : driftedNodes(view, anyKey, "the Machines");
  }
  const placeholder = secret.migrated && view.behaviour.has("migratedPlaceholder");
  const state = stored ?? (states.length === 1 || placeholder ? states[0] : undefined);
  if (state) return knownNodes(state);
  const doubt: Reason = {
    cause: "lost-secret",
    field: SECRET_FIELD,
    before: null,
    after: null,
    note: "No entry of the secret, and no Worker, tells which hash version the nodes are on. On the other one they roll.",
    advice:
      "Save the pool-hashes secrets and the Workers with the live state. If the seed has neither, wait for gardenlet to reconcile the shoot.",
  };
  return { name: view.pool.name, view, states, key: undefined, doubt };
}

function storedState(states: readonly PoolState[], entry: PoolHashEntry | undefined): PoolState | undefined {
  const state = states.find(({ hashVersion }) => hashVersion === entry?.currentVersion);
  return state && { ...state, key: entry?.keys.get(state.hashVersion) ?? state.key };
}
