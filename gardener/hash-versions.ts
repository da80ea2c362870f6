// Matches updateHashVersioningSecret and MigrateWorkerPoolHashes, Gardener 1.97 to 1.145.
import type { HashInputs } from "./hash-inputs";
import type { PoolHashEntry, PoolHashes } from "./pool-hashes";
import { getsConfigs, hasConstantKey, poolKey, possibleHashVersions } from "./pool-key";
import type { Behaviour, HashVersion } from "./version-table";

export interface HashVersionChoice {
  readonly hashVersion: HashVersion;
  /** `fixed`: this Gardener, or this kind of pool, has no choice. */
  readonly because: "fixed" | "no-entry" | "placeholder" | "match" | "mismatch";
  /** What the secret holds for the pool afterwards. */
  readonly entry: PoolHashEntry | undefined;
}

/** The hash version of a pool after one reconcile, or the stored version on which that reconcile fails. */
export function chooseHashVersion(
  inputs: HashInputs,
  secret: PoolHashes,
  behaviour: Behaviour,
): HashVersionChoice | { readonly unsupported: number } {
  const latest = behaviour.latestHashVersion;
  if (hasConstantKey(inputs, behaviour)) return { hashVersion: 2, because: "fixed", entry: undefined };
  if (!behaviour.has("poolHashesSecret") || !getsConfigs(inputs, behaviour)) {
    return { hashVersion: latest, because: "fixed", entry: undefined };
  }
  const placeholder = secret.migrated && behaviour.has("migratedPlaceholder");
  const stored = secret.entries.get(inputs.name);
  if (!placeholder) {
    return stored ? advance(inputs, stored, behaviour) : choice(inputs, latest, "no-entry", behaviour);
  }
  // The step that expands the placeholder runs before gardenlet has read the rotation times.
  const timeless = { ...inputs, caRotation: undefined, serviceAccountRotation: undefined };
  const early = stored ? advance(timeless, stored, behaviour) : choice(timeless, 1, "placeholder", behaviour);
  if ("unsupported" in early) return early;
  const late = advance(inputs, early.entry, behaviour);
  return "unsupported" in late ? late : { ...late, because: "placeholder" };
}

type Stored = HashVersionChoice & { readonly entry: PoolHashEntry };

function advance(inputs: HashInputs, stored: PoolHashEntry, behaviour: Behaviour): Stored | { unsupported: number } {
  const known = possibleHashVersions(inputs, behaviour);
  // Beside an unknown version, a mismatch wins only if Go's map order visits it first. A retry soon does.
  if (hasMismatch(inputs, stored, behaviour)) return choice(inputs, behaviour.latestHashVersion, "mismatch", behaviour);
  const unsupported = [...stored.keys.keys()].find((version) => !known.some((candidate) => candidate === version));
  const current = known.find((candidate) => candidate === stored.currentVersion);
  if (unsupported !== undefined || current === undefined) return { unsupported: unsupported ?? stored.currentVersion };
  return choice(inputs, current, "match", behaviour);
}

/** Whether a stored key differs from the one that these inputs give. */
function hasMismatch(inputs: HashInputs, { keys }: PoolHashEntry, behaviour: Behaviour): boolean {
  return possibleHashVersions(inputs, behaviour).some(
    (version) => keys.has(version) && keys.get(version) !== poolKey(inputs, version, behaviour),
  );
}

function choice(
  inputs: HashInputs,
  hashVersion: HashVersion,
  because: Stored["because"],
  behaviour: Behaviour,
): Stored {
  const versions = [...new Set([hashVersion, behaviour.latestHashVersion])];
  const keys = new Map(versions.map((version) => [version, poolKey(inputs, version, behaviour)]));
  return { hashVersion, because, entry: { name: inputs.name, currentVersion: hashVersion, keys } };
}
