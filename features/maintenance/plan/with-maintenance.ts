import type { Finding } from "../../../findings/finding";
import { groupBy } from "../../../input/group-by";
import type { Forecast } from "../../forecast/plan/forecast";
import type { AdmittedChange } from "../../forecast/plan/inputs";
import { shootName } from "../../forecast/plan/pool-view";
import { raisedPins } from "./pins";
import { judgeScheduleEdit } from "./schedule-edit";
import { immediateTrigger, maintainedNow } from "./start-now";
import { withKeptWindow } from "./time-window";

/** Adds to a forecast what its change makes maintenance do: at once, or in windows that would have been quiet. */
export function withMaintenance(forecast: Forecast): Forecast {
  const { changes = [] } = forecast;
  const steered = changes.filter(steersMaintenance).map(withKeptWindow);
  const pools = new Map<string, Forecast["pools"]>(groupBy(forecast.pools, ({ shoot }) => shoot));
  const shoots = new Map(forecast.shoots.map((summary) => [summary.shoot, summary]));
  const findings: Finding[] = changes.flatMap(raisedPins);
  for (const change of steered) {
    const name = shootName(change.stored);
    const field = immediateTrigger(change);
    const now = field === undefined ? undefined : maintainedNow(change, field, pools.get(name) ?? []);
    const later = judgeScheduleEdit({ ...change, next: now?.next ?? change.next }, now?.pools ?? pools.get(name) ?? []);
    pools.set(name, later.pools);
    if (now?.summary) shoots.set(name, now.summary);
    findings.push(...(now?.findings ?? []), ...later.findings);
  }
  return {
    ...forecast,
    pools: [...pools.values()].flat(),
    shoots: forecast.shoots.map((summary) => shoots.get(summary.shoot) ?? summary),
    findings: [...forecast.findings, ...findings],
  };
}

function steersMaintenance({ unjudged, manifest, target }: AdmittedChange): boolean {
  if (unjudged) return false;
  return manifest !== undefined || (target.cloudProfiles?.length ?? 0) > 0;
}
