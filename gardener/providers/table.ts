// The provider extensions whose hashes are known, and the releases that stand for all that hash alike.
import { sortedJson } from "../json-text";
import { atLeast, compareVersions, type Version, version } from "../version";
import { alicloud } from "./alicloud";
import { aws } from "./aws";
import { azure, SCALE_SET_ANNOTATION } from "./azure";
import { Block } from "./block";
import { gcp } from "./gcp";
import { openstack } from "./openstack";
import type { Provider, ProviderPool, Value } from "./provider";
import { wholeConfig } from "./values";

export const PROVIDERS: ReadonlyMap<string, Provider> = new Map(
  Object.entries({ aws, gcp, azure, openstack, alicloud }),
);

/** Gardener's own test provider adds nothing, and has no releases of its own. */
export const LOCAL = "local";

/** Whether the provider's admission refuses edits to an in-place pool's volumes and config, and to any pool's zones. */
export function isCloudProvider(type: string): boolean {
  return PROVIDERS.has(type);
}

/** Whether a Shoot's annotation may bear on a hash. Extensions name such ones for the worker's hash. */
export function isProviderAnnotation(key: string): boolean {
  return key === SCALE_SET_ANNOTATION || /\/[a-z-]*(worker|pool|machine)[a-z-]*hash$/.test(key);
}

/** The turns whose rules a release may follow: mostly one, and none if the provider or the release is not known. */
export function rulesOf(type: string, release: Version): Version[] {
  if (type === LOCAL) return [release];
  const provider = PROVIDERS.get(type);
  if (!provider || compareVersions(release, version(provider.newest)) > 0) return [];
  const passed = provider.turns.findLast((turn) => atLeast(release, turn.release));
  const open = provider.turns.filter((turn) => atLeast(release, turn.earliest ?? turn.release));
  return passed ? open.slice(open.indexOf(passed)).map((turn) => version(turn.release)) : [];
}

/** For a release that nobody names: the turn that was current when `running` came out, and all later ones that fit. */
export function fittingRules(type: string, running: Version, target: Version): Version[] {
  if (type === LOCAL) return [target];
  const turns = PROVIDERS.get(type)?.turns ?? [];
  const current = turns.findLastIndex(({ gardener }) => gardener <= Math.min(running.minor, target.minor));
  return turns
    .slice(Math.max(current, 0))
    .filter(({ gardener, needsGardener }) => !needsGardener || gardener <= target.minor)
    .map(({ release }) => version(release));
}

/** What a known provider's hash holds beyond Gardener's own inputs, in order. `rules` is one of `rulesOf`. */
export function providerValues(pool: ProviderPool, rules: Version): Value[] {
  const provider = PROVIDERS.get(pool.provider);
  if (pool.inPlace) return provider?.inPlaceValues?.(pool) ?? [];
  if (pool.hashVersion === 1) {
    const keepsConfig = provider?.keepsConfigAtVersion1?.(pool, rules) ?? true;
    return [...(keepsConfig ? wholeConfig(pool.providerConfig) : []), ...(provider?.values(pool, rules) ?? [])];
  }
  if (!provider || atLeast(rules, provider.hashVersion2From)) return provider?.values(pool, rules) ?? [];
  const formula: Value = { field: "providerConfig", text: "hashed by version 1", standIn: true };
  return [formula, ...providerValues({ ...pool, hashVersion: 1 }, rules)];
}

/** The `providerConfig` fields that no known release has. A later one may hash them. */
export function unknownFields({ provider, providerConfig, inPlace }: ProviderPool): string {
  const read = PROVIDERS.get(provider)?.readConfig;
  if (!read || inPlace) return "";
  const config = new Block(providerConfig);
  config.skip("apiVersion", "kind");
  read(config);
  return sortedJson(config.unread());
}
