import { joinForecasts } from "../features/forecast/plan/forecast";
import { checkApprovals } from "../features/forecast/plan/gate";
import { type Checked, type Finding, isError } from "../findings/finding";
import type { Manifests } from "../objects/manifests";
import { readManifests } from "../objects/read-manifests";
import { failedReport, type Report } from "../planner/report/report";
import { forecastSeeds, type LiveSeed, poolsBySeed } from "../planner/seeds/forecast-seeds";
import type { ForecastRequest } from "./forecast-options";
import { readApprovals } from "./read-approvals";

/** The wrong file or the wrong cluster must not read as "nothing rolls". */
function checkHasShoots(seeds: readonly LiveSeed[], manifests: Manifests): Finding[] {
  if (seeds.some(({ live }) => live?.shoots.length || live?.findings.some(isError))) return [];
  return [
    {
      code: "no-live-shoots",
      // Each manifest is then unmatched, which is gated unless it is said to be new.
      severity: manifests.shoots.length > 0 ? "warning" : "error",
      subject: seeds.map(({ label }) => label).join(", "),
      message: "it holds no Cluster of extensions.gardener.cloud, and so no shoot",
      fix: "Read the seed that runs the control planes, and not the garden or a shoot.",
    },
  ];
}

/** The forecast of the manifests that the command line names. The problems of all files are reported together. */
export async function forecastManifests(
  request: ForecastRequest,
  readSeeds: () => Promise<Checked<LiveSeed[]>>,
): Promise<Report> {
  const { stdin, namespace, resourceReservation, nodeLocalDnsByDefault } = request;
  const inputs = [
    readManifests(request.manifests, { stdin, namespace, mayBeEmpty: request.base !== undefined }),
    readManifests(request.base ?? [], { stdin, namespace, mayBeEmpty: true }),
    readApprovals(request),
  ] as const;
  const [{ value: manifests }, { value: base }, { value: approved }] = inputs;
  // A cluster is not troubled for a run that has already failed.
  const read = (manifests && base && approved) || request.live ? await readSeeds() : undefined;
  const findings = [...inputs, read].flatMap((input) => input?.findings ?? []);
  const seeds = read?.value;
  if (!manifests || !base || !approved || !seeds) return failedReport(findings);

  const forecasts = forecastSeeds(seeds, {
    manifests: manifests.shoots,
    base: base.shoots,
    newShoots: request.new?.includes("all") ? "all" : request.new,
    admission: { resourceReservation, nodeLocalDnsByDefault },
    cloudProfiles: manifests.cloudProfiles,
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
