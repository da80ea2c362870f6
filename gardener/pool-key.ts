// Matches Key, KeyV1, KeyV2 and keySuffix of the operatingsystemconfig component, Gardener 1.47 to 1.149.
import { chainHash, sha256 } from "./hash";
import { FUTURE_TIME, type HashInputs, hashedCri, keyElements2, textsOf } from "./hash-inputs";
import { majorMinor } from "./version";
import type { Behaviour, HashVersion } from "./version-table";

export interface ConfigNames {
  readonly provision: string;
  readonly reconcile: string;
}

/** Whether the pool's key is the same whatever its settings and hash version. */
export function hasConstantKey({ inPlace }: HashInputs, behaviour: Behaviour): boolean {
  return inPlace && behaviour.has("inPlaceConstantKey");
}

/** Whether gardenlet writes OperatingSystemConfigs for the pool. */
export function getsConfigs({ imageName }: HashInputs, behaviour: Behaviour): boolean {
  return imageName !== undefined || !behaviour.has("skipsPoolWithoutImage");
}

/** One forecast asks for a pool's key several times in a row, and for the same shoot's other pools in between. */
const recent: { readonly inputs: HashInputs; readonly behaviour: Behaviour; readonly digest: string }[] = [];
const MOST_RECENT = 32;

function digest2(inputs: HashInputs, behaviour: Behaviour): string {
  const known = recent.findLast((it) => it.inputs === inputs && it.behaviour === behaviour);
  if (known) return known.digest;
  const digest = chainHash(textsOf(keyElements2(inputs, behaviour))).slice(0, 16);
  if (recent.push({ inputs, behaviour, digest }) > MOST_RECENT) recent.shift();
  return digest;
}

export function poolKey(inputs: HashInputs, hashVersion: HashVersion, behaviour: Behaviour): string {
  const prefix = `${behaviour.nodeAgent ? "gardener-node-agent" : "cloud-config"}-${inputs.name}`;
  if (hasConstantKey(inputs, behaviour)) return prefix;
  if (hashVersion === 2) return `${prefix}-${digest2(inputs, behaviour)}`;
  const minor = inputs.inPlace && behaviour.has("inPlaceShortKey1") ? "" : majorMinor(inputs.kubernetes);
  return `${prefix}-${sha256(minor + (hashedCri(inputs, behaviour) ?? "")).slice(0, 5)}`;
}

/** False where the key holds the time of a rotation that has not started. `poolKey` then gives only a stand-in. */
export function isKeyKnown(inputs: HashInputs, hashVersion: HashVersion): boolean {
  return (
    hashVersion === 1 || inputs.inPlace || ![inputs.caRotation, inputs.serviceAccountRotation].includes(FUTURE_TIME)
  );
}

export function configNames(inputs: HashInputs, hashVersion: HashVersion, behaviour: Behaviour): ConfigNames {
  const named = hashVersion === 1 && inputs.imageName !== undefined && !hasConstantKey(inputs, behaviour);
  const base = poolKey(inputs, hashVersion, behaviour) + (named ? `-${inputs.imageName}` : "");
  return { provision: `${base}-${behaviour.nodeAgent ? "init" : "downloader"}`, reconcile: `${base}-original` };
}

/** The hash versions that a pool can be on under this Gardener. */
export function possibleHashVersions(inputs: HashInputs, behaviour: Behaviour): HashVersion[] {
  if (hasConstantKey(inputs, behaviour) || !behaviour.has("hashVersion1")) return [2];
  return behaviour.has("hashVersion2") ? [1, 2] : [1];
}

/** The key in the name of one of the pool's OperatingSystemConfigs; undefined for another pool's. */
export function keyInConfigName(pool: string, configName: string): string | undefined {
  const prefix = [`gardener-node-agent-${pool}`, `cloud-config-${pool}`].find((text) => configName.startsWith(text));
  if (prefix === undefined) return undefined;
  const match = /^(?:(-[\da-f]{16})|(-[\da-f]{5})(?:-.+)?)?-(?:init|downloader|original)$/.exec(
    configName.slice(prefix.length),
  );
  return match ? prefix + (match[1] ?? match[2] ?? "") : undefined;
}
