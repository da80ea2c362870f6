// `shootwright/keys`: what Gardener computes, to the byte. Pure, and free of Pulumi.
export { goTimeText } from "../gardener/go-time";
export type { HashInputs } from "../gardener/hash-inputs";
export { chooseHashVersion } from "../gardener/hash-versions";
export {
  decodePoolHashes,
  encodePoolHashes,
  POOL_HASHES_SECRET,
  type PoolHashEntry,
  type PoolHashes,
} from "../gardener/pool-hashes";
export { type ConfigNames, configNames, poolKey } from "../gardener/pool-key";
export { addQuantities, formatQuantity, parseQuantity, type Quantity } from "../gardener/quantity";
export { parseVersion, type Version } from "../gardener/version";
export { type Behaviour, behaviourOf, type FeatureGates, type HashVersion } from "../gardener/version-table";
