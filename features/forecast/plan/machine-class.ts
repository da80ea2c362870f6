import {
  classElements1,
  type Elements,
  type Input,
  inPlaceElements,
  keyElements2,
  textsOf,
} from "../../../gardener/hash-inputs";
import { type Extras, inPlaceExtras, type ProviderField, providerExtras } from "../../../gardener/provider-extras";
import type { HashVersion } from "../../../gardener/version-table";
import type { PoolView } from "./pool-view";

const PROVIDER_FIELDS: readonly ProviderField[] = [
  "encrypted",
  "dataVolumes",
  "providerConfig",
  "infrastructureConfig",
];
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

/** The provider's inputs that differ. */
export function changedExtras(before: Hashed, after: Hashed, kind: keyof Extras): ProviderField[] {
  if (before[1] === after[1] && isUntouched(before[0], after[0])) return [];
  const [old, next] = [extrasOf(before)[kind], extrasOf(after)[kind]];
  return PROVIDER_FIELDS.filter((field) => old?.[field] !== next?.[field]);
}

/** Most pools of a fleet have no manifest, so both views hold the very same values. */
function isUntouched(before: PoolView, after: PoolView): boolean {
  const [old, next] = [before.providerInputs, after.providerInputs];
  return before.pool === after.pool && PROVIDER_FIELDS.every((field) => old[field] === next[field]);
}

function elementsOf([{ inputs, behaviour }, hashVersion]: Hashed): Elements {
  if (inputs.inPlace) return inPlaceElements(inputs, behaviour);
  return hashVersion === 1 ? classElements1(inputs, behaviour) : keyElements2(inputs, behaviour);
}

function extrasOf([{ inputs, providerInputs }, hashVersion]: Hashed): Extras {
  return inputs.inPlace
    ? inPlaceExtras(providerInputs)
    : providerExtras(providerInputs, hashVersion, inputs.kubernetes);
}
