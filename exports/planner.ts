// `shootwright/planner`: the forecast and the whole plan, without Pulumi.
export { openLandscape } from "../cli/open-landscape";
export { type LandscapePlan, planLandscape } from "../cli/plan-landscape";
export type { PlanContext } from "../cli/sections/section";
export type { Checked, Finding } from "../config/finding";
export type { Landscape, LandscapeSpec } from "../config/landscape";
export { readManifests } from "../config/read-manifests";
export { type SecretConfig, secretsFromEnvironment } from "../config/secret-ref";
export { type Shoot, shootSchema } from "../config/shoot";
export { type Forecast, isDisruptive, type PoolForecast, type Reason, type Verdict } from "../plan/rolls/forecast";
export { forecastFleet } from "../plan/rolls/forecast-fleet";
export { checkApprovals, type GateResult } from "../plan/rolls/gate";
export type { FleetInput, LiveFleet, Manifest, Target } from "../plan/rolls/inputs";
export { liveFleetOf } from "../plan/rolls/live-fleet";
export { type PoolView, viewsOf } from "../plan/rolls/pool-view";
