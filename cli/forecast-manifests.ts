import { joinForecasts } from "../features/forecast/plan/forecast";
import { checkApprovals } from "../features/forecast/plan/gate";
import type { Checked } from "../findings/finding";
import { readManifests } from "../objects/read-manifests";
import { failedReport, type Report } from "../planner/report/report";
import { checkHasShoots, forecastSeeds, type LiveSeed, poolsBySeed } from "../planner/seeds/forecast-seeds";
import type { ForecastRequest } from "./forecast-options";
import { readApprovals } from "./read-approvals";
import { readBase } from "./read-base";

/** The forecast of the manifests that the command line names. A fault in one file leaves the others to be judged. */
export async function forecastManifests(
  request: ForecastRequest,
  readSeeds: () => Promise<Checked<LiveSeed[]>>,
): Promise<Report> {
  const { stdin, namespace, resourceReservation, nodeLocalDnsByDefault } = request;
  const inputs = [
    readManifests(request.manifests, { stdin, namespace, mayBeEmpty: request.base !== undefined }),
    readBase(request),
    readApprovals(request),
  ] as const;
  const [{ parsed: manifests, faulty, value: complete }, { parsed: base }, { value: approved }] = inputs;
  const judgeable = approved && (complete || manifests.shoots.length > 0);
  // A cluster is not troubled for a run that has nothing left to say.
  const read = judgeable || request.live ? await readSeeds() : undefined;
  const findings = [...inputs, read].flatMap((input) => input?.findings ?? []);
  const seeds = read?.value;
  if (!judgeable || !seeds) return failedReport(findings);

  const forecasts = forecastSeeds(seeds, {
    manifests: manifests.shoots,
    base: base.shoots,
    faulty: complete ? undefined : faulty,
    newShoots: request.new?.includes("all") ? "all" : request.new,
    admission: { resourceReservation, nodeLocalDnsByDefault },
    cloudProfiles: manifests.cloudProfiles,
    storedProfiles: base.cloudProfiles,
    releases: {
      next: request.extension,
      running: request.runningExtension,
      manifests: manifests.extensions,
      earlier: base.extensions,
    },
    now: new Date(),
  });
  return {
    ...joinForecasts(forecasts),
    findings: [
      ...findings,
      ...checkHasShoots(seeds, manifests.shoots.length > 0),
      ...forecasts.flatMap((each) => each.findings),
    ],
    gate: checkApprovals(forecasts.flatMap(poolsBySeed), approved, request.allow),
    newByFlag: true,
    approvalsPlace: request.approvals ?? "a file for --approvals (or pass each id with --approve)",
  };
}
