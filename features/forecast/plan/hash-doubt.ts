// Up to Gardener 1.145 a pool's hash version is stored in its seed, so a garden does not tell it.
import { NO_POOL_HASHES, type PoolHashEntry, type PoolHashes } from "../../../gardener/pool-hashes";
import { getsConfigs, hasConstantKey, poolKey } from "../../../gardener/pool-key";
import type { Behaviour, HashVersion } from "../../../gardener/version-table";
import { approvalId } from "./approval-id";
import { type Change, type Forecast, isDisruptive, type PoolForecast, type Reason } from "./forecast";
import type { PoolView } from "./pool-view";

/** The versions whose keys an entry holds, the current one first. With the gate on, gardenlet adds that of version 2. */
const ENTRIES: readonly (readonly [HashVersion, ...HashVersion[]])[] = [[1], [1, 2], [2]];

/** Each secret that gardenlet may have written for these pools. That of a new shoot is first. */
export function possibleSecrets(views: readonly PoolView[], behaviour: Behaviour): PoolHashes[] {
  if (!behaviour.has("poolHashesSecret")) return [NO_POOL_HASHES];
  const keyed = views.filter(({ inputs }) => getsConfigs(inputs, behaviour) && !hasConstantKey(inputs, behaviour));
  const entries = ENTRIES.filter((versions) => behaviour.has("hashVersion2") || !versions.includes(2));
  const written = (behaviour.latestHashVersion === 2 ? entries.toReversed() : entries).map((versions): PoolHashes => {
    const entryOf = ({ inputs }: PoolView): [string, PoolHashEntry] => {
      const keys = new Map(versions.map((version) => [version, poolKey(inputs, version, behaviour)]));
      return [inputs.name, { name: inputs.name, currentVersion: versions[0], keys }];
    };
    return { entries: new Map(keyed.map(entryOf)), migrated: false };
  });
  return behaviour.has("migratedPlaceholder") ? [...written, { ...NO_POOL_HASHES, migrated: true }] : written;
}

/** What holds in each of the forecasts of one shoot. A pool on which they differ is `unknown`. */
export function commonForecast(first: Forecast, others: readonly Forecast[]): Forecast {
  if (others.length === 0) return first;
  const pools = first.pools.map((pool) =>
    commonPool(
      pool,
      others.flatMap((other) => other.pools.find((it) => it.pool === pool.pool) ?? []),
    ),
  );
  const shoots = first.shoots.map((summary) => {
    const shared = <Key extends keyof typeof summary>(key: Key): (typeof summary)[Key] | null =>
      others.every(({ shoots: [other] }) => String(other?.[key]) === String(summary[key])) ? summary[key] : null;
    return { ...summary, poolHashes: shared("poolHashes"), operatingSystemConfigs: shared("operatingSystemConfigs") };
  });
  const findings = first.findings.filter(({ code, subject }) =>
    others.every((other) => other.findings.some((it) => it.code === code && it.subject === subject)),
  );
  return { pools, shoots, findings };
}

/** For a shoot that nothing changes, one of the secrets gives the verdicts of all, but not their keys. */
export function withoutKeys({ pools, shoots, findings }: Forecast): Forecast {
  const none = { before: null, after: null };
  return {
    pools: pools.map((pool) => ({ ...pool, key: none, hashVersion: none })),
    shoots: shoots.map(({ shoot }) => ({ shoot, poolHashes: null, operatingSystemConfigs: null })),
    findings,
  };
}

/**
 * With no change at all, the question is what the next reconcile does by itself. Only the seed's secret answers that.
 * Nobody's change causes it, so it needs no approval.
 */
export function withSecretInDoubt(forecast: Forecast): Forecast {
  const doubted = (pool: PoolForecast): PoolForecast =>
    isDisruptive(pool.verdict) ? pool : { ...pool, verdict: "unknown", underway: true, reasons: [UNREAD_SECRET] };
  return { ...forecast, pools: forecast.pools.map(doubted) };
}

function commonPool(first: PoolForecast, others: readonly PoolForecast[]): PoolForecast {
  const all = [first, ...others];
  const known = {
    key: commonChange(all.map(({ key }) => key)),
    hashVersion: commonChange(all.map(({ hashVersion }) => hashVersion)),
  };
  const hit = all.filter(({ verdict }) => isDisruptive(verdict));
  const [worst] = hit;
  if (!worst) return { ...(all.find(({ verdict }) => verdict === "live") ?? first), ...known };
  const underway = hit.every((pool) => pool.underway);
  if (all.every(({ verdict }) => verdict === first.verdict)) return { ...first, ...known, underway };
  const id = approvalId(first.shoot, first.pool, ["unknown", hit.map((pool) => pool.id).sort()]);
  return {
    ...worst,
    ...known,
    verdict: "unknown",
    id,
    reasons: [DOUBT, ...worst.reasons],
    underway,
    related: undefined,
  };
}

function commonChange<T>(changes: readonly Change<T>[]): Change<T> {
  const shared = (side: keyof Change<T>): T | null =>
    changes.every((change) => change[side] === changes[0]?.[side]) ? (changes[0]?.[side] ?? null) : null;
  return { before: shared("before"), after: shared("after") };
}

const DOUBT: Reason = {
  cause: "no-seed",
  field: "hash version",
  before: null,
  after: null,
  note: "Whether the nodes are replaced depends on the pool's hash version, which before Gardener 1.146 only its seed tells.",
  advice: "Read the seed too, with --kubeconfig or under seeds in the landscape file.",
};

const UNREAD_SECRET: Reason = {
  ...DOUBT,
  note: "Nothing is changed. Before Gardener 1.146 a lost pool-hashes secret can still roll the pool, and only its seed tells.",
};
