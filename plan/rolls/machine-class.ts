import {
  classElements1,
  type Elements,
  type Input,
  inPlaceElements,
  keyElements2,
  textsOf,
} from "../../gardener/hash-inputs";
import { type Extras, inPlaceExtras, type ProviderField, providerExtras } from "../../gardener/provider-extras";
import type { HashVersion } from "../../gardener/version-table";
import type { PoolView } from "./pool-view";

/** What a pool's nodes are replaced for, or drained for if it is updated in place, when it changes. */
export interface MachineClass {
  readonly elements: Elements;
  readonly extras: Extras;
}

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

export function machineClass({ inputs, providerInputs, behaviour }: PoolView, hashVersion: HashVersion): MachineClass {
  if (inputs.inPlace) return { elements: inPlaceElements(inputs, behaviour), extras: inPlaceExtras(providerInputs) };
  return {
    elements: hashVersion === 1 ? classElements1(inputs, behaviour) : keyElements2(inputs, behaviour),
    extras: providerExtras(providerInputs, hashVersion, inputs.kubernetes),
  };
}

/** Empty where the hashed texts are the same, even if they come from other inputs. */
export function changedInputs(before: MachineClass, after: MachineClass): Input[] {
  if (textsOf(before.elements).join("\n") === textsOf(after.elements).join("\n")) return [];
  return INPUTS.filter((input) => before.elements[input] !== after.elements[input]);
}

export function changedExtras(before: MachineClass, after: MachineClass, kind: keyof Extras): ProviderField[] {
  return PROVIDER_FIELDS.filter((field) => before.extras[kind]?.[field] !== after.extras[kind]?.[field]);
}
