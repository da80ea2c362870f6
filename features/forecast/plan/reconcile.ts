import { type Checked, error, type Finding } from "../../../findings/finding";
import { chooseHashVersion } from "../../../gardener/hash-versions";
import { encodePoolHashes, POOL_HASHES_SECRET, type PoolHashes } from "../../../gardener/pool-hashes";
import { configNames, getsConfigs, isKeyKnown, poolKey } from "../../../gardener/pool-key";
import type { Behaviour } from "../../../gardener/version-table";
import type { ShootSummary } from "./forecast";
import type { NextState } from "./judge";
import type { PoolView } from "./pool-view";

export interface SecretOwner {
  readonly shoot: string;
  readonly namespace: string;
}

/** The state of each pool after one reconcile, or the error on which that reconcile fails. */
export function reconcile(views: readonly PoolView[], secret: PoolHashes, owner: SecretOwner): Checked<NextState[]> {
  const states: NextState[] = [];
  for (const view of views) {
    const choice = chooseHashVersion(view.inputs, secret, view.behaviour);
    if ("unsupported" in choice) {
      const problem = `pool ${view.pool.name} has the unsupported hash version ${choice.unsupported}`;
      return { value: undefined, findings: [corruptSecret(owner, problem)] };
    }
    const key = choice.entry?.keys.get(choice.hashVersion) ?? poolKey(view.inputs, choice.hashVersion, view.behaviour);
    states.push({ ...choice, view, key });
  }
  return { value: states, findings: [] };
}

export function corruptSecret({ shoot, namespace }: SecretOwner, problem: string): Finding {
  const message = `secret ${namespace}/${POOL_HASHES_SECRET} fails every reconcile: ${problem}`;
  const fix = "Repair its pools key, keeping each pool's currentVersion. Deleting the secret can roll every pool.";
  return error("pool-hashes-corrupt", shoot, message, fix);
}

export function shootSummaryOf(shoot: string, states: readonly NextState[], behaviour: Behaviour): ShootSummary {
  const entries = states.flatMap(({ entry }) => entry ?? []);
  const keysKnown = states.every(({ view, hashVersion }) => isKeyKnown(view.inputs, hashVersion));
  const storedKnown = states.every(({ view, entry }) => !entry?.keys.has(2) || isKeyKnown(view.inputs, 2));
  const names = states
    .filter(({ view }) => getsConfigs(view.inputs, behaviour))
    .flatMap(({ view, hashVersion }) => Object.values(configNames(view.inputs, hashVersion, behaviour)));
  // gardenlet skips the whole step for a workerless Shoot.
  const written = behaviour.has("poolHashesSecret") && states.length > 0;
  return {
    shoot,
    poolHashes: written && storedKnown ? encodePoolHashes(entries) : null,
    operatingSystemConfigs: keysKnown ? names.sort() : null,
  };
}
