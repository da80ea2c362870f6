import type { LiveConfig } from "../../../objects/operating-system-config";
import type { PoolForecast } from "../../forecast/plan/forecast";
import type { KeyUser } from "./keys-in-use";
import { hasOwnerLabel, isOurNodeObject } from "./marks";
import { configOnNodes } from "./running-nodes";
import { type PoolNodes, wantedNames } from "./shoot-nodes";
import { type StaleAction, staleConfigs } from "./stale-configs";

/** What becomes of the configs that are no longer wanted. Pulumi's own list says `delete` for those that stay too. */
export function describeStale(
  pools: readonly PoolNodes[],
  configs: readonly LiveConfig[],
  users: readonly KeyUser[],
): string[] {
  const wanted = wantedNames(pools);
  const fates = new Map<string, string[]>();
  const add = (fate: string, { metadata }: LiveConfig): void =>
    void fates.set(fate, [...(fates.get(fate) ?? []), metadata.name]);
  for (const stale of staleConfigs(configs, wanted, users)) add(fateOf(stale), stale.config);
  // Said once, at the take-over, since they may be someone else's for good.
  for (const config of configs.some(isOurNodeObject) ? [] : configs) {
    if (!hasOwnerLabel(config) && !wanted.includes(config.metadata.name)) add("left alone, as not the stack's", config);
  }
  return [...fates].map(([fate, names]) => `OperatingSystemConfigs ${fate}:\n${indented(names)}`);
}

/** The verdict of such a pool is about its key alone. */
export function describeLost(
  pools: readonly PoolNodes[],
  configs: readonly LiveConfig[],
  forecasts: readonly PoolForecast[],
): string[] {
  return pools
    .filter((pool) => forecasts.some(({ pool: name, verdict }) => name === pool.name && verdict === "none"))
    .filter((pool) => !configOnNodes(pool, configs))
    .map(({ name }) => `pool ${name} has no reconcile config to compare with, so files may change on its nodes`);
}

function fateOf(stale: StaleAction): string {
  if (stale.action === "delete") return "deleted, since nothing uses their key";
  const note = stale.action === "retire" ? " (Pulumi's `delete` only forgets them)" : "";
  return `kept as they are while ${stale.user} uses their key${note}`;
}

function indented(names: readonly string[]): string {
  return names
    .map((name) => `  ${name}`)
    .sort()
    .join("\n");
}
