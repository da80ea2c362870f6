import type { Forecast } from "../../features/forecast/plan/forecast";
import { forecastFleet as forecastEdits } from "../../features/forecast/plan/forecast-fleet";
import type { FleetInput, Target } from "../../features/forecast/plan/inputs";
import { withMaintenance } from "../../features/maintenance/plan/with-maintenance";

/** The forecast for one seed, sorted by shoot, with what the change makes maintenance do. */
export function forecastFleet(input: FleetInput, target: Target): Forecast {
  const { pools, shoots, findings } = withMaintenance(forecastEdits(input, target));
  return { pools, shoots, findings };
}
