import { chainHash } from "../../../gardener/hash";
import {
  classElements1,
  type Elements,
  type Input,
  inPlaceElements,
  keyElements2,
  textsOf,
} from "../../../gardener/hash-inputs";
import type { CloudNames, ProviderPool } from "../../../gardener/providers/provider";
import { providerValues } from "../../../gardener/providers/table";
import type { Version } from "../../../gardener/version";
import type { HashVersion } from "../../../gardener/version-table";
import type { PoolView } from "./pool-view";

const INPUTS: readonly Input[] = [
  "kubernetes",
  "machineType",
  "image",
  "volumeSize",
  "volumeType",
  "cri",
  "caRotation",
  "serviceAccountRotation",
  "nodeLocalDns",
  "reservation",
  "evictionHard",
  "cpuManagerPolicy",
];

/** A view of a pool under one hash version. */
export type Hashed = readonly [view: PoolView, hashVersion: HashVersion];

/** Gardener's own inputs to the machine class, or to the in-place hash, that differ. Equal texts are no difference. */
export function changedInputs(before: Hashed, after: Hashed): Input[] {
  const [old, next] = [elementsOf(before), elementsOf(after)];
  const changed = INPUTS.filter((input) => old[input] !== next[input]);
  return changed.length > 0 && textsOf(old).join("\n") === textsOf(next).join("\n") ? [] : changed;
}

function elementsOf([{ inputs, behaviour }, hashVersion]: Hashed): Elements {
  if (inputs.inPlace) return inPlaceElements(inputs, behaviour);
  return hashVersion === 1 ? classElements1(inputs, behaviour) : keyElements2(inputs, behaviour);
}

export function providerPool([{ providerInputs, inputs, shoot }, hashVersion]: Hashed): ProviderPool {
  const { kubernetes, inPlace } = inputs;
  const { provider, encrypted, dataVolumes, providerConfig, infrastructureConfig } = providerInputs;
  const { annotations } = shoot.metadata;
  // A spread before further fields takes several times as long, and a calendar calls this 100,000 times.
  return {
    provider,
    encrypted,
    dataVolumes,
    providerConfig,
    infrastructureConfig,
    kubernetes,
    inPlace,
    hashVersion,
    annotations,
  };
}

/** The hash in the names of a pool's MachineClasses, by WorkerPoolHash. Undefined where an element is not known. */
export function classHash(hashed: Hashed, key: string, rules: Version, cloud?: CloudNames): string | undefined {
  const [{ inputs, behaviour }, hashVersion] = hashed;
  const values = providerValues({ ...providerPool(hashed), cloud }, rules);
  // At 1.119 the extensions were between two formulas for in-place pools.
  if (values.some(({ standIn }) => standIn) || (inputs.inPlace && !behaviour.has("inPlaceConstantKey")))
    return undefined;
  const added = values.map(({ text }) => text);
  const own = elementsOf(hashed);
  if (inputs.inPlace) return chainHash([key, chainHash(textsOf(own)).slice(0, 16), ...added]).slice(0, 5);
  if (hashVersion === 2) return chainHash([key, ...added]).slice(0, 5);
  const { kubernetes, machineType, image, volumeSize, volumeType, ...later } = own;
  const first = textsOf({ kubernetes, machineType, image, volumeSize, volumeType });
  return chainHash([...first, ...added, ...textsOf(later)]).slice(0, 5);
}

/** A class's name ends in its hash. On Azure the zone follows. */
export function parseClassName(name: string): { stem: string; hash: string; zone: string | undefined } | undefined {
  const [, stem, hash, zone] = /^(.+)-([\da-f]{5})(?:-z(\w+))?$/.exec(name) ?? [];
  return stem === undefined || hash === undefined ? undefined : { stem, hash, zone };
}
