// Matches the version choice of gardener-controller-manager's maintenance, Gardener 1.89 to 1.155.
import { compareVersions, parseVersion, type Version } from "../../../gardener/version";
import type { MachineImage, OfferedVersion } from "../../../objects/cloud-profile";
import { classificationAt } from "../../forecast/plan/offered-versions";

export type Strategy = "kubernetes" | NonNullable<MachineImage["updateStrategy"]>;

/** `unlisted`: the profile lacks the version, or offers it only to other machines, runtimes or kubelets. */
export type Trigger = "auto-update" | "expired" | "unlisted";

export interface VersionChoice {
  readonly trigger: Trigger;
  /** Undefined where the version must go and nothing can take its place. */
  readonly target: string | undefined;
}

export interface VersionQuestion<Offered extends OfferedVersion> {
  readonly current: string;
  readonly offered: readonly Offered[];
  /** The others count as not offered. @default all fit */
  readonly fits?: (offered: Offered) => boolean;
  readonly strategy: Strategy;
  readonly autoUpdate: boolean;
  readonly at: Date;
}

interface Candidate extends Version {
  readonly written: string;
  readonly stage: string;
}

/** What one run does to one version. Undefined if it leaves the version alone. */
export function nextVersion<Offered extends OfferedVersion>({
  current,
  offered,
  fits = () => true,
  strategy,
  autoUpdate,
  at,
}: VersionQuestion<Offered>): VersionChoice | undefined {
  const running = parseVersion(current);
  if (!running) return undefined;
  const listed = offered.find((entry) => entry.version === current && fits(entry));
  const forced = listed ? classificationAt(listed, at) === "expired" : true;
  if (!forced && !autoUpdate) return undefined;
  const all = ascending(offered)
    .filter(([entry]) => fits(entry))
    .map(([entry, { major, minor, patch, prerelease, parts, text }]): Candidate => {
      const stage = classificationAt(entry, at);
      return { major, minor, patch, prerelease, parts, text, written: entry.version, stage };
    });
  const target = (ordinaryStep(all, running, strategy) ?? (forced ? forcedStep(all, running, strategy) : undefined))
    ?.written;
  if (forced) return { trigger: listed ? "expired" : "unlisted", target };
  return target === undefined ? undefined : { trigger: "auto-update", target };
}

/** A whole fleet shares a few profiles. */
const parsedVersions = new WeakMap<OfferedVersion, Version>();

function ascending<Offered extends OfferedVersion>(offered: readonly Offered[]): [Offered, Version][] {
  return offered
    .flatMap((entry): [Offered, Version][] => {
      const parsed = parsedVersions.get(entry) ?? parseVersion(entry.version);
      if (parsed) parsedVersions.set(entry, parsed);
      return parsed ? [[entry, parsed]] : [];
    })
    .sort(([, left], [, right]) => compareVersions(left, right));
}

/** A newer patch comes first under every strategy, even a deprecated one: the wider jump waits for a later window. */
function ordinaryStep(all: readonly Candidate[], running: Version, strategy: Strategy): Candidate | undefined {
  const newer = all.filter((it) => isTarget(it) && isLive(it) && compareVersions(it, running) > 0);
  const sameMajor = newer.filter(({ major }) => major === running.major);
  // Gardener asks for the range `~current`, and `~0.0.0` is every version.
  const isZero = running.major + running.minor + running.patch === 0;
  const patches = isZero ? newer : sameMajor.filter(({ minor }) => minor === running.minor);
  const wider = { kubernetes: [], patch: [], minor: sameMajor, major: newer }[strategy];
  const range = patches.length > 0 ? patches : wider;
  return range.findLast(({ stage }) => stage !== "deprecated") ?? range.at(-1);
}

/** An expired version may be the target: the next window then forces again. */
function forcedStep(all: readonly Candidate[], running: Version, strategy: Strategy): Candidate | undefined {
  if (strategy === "major") return undefined;
  const part = strategy === "minor" ? "major" : "minor";
  const higher = all.filter((it) => it[part] > running[part]);
  const reachable = higher.filter((it) => isTarget(it) && (part === "major" || it.major === running.major));
  if (strategy === "kubernetes") {
    const nextMinor = reachable.filter(({ minor }) => minor === running.minor + 1);
    return nextMinor.findLast(isLive) ?? nextMinor.at(-1);
  }
  const topOfFirstLine = (versions: readonly Candidate[]): Candidate | undefined =>
    versions.findLast((it) => it[part] === versions[0]?.[part]);
  const live = topOfFirstLine(reachable.filter(isLive));
  // Gardener's test for a skipped line also counts previews, and the minors of other majors.
  return live && higher.every((it) => it[part] >= live[part]) ? live : topOfFirstLine(reachable);
}

function isTarget({ stage }: Candidate): boolean {
  return stage !== "preview";
}

function isLive({ stage }: Candidate): boolean {
  return stage !== "expired";
}
