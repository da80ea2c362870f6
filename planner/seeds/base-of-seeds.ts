import { type Forecast, joinForecasts } from "../../features/forecast/plan/forecast";
import type { LiveFleet, Manifest } from "../../features/forecast/plan/inputs";
import { shootName } from "../../features/forecast/plan/pool-view";
import { strayDeletions } from "../../features/forecast/plan/stray-deletions";

export function liveNames({ shoots, unreadable }: LiveFleet): string[] {
  return [...shoots.map(({ shoot }) => shootName(shoot)), ...unreadable];
}

/** The part of `--base` that one seed can judge. */
export function baseOn(names: readonly string[], base: readonly Manifest[]): Manifest[] {
  const here = new Set(base.length > 0 ? names : []);
  return base.filter(({ shoot }) => here.has(shootName(shoot)));
}

/** Whether a deleted manifest matches no live Shoot takes all seeds to tell. The first one reports it. */
export function withStrayDeletions<T extends Forecast>(
  forecasts: readonly T[],
  base: readonly Manifest[],
  manifests: readonly Manifest[],
  live: readonly string[],
): T[] {
  const strays = strayDeletions({ base, wanted: new Set(manifests.map(({ shoot }) => shootName(shoot))), live });
  return forecasts.map((forecast, index) =>
    index > 0 ? forecast : { ...forecast, ...joinForecasts([forecast, ...strays]) },
  );
}
