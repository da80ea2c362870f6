import type { PoolForecast } from "../../features/forecast/plan/forecast";
import type { GateResult } from "../../features/forecast/plan/gate";
import { shootsOf } from "../../features/forecast/plan/sides";

/** Before the change or after it. */
export function isProduction(pool: PoolForecast): boolean {
  return shootsOf(pool).some(({ spec }) => spec.purpose === "production");
}

function hibernationOf({ sides }: PoolForecast): string | undefined {
  const { spec, status } = sides?.stored ?? {};
  if (!(status?.hibernated ?? spec?.hibernation?.enabled)) return undefined;
  return spec?.hibernation?.enabled && !sides?.next.spec.hibernation?.enabled ? "wakes up" : "hibernated";
}

/** Several pools may share an id, and one seed's pool may be approved where another's is not. */
const keyOf = ({ seed, shoot, pool }: PoolForecast): string => `${seed} ${shoot}/${pool}`;

/** Gives the words beside a pool's row: why it needs no approval any more, and what kind of shoot it is in. */
export function marksOf({ pending, unapproved, allowed = [] }: GateResult): (pool: PoolForecast) => string[] {
  const standings = new Map(pending.map((pool) => [keyOf(pool), "approved"]));
  for (const pool of unapproved) standings.delete(keyOf(pool));
  for (const { pool, rule } of allowed) standings.set(keyOf(pool), `allowed by ${rule}`);
  return (pool) =>
    [
      pool.underway ? "under way" : standings.get(keyOf(pool)),
      isProduction(pool) ? "production" : undefined,
      hibernationOf(pool),
    ].filter((mark) => mark !== undefined);
}

/** The first and the last of the windows that the pools wait for. */
export function startMark(pools: readonly PoolForecast[]): string[] {
  const times = [...new Set(pools.flatMap(({ start }) => start?.slice(0, 16).replace("T", " ") ?? []))].sort();
  if (times.length === 0) return [];
  return [times.length === 1 ? `starts ${times[0]} UTC` : `start from ${times[0]} to ${times.at(-1)} UTC`];
}
