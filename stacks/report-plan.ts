import { log } from "@pulumi/pulumi";
import type { LandscapePlan } from "../cli/plan-landscape";
import { describeFinding, isError } from "../config/finding";

/** Prints the plan among the engine's diagnostics. Errors are left to the run's end, unless it will not fail. */
export async function reportPlan({ forecast, lines }: LandscapePlan, willFail: boolean): Promise<void> {
  if (lines.length > 0) await log.info(lines.join("\n"));
  for (const finding of forecast.findings) {
    if (finding.severity === "info") await log.info(describeFinding(finding));
    else if (!isError(finding) || !willFail) await log.warn(describeFinding(finding));
  }
}
