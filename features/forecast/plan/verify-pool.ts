import type { PoolHashes } from "../../../gardener/pool-hashes";
import { hasConstantKey, poolKey } from "../../../gardener/pool-key";
import type { WorkerPool } from "../../../objects/worker";
import type { LiveShoot } from "./inputs";
import type { PoolState } from "./judge";
import { candidateStates, machineKeys, workerKey } from "./nodes-before";
import { type PoolView, shootName } from "./pool-view";
import { type Comparison, compareClasses, isRolling } from "./verify-classes";
import { workerDifference } from "./worker-difference";

/** An entry of `pools` in the JSON output of `shootwright verify`. */
export interface PoolVerification {
  readonly shoot: string;
  readonly pool: string;
  readonly result: "agrees" | "differs" | "unchecked";
  readonly comparisons: readonly Comparison[];
  /** Why the pool, or its machine class, was not checked. */
  readonly note?: string | undefined;
}

export function unchecked(shoot: string, pool: string, note: string): PoolVerification {
  return { shoot, pool, result: "unchecked", comparisons: [], note };
}

export function differs({ computed, held }: Comparison): boolean {
  return computed !== held;
}

/** `secret` is undefined where Secrets were not read. */
export function verifyPool(view: PoolView, live: LiveShoot, secret: PoolHashes | undefined): PoolVerification {
  const [shoot, pool] = [shootName(view.shoot), view.pool.name];
  const onMachines = machineKeys(live, pool);
  const updating = Object.values(live.shoot.status?.inPlaceUpdates?.pendingWorkerUpdates ?? {}).flat();
  if (onMachines.length > 1 || isRolling(view, live) || updating.includes(pool)) {
    return unchecked(shoot, pool, "its nodes are being replaced or updated");
  }
  const inWorker = live.worker?.spec.pools?.find(({ name }) => name === pool);
  const keys = [
    { what: "key in the Worker", held: inWorker && workerKey(inWorker) },
    { what: "key on the Machines", held: onMachines[0] },
  ].flatMap(({ what, held }) => (held === undefined ? [] : { what, held }));
  const state = stateOf(view, keys[0]?.held, secret);
  const classes = compareClasses(state, live, inWorker);
  const comparisons = [
    ...keys.map(({ what, held }) => ({ what, computed: state.key, held })),
    ...(secret ? compareSecret(state, secret) : []),
    ...compareWorker(state, live, inWorker),
    ...classes.comparisons,
  ];
  if (comparisons.length === 0) return unchecked(shoot, pool, `the seed holds no key for it, and ${classes.note}`);
  return { shoot, pool, result: comparisons.some(differs) ? "differs" : "agrees", comparisons, note: classes.note };
}

/** The hash version is the seed's to choose. A key's length tells it, also where the key is not ours. */
function stateOf(view: PoolView, keyInUse: string | undefined, secret: PoolHashes | undefined): PoolState {
  const byKey = keyInUse === undefined ? undefined : /-[\da-f]{16}$/.test(keyInUse) ? 2 : 1;
  const named = byKey ?? secret?.entries.get(view.pool.name)?.currentVersion;
  const possible = candidateStates(view).map(({ hashVersion }) => hashVersion);
  const hashVersion = possible.find((each) => each === named) ?? possible.at(-1) ?? 2;
  return { view, hashVersion, key: poolKey(view.inputs, hashVersion, view.behaviour) };
}

function compareSecret({ view, hashVersion, key }: PoolState, secret: PoolHashes): Comparison[] {
  const { inputs, behaviour } = view;
  if (!behaviour.has("poolHashesSecret") || hasConstantKey(inputs, behaviour)) return [];
  const entry = secret.entries.get(inputs.name);
  if (!entry) return secret.migrated ? [] : [{ what: "entry in the pool-hashes secret", computed: key, held: null }];
  return [
    { what: "hash version in the pool-hashes secret", computed: `${hashVersion}`, held: `${entry.currentVersion}` },
    ...candidateStates(view).flatMap((each) => {
      const held = entry.keys.get(each.hashVersion);
      const what = `version ${each.hashVersion} key in the pool-hashes secret`;
      return held === undefined && each.hashVersion !== hashVersion
        ? []
        : { what, computed: each.key, held: held ?? null };
    }),
  ];
}

function compareWorker(state: PoolState, { worker }: LiveShoot, inWorker: WorkerPool | undefined): Comparison[] {
  if (!inWorker) return worker ? [{ what: "pool in the Worker", computed: state.view.pool.name, held: null }] : [];
  const difference = workerDifference(state, inWorker);
  return difference
    ? [{ what: `${difference.field} in the Worker`, computed: difference.after, held: difference.before }]
    : [];
}
