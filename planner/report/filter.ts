import type { Forecast, PoolForecast } from "../../features/forecast/plan/forecast";
import { shootName } from "../../features/forecast/plan/pool-view";
import { shootsOf } from "../../features/forecast/plan/sides";
import { matchesShoot } from "../../features/shared/plan/match-shoot";
import { type Finding, isError, warning } from "../../findings/finding";
import type { Shoot } from "../../objects/shoot";
import { meetsAll, type Requirement } from "./label-selector";

type Filtered = Forecast & { readonly hidden?: ReadonlySet<string> };

/** A shoot is shown if it has one of the values of each key that is given. */
export interface ShootFilter {
  readonly shoot?: string[];
  readonly project?: string[];
  readonly seed?: string[];
  readonly selector?: readonly Requirement[];
}

/** Either side of the change will do, so that a relabelled shoot is not hidden. Nor is one of which nothing is known. */
function isShown(
  sides: readonly Shoot[],
  on: PoolForecast["seed"],
  { shoot, project, seed, selector = [] }: ShootFilter,
): boolean {
  return (
    sides.length === 0 ||
    sides.some((it) => matchesShoot({ shoot, project, seed }, it, on) && meetsAll(selector, it.metadata.labels))
  );
}

/** Marks the shoots that are not to be printed. The gate and the summary still cover them. */
export function filtered<T extends Filtered>(report: T, filter: ShootFilter): T {
  if (!(filter.shoot ?? filter.project ?? filter.seed ?? filter.selector)) return report;
  const entries = [
    ...report.pools.map((pool) => ({ shoot: pool.shoot, matches: isShown(shootsOf(pool), pool.seed, filter) })),
    // A forecast for the calendar has no pools of the shoots without a manifest.
    ...(report.changes ?? []).map(({ stored, next }) => ({
      shoot: shootName(stored),
      matches: isShown([stored, next], null, filter),
    })),
  ];
  const shown = new Set(entries.filter(({ matches }) => matches).map(({ shoot }) => shoot));
  const hidden = new Set([...entries, ...report.shoots].map(({ shoot }) => shoot).filter((it) => !shown.has(it)));
  const fix = "Check the values of --shoot, --project, --seed and --selector.";
  const none = warning("filter-matches-nothing", "filter", "no shoot with a pool matches it", fix);
  return { ...report, hidden, findings: [...report.findings, ...(shown.size === 0 && hidden.size > 0 ? [none] : [])] };
}

/** The entries of the shoots that are shown. */
export function shownOf<T extends { readonly shoot: string }>(
  entries: readonly T[],
  { hidden }: Filtered,
): readonly T[] {
  return hidden ? entries.filter(({ shoot }) => !hidden.has(shoot)) : entries;
}

/** An error is never hidden, since it decides the exit status. */
export function shownFindings({ findings, hidden }: Filtered): Finding[] {
  return findings.filter((finding) => isError(finding) || !hidden?.has(finding.subject.split(/[/ ]/, 2).join("/")));
}
