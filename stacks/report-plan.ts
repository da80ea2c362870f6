import { log } from "@pulumi/pulumi";
import { describeFinding, isError } from "../findings/finding";
import { printableLines } from "../findings/plain-text";
import { isShut } from "../planner/gate";
import type { LandscapePlan } from "../planner/plan-landscape";
import { foldNotices } from "../planner/report/fold-notices";
import { approvalLines, forecastLines } from "../planner/report/text";

/** Prints the plan among the engine's diagnostics. A run that will fail keeps errors and approvals for its end. */
export async function reportPlan({ forecast, gate, lines }: LandscapePlan, willFail: boolean): Promise<void> {
  const report = { ...forecast, gate };
  const text = [...(forecast.pools.length > 0 ? forecastLines(report) : []), ...lines.map(printableLines)];
  // The engine puts "info:" before the first line, which would shift a table's heading.
  if (text.length > 0) await log.info(["Shootwright's plan", ...text].join("\n"));
  for (const finding of foldNotices(forecast.findings)) {
    if (finding.severity === "info") await log.info(describeFinding(finding));
    else if (!isError(finding) || !willFail) await log.warn(describeFinding(finding));
  }
  if (willFail) return;
  const approvals = approvalLines(report).join("\n");
  if (approvals) await (isShut(gate) ? log.warn(approvals) : log.info(approvals));
  if (forecast.findings.some(isError)) {
    await log.warn(
      "Because of the errors above, `pulumi up` will do only the urgent work, delete nothing, and then fail, " +
        "whatever else this preview lists.",
    );
  }
}
