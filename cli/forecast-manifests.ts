import { joinForecasts } from "../features/forecast/plan/forecast";
import { checkApprovals } from "../features/forecast/plan/gate";
import { BASE_LABEL } from "../features/forecast/plan/live-garden";
import type { Checked } from "../findings/finding";
import { readManifests } from "../objects/read-manifests";
import { failedReport, type Report } from "../planner/report/report";
import { checkHasShoots, forecastSeeds, type Proposal, poolsBySeed } from "../planner/seeds/forecast-seeds";
import { checkGardenHasShoots, joinGarden } from "../planner/seeds/join-garden";
import type { ForecastRequest } from "./forecast-options";
import { readApprovals } from "./read-approvals";
import { readBase } from "./read-base";
import type { ProposedChange, Sources } from "./read-sources";

/** The forecast of the manifests that the command line names. A fault in one file leaves the others to be judged. */
export async function forecastManifests(
  request: ForecastRequest,
  readSources: (change: ProposedChange) => Promise<Checked<Sources>>,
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
  const { shoots, cloudProfiles, documents } = manifests;
  const change = { manifests: shoots, cloudProfiles, documents, base: base.shoots, baseProfiles: base.cloudProfiles };
  const read = judgeable || request.live ? await readSources(change) : undefined;
  const findings = [...inputs, read].flatMap((input) => input?.findings ?? []);
  if (!judgeable || !read?.value) return failedReport(findings);

  const { seeds, consulted, defaults } = read.value;
  const proposal: Proposal = {
    manifests: consulted?.manifests ?? shoots,
    // Where the base is all that is given, it is the live state, and nothing is deleted.
    base: request.manifests.length === 0 && consulted?.garden.label === BASE_LABEL ? [] : base.shoots,
    faulty: complete ? undefined : faulty,
    newShoots: request.new?.includes("all") ? "all" : request.new,
    admission: { resourceReservation, nodeLocalDnsByDefault },
    cloudProfiles,
    storedProfiles: base.cloudProfiles,
    releases: {
      next: request.extension,
      running: request.runningExtension,
      manifests: manifests.extensions,
      earlier: base.extensions,
    },
    changesOnly: request.changesOnly,
    now: new Date(),
  };
  const flags = { gardenerVersion: request.gardenerVersion, featureGates: request.featureGate };
  const joined = consulted
    ? joinGarden(seeds, consulted.garden, proposal, defaults ?? flags)
    : { seeds, proposal, findings: [] };
  const forecasts = forecastSeeds(joined.seeds, joined.proposal);
  return {
    ...joinForecasts(forecasts),
    findings: [
      ...findings,
      ...checkHasShoots(seeds, shoots.length > 0 || !!consulted?.garden.shoots.size),
      ...(consulted && seeds.length === 0 ? checkGardenHasShoots(consulted.garden, shoots.length > 0) : []),
      ...joined.findings,
      ...(consulted?.findings ?? []),
      ...forecasts.flatMap((each) => each.findings),
    ],
    gate: checkApprovals(forecasts.flatMap(poolsBySeed), approved, request.allow),
    ...(consulted && { json: { admission: consulted.admission } }),
    newByFlag: true,
    approvalsPlace: request.approvals ?? "a file for --approvals (or pass each id with --approve)",
  };
}
