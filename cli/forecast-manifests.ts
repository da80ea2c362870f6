import { joinForecasts } from "../features/forecast/plan/forecast";
import { checkApprovals } from "../features/forecast/plan/gate";
import { type Checked, type Finding, isError } from "../findings/finding";
import type { Manifests } from "../objects/manifests";
import { readManifests } from "../objects/read-manifests";
import { failedReport, type Report } from "../planner/report/report";
import { forecastSeeds, type LiveSeed, poolsBySeed } from "../planner/seeds/forecast-seeds";
import type { ForecastRequest } from "./forecast-options";
import { readApprovals } from "./read-approvals";
import { readBase } from "./read-base";

/** The wrong file or the wrong cluster must not read as "nothing rolls". */
function checkHasShoots(seeds: readonly LiveSeed[], manifests: Manifests): Finding[] {
  const empty = seeds.filter(({ live }) => live?.shoots.length === 0 && !live.findings.some(isError));
  const allEmpty = empty.length === seeds.length;
  // A seed that a landscape names is a seed, also while it has no shoot.
  const suspects = allEmpty ? empty : empty.filter(({ name }) => name === undefined);
  if (suspects.length === 0) return [];
  return [
    {
      code: "no-live-shoots",
      // Each manifest is then unmatched, which is gated unless it is said to be new.
      severity: allEmpty && manifests.shoots.length === 0 ? "error" : "warning",
      subject: suspects.map(({ label }) => label).join(", "),
      message: "it holds no Cluster of extensions.gardener.cloud, and so no shoot",
      fix: "Read the seed that runs the control planes, and not the garden or a shoot.",
    },
  ];
}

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
    findings: [...findings, ...checkHasShoots(seeds, manifests), ...forecasts.flatMap((each) => each.findings)],
    gate: checkApprovals(forecasts.flatMap(poolsBySeed), approved),
    newByFlag: true,
    approvalsPlace: request.approvals ?? "a file for --approvals (or pass each id with --approve)",
  };
}
