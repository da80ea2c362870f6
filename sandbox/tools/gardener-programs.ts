import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { checkout } from "../folders";
import { runProcess } from "../processes";
import { ensureCached, findCached, type Progress, progressToStderr } from "./cache";
import { findOnPath, MissingToolError, requireDownloads } from "./find-tool";

/** The Go module that pins Gardener and its extensions. */
export const oracleModule = path.join(checkout, "sandbox", "oracle");

/**
 * For every Go command on that module, since Go compiles all 2,000 packages again for other flags. Unoptimised code
 * compiles in about half the time.
 */
export const oracleFlags = ["-buildvcs=false", "-trimpath", "-gcflags=all=-N -l -dwarf=false"];

export type GardenerProgram = "gardener-apiserver" | "gardener-controller-manager";

/** The release of a module of Gardener's organisation that the oracle's module pins, without its `v`. */
export function pinnedRelease(name: string): string {
  const version = new RegExp(`^\\s*github\\.com/gardener/${name} v(\\S+)`, "m").exec(moduleFile("go.mod"))?.[1];
  if (!version) throw new Error(`${oracleModule}/go.mod does not require github.com/gardener/${name}`);
  return version;
}

export const pinnedGardener = pinnedRelease("gardener");

interface Build {
  readonly name: string;
  /** A pattern of `go build`. */
  readonly packages: string;
  /** The module's files that the result depends on, beside go.mod and go.sum. */
  readonly sources: readonly string[];
}

const oracleBuild: Build = {
  name: "oracle",
  packages: ".",
  sources: readdirSync(oracleModule).filter((name) => name.endsWith(".go")),
};
const gardenerBuild: Build = { name: "gardener", packages: "tool", sources: [] };

const [major, minor] = pinnedGardener.split(".");
const stamps = Object.entries({ gitVersion: `v${pinnedGardener}`, gitMajor: major, gitMinor: minor }).map(
  ([symbol, value]) => `-X k8s.io/component-base/version.${symbol}=${value}`,
);
const buildFlags = [...oracleFlags, `-ldflags=-s -w ${stamps.join(" ")}`];

/** The path of the oracle. The first call builds it, and so does the first after a change to its module. */
export async function findOracle(progress: Progress = progressToStderr): Promise<string> {
  return path.join(await ensureBuilt(oracleBuild, progress), "oracle");
}

/** The path of one of Gardener's own programs, built from the oracle's module. */
export async function findGardenerProgram(
  program: GardenerProgram,
  progress: Progress = progressToStderr,
): Promise<string> {
  // Two builds at once would each compile the packages that they share.
  await findOracle(progress);
  return path.join(await ensureBuilt(gardenerBuild, progress), program);
}

/** Whether Go has compiled the module's dependencies on this machine. */
export function isGardenerBuilt(): boolean {
  return findCached(entryOf(gardenerBuild)) !== undefined;
}

async function ensureBuilt(build: Build, progress: Progress): Promise<string> {
  const title = `${build.name} ${pinnedGardener}`;
  const install = async (folder: string): Promise<void> => {
    requireDownloads();
    const go = findOnPath("go");
    if (!go) throw new Error("go is not on PATH");
    progress(`building ${title} with Go into ${folder} (once; up to 15 CPU minutes)`);
    const args = [go, "build", ...buildFlags, "-o", `${folder}${path.sep}`, build.packages];
    await runProcess("nice", args, { cwd: oracleModule });
  };
  try {
    return await ensureCached(entryOf(build), install, progress);
  } catch (error) {
    throw new MissingToolError(
      `${title} could not be built: ${error instanceof Error ? error.message : error}\n` +
        "It needs Go, in the version that sandbox/oracle/go.mod names or a later one.",
    );
  }
}

function entryOf({ name, sources }: Build): string {
  const content = ["go.mod", "go.sum", ...sources.toSorted()].map(moduleFile);
  const digest = createHash("sha256")
    .update(JSON.stringify([buildFlags, content]))
    .digest("hex");
  return `${name}-${pinnedGardener}-${digest.slice(0, 12)}`;
}

function moduleFile(name: string): string {
  return readFileSync(path.join(oracleModule, name), "utf8");
}
