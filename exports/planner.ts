// `shootwright/planner`: the forecast and the whole plan, without Pulumi.

export type { Landscape, LandscapeSpec } from "../config/landscape";
export { type SecretConfig, secretsFromEnvironment } from "../config/secret-ref";
export {
  type Forecast,
  isDisruptive,
  type PoolForecast,
  type Reason,
  type Verdict,
} from "../features/forecast/plan/forecast";
export { checkApprovals, type GateResult } from "../features/forecast/plan/gate";
export type { FleetInput, LiveFleet, Manifest, Target } from "../features/forecast/plan/inputs";
export { liveFleetOf } from "../features/forecast/plan/live-fleet";
export { type PoolView, viewsOf } from "../features/forecast/plan/pool-view";
export type { PlanContext } from "../features/shared/section";
export type { Checked, Finding } from "../findings/finding";
export { readManifests } from "../objects/read-manifests";
export { type Shoot, shootSchema } from "../objects/shoot";
export { openLandscape } from "../planner/open-landscape";
export { type LandscapePlan, planLandscape } from "../planner/plan-landscape";
export { forecastFleet } from "../planner/seeds/forecast-fleet";
