// The parts of the hashed list that several extensions build alike.
import { sortedJson } from "../json-text";
import { type Block, type Config, isSet, mapping } from "./block";
import type { DataVolume, ProviderField, ProviderPool, Value } from "./provider";

type Scalar = string | boolean | undefined;

/** Unset ones add nothing, and no field is named: a number that moves to the next field leaves the hash as it is. */
export function valuesOf(field: ProviderField, scalars: readonly Scalar[]): Value[] {
  return scalars.filter(isSet).map((scalar) => ({ field, text: String(scalar) }));
}

export function rootEncryption({ encrypted }: ProviderPool): Value[] {
  return valuesOf("encrypted", [encrypted]);
}

/** In the order of the list, without names. */
export function volumesAsListed(pool: ProviderPool): Value[] {
  const scalars = (pool.dataVolumes ?? []).flatMap(({ size, type, encrypted }) => [size, type, encrypted]);
  return [...rootEncryption(pool), ...valuesOf("dataVolumes", scalars)];
}

export function volumesByName({ dataVolumes = [] }: ProviderPool, pick: (volume: DataVolume) => Scalar[]): Value[] {
  return valuesOf("dataVolumes", dataVolumes.toSorted(byName).flatMap(pick));
}

export function byName(left: { readonly name: string }, right: { readonly name: string }): number {
  return Number(left.name > right.name) - Number(left.name < right.name);
}

/** The bytes that a seed's API server hands out: Go's encoder sorts keys, and escapes what HTML would mind. */
export function wholeConfig(config: Config | undefined): Value[] {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return valuesOf("providerConfig", [config && sortedJson(config).replace(/[<>&\u2028\u2029]/g, escaped)]);
}

export function hasVirtualCapacity(config: Config | undefined): boolean {
  return isSet(mapping(config?.nodeTemplate).virtualCapacity);
}

/** A `nodeTemplate` that held nothing else goes with it. */
export function withoutVirtualCapacity(config: Config | undefined): Config | undefined {
  if (!hasVirtualCapacity(config)) return config;
  const { virtualCapacity: _unhashed, ...rest } = mapping(config?.nodeTemplate);
  return { ...config, nodeTemplate: Object.keys(rest).length > 0 ? rest : undefined };
}

export function capacity(config: Block): string[] {
  return config.within("nodeTemplate", (it) => [...it.amounts("capacity"), ...it.skip("virtualCapacity")]);
}
