import type { LandscapeSpec } from "../config/landscape";
import { hasOwnedShoots } from "../config/seed";
import type { GardenChange } from "../features/forecast/plan/dry-run-scope";
import { joinForecasts } from "../features/forecast/plan/forecast";
import { consultGarden } from "../features/forecast/read/consult-garden";
import { readSeed } from "../features/forecast/read/read-seed";
import type { PlanContext } from "../features/shared/section";
import type { FindingCode } from "../findings/codes/catalogue";
import type { FieldPath } from "../findings/field-path";
import { type Checked, error } from "../findings/finding";
import { FindingsError } from "../findings/findings-error";
import { parseVersion } from "../gardener/version";
import { checkLandscapeApprovals } from "../planner/gate";
import type { Report } from "../planner/report/report";
import { liveOrFailure } from "../planner/seeds/forecast-seeds";
import { planSeedsSection } from "../planner/seeds/seeds";
import { forecastManifests } from "./forecast-manifests";
import type { ForecastRequest } from "./forecast-options";
import { readApprovals } from "./read-approvals";
import { readBase } from "./read-base";
import type { Sources } from "./read-sources";
import type { Terminal } from "./terminal";
import { withLandscape } from "./with-landscape";

/** The landscape as it would be with the flags written into it. */
function amended(spec: LandscapeSpec, request: ForecastRequest, approved: readonly string[]): LandscapeSpec {
  const { resourceReservation = spec.admission?.resourceReservation } = request;
  const { nodeLocalDnsByDefault = spec.admission?.nodeLocalDnsByDefault } = request;
  return {
    ...spec,
    gardenerVersion: request.gardenerVersion?.text ?? spec.gardenerVersion,
    admission: { resourceReservation, nodeLocalDnsByDefault },
    rolls: { ...spec.rolls, approved: [...spec.rolls.approved, ...approved] },
    seeds: spec.seeds.map((seed) => ({
      ...seed,
      gardenerVersion: request.gardenerVersion?.text ?? seed.gardenerVersion ?? spec.gardenerVersion,
      featureGates: { ...seed.featureGates, ...request.featureGate },
      extensions: { ...seed.extensions, ...request.extension },
    })),
  };
}

function refuse({ landscape }: PlanContext, path: FieldPath, code: FindingCode, message: string, fix: string): never {
  throw new FindingsError([error(code, "landscape", message, fix, landscape.locate(path))]);
}

/** The live state alone, for manifests from the command line. */
async function liveSources(
  context: PlanContext,
  request: ForecastRequest,
  change: GardenChange,
): Promise<Checked<Sources>> {
  const { seeds, fleet, gardenerVersion: version } = context.landscape.spec;
  const owned = seeds.findIndex(hasOwnedShoots);
  if (owned >= 0) {
    const message = "shoots with owner: stack are forecast only from the landscape's own manifests";
    const fix = "Edit those files, and name no manifests on the command line.";
    refuse(context, ["seeds", owned, "shoots"], "manifests-beside-owned", message, fix);
  }
  const read = seeds.map(async ({ cluster, gardenerVersion, featureGates, extensions }) => ({
    label: `cluster ${cluster}`,
    name: cluster,
    ...(await liveOrFailure(`cluster ${cluster}`, context.clusters.source(cluster).then(readSeed))),
    gardenerVersion: parseVersion(gardenerVersion ?? ""),
    featureGates,
    releases: { next: extensions },
  }));
  const query = { ...change, namespaces: request.namespace ? [request.namespace] : [] };
  const [live, consulted] = await Promise.all([
    Promise.all(read),
    fleet && context.clusters.source(fleet.cluster).then((source) => consultGarden(source, query, context.now)),
  ]);
  const defaults = { gardenerVersion: parseVersion(version ?? ""), featureGates: request.featureGate };
  return { value: { seeds: live, consulted, defaults }, findings: [] };
}

async function forecastOwnManifests(context: PlanContext, request: ForecastRequest): Promise<Report> {
  const base = readBase(request);
  const releases = { running: request.runningExtension, earlier: base.parsed.extensions };
  const flags = {
    namespace: request.namespace,
    new: request.new,
    base: base.parsed.shoots,
    baseProfiles: base.parsed.cloudProfiles,
    releases: { ...releases, next: request.extension },
    featureGates: request.featureGate,
  };
  const { approved, allow } = context.landscape.spec.rolls;
  const { forecasts, findings, lines, json, consents = [] } = await planSeedsSection(context, flags);
  return {
    ...joinForecasts(forecasts),
    findings: [...base.findings, ...findings],
    lines,
    json,
    gate: checkLandscapeApprovals(forecasts, consents, approved, allow),
  };
}

/** `forecast --landscape`. Manifests on the command line take the place of the landscape's own. */
export function forecastLandscape(file: string, request: ForecastRequest, terminal: Terminal): Promise<Report> {
  return withLandscape(
    file,
    terminal,
    async (opened) => {
      const approvals = readApprovals(request);
      if (!approvals.value) throw new FindingsError(approvals.findings);
      const spec = amended(opened.landscape.spec, request, approvals.value);
      const context = { ...opened, landscape: { ...opened.landscape, spec } };
      if (spec.seeds.length === 0 && !spec.fleet) {
        const fix = "Add a seed under seeds or a fleet, or run shootwright plan for the other sections.";
        refuse(context, ["seeds"], "no-seeds", "it has no seed to forecast", fix);
      }
      const report =
        request.manifests.length > 0
          ? await forecastManifests(
              { ...request, ...spec.admission, approve: spec.rolls.approved, allow: spec.rolls.allow },
              (change) => liveSources(context, request, change),
            )
          : await forecastOwnManifests(context, request);
      // Only the whole plan knows whether an approval is still needed by another section or manifest.
      return { ...report, gate: { ...report.gate, usedUp: [] }, approvalsPlace: `rolls.approved in ${file}` };
    },
    request,
  );
}
