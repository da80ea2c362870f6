import type { Shoot } from "../../../objects/shoot";
import type { Forecast, PoolForecast, Sides } from "./forecast";
import type { LiveShoot, Manifest } from "./inputs";
import { shootName } from "./pool-view";

/** Gives each pool its Shoot. `live` and `manifests` stand in for shoots without an admitted change, such as owned ones. */
export function withSides(
  { pools, changes = [] }: Forecast,
  live: readonly LiveShoot[] = [],
  manifests: ReadonlyMap<string, Manifest> = new Map(),
): PoolForecast[] {
  const lives = new Map(live.map(({ shoot }) => [shootName(shoot), shoot]));
  const admitted = new Map(
    changes.map(({ stored, next, manifest }) => [shootName(stored), { stored, next, manifest }]),
  );
  const written = (name: string): Sides | undefined => {
    const [stored, manifest] = [lives.get(name), manifests.get(name)];
    const next = manifest?.shoot ?? stored;
    return next && { stored, next, manifest };
  };
  return pools.map((pool) => ({ ...pool, sides: pool.sides ?? admitted.get(pool.shoot) ?? written(pool.shoot) }));
}

/** The Shoot before the change, if it is live, and after it. */
export function shootsOf({ sides }: PoolForecast): Shoot[] {
  return [sides?.stored ?? [], sides?.next ?? []].flat();
}
