import { readFailure } from "../cluster/read-failure";
import type { Verification } from "../features/forecast/plan/verify";
import { readSeedWithClasses } from "../features/forecast/read/read-classes";
import { seedLabel } from "../features/shared/plan/seed-label";
import type { PlanContext } from "../features/shared/section";
import { type Checked, isError } from "../findings/finding";
import { exitStatus } from "../planner/report/report";
import { countsOf, verificationJson, verificationText } from "../planner/report/verification";
import { type LiveSeed, liveOrFailure } from "../planner/seeds/forecast-seeds";
import { verifySeeds } from "../planner/seeds/verify-seeds";
import type { ForecastOptions } from "./forecast-options";
import { printFindings } from "./print-report";
import { readLive } from "./read-live";
import type { Terminal } from "./terminal";
import { withLandscape } from "./with-landscape";

export interface VerifyOptions extends ForecastOptions {
  readonly output: "table" | "json";
  readonly all?: boolean;
}

/** The landscape's Gardener version is the next one, and so says nothing of what the seeds hold. */
async function landscapeSeeds(
  { landscape, clusters }: PlanContext,
  options: VerifyOptions,
): Promise<Checked<LiveSeed[]>> {
  const seeds = landscape.spec.seeds.map(async ({ cluster, featureGates }) => ({
    label: `cluster ${cluster}`,
    gardenerVersion: options.gardenerVersion,
    featureGates: { ...featureGates, ...options.featureGate },
    ...(await liveOrFailure(seedLabel(cluster), clusters.source(cluster).then(readSeedWithClasses))),
  }));
  return { value: await Promise.all(seeds), findings: [] };
}

async function verify(options: VerifyOptions, terminal: Terminal): Promise<Verification> {
  const { landscape, live, extension, runningExtension } = options;
  const stdin = live?.includes("-") ? await terminal.stdin() : undefined;
  const { value: seeds, findings } = landscape
    ? await withLandscape(landscape, terminal, (it) => landscapeSeeds(it, options), options)
    : await readLive({ ...options, manifests: [], stdin }, readSeedWithClasses);
  if (!seeds) return { pools: [], findings };
  const verification = verifySeeds(seeds, { ...extension, ...runningExtension }, new Date());
  return { ...verification, findings: [...findings, ...verification.findings] };
}

/** Prints the verification, and gives the exit status. */
export async function runVerify(options: VerifyOptions, terminal: Terminal): Promise<number> {
  const verification = await verify(options, terminal).catch((error) => ({
    pools: [],
    findings: readFailure(error, "live state"),
  }));
  const style = { all: options.all, colour: terminal.colour.stdout };
  terminal.stdout(options.output === "json" ? verificationJson(verification) : verificationText(verification, style));
  const errors = verification.findings.filter(isError);
  printFindings(errors, terminal);
  if (errors.length > 0) return exitStatus.failure;
  return countsOf(verification).differs > 0 ? exitStatus.unapproved : exitStatus.success;
}
