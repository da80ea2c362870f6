import { cpSync } from "node:fs";
import path from "node:path";
import { temporaryFolder } from "../folders";
import { runProcess } from "../processes";
import { ensureCached, type Progress, progressToStderr } from "./cache";
import { findOnPath, findTool, MissingToolError, requireDownloads } from "./find-tool";

export const kubernetesProviderVersion = "4.25.0";

const executable = "pulumi-resource-kubernetes";
const versionSymbol = "github.com/pulumi/pulumi-kubernetes/provider/v4/pkg/version.Version";

/** The path of Pulumi's Kubernetes provider, which only the operator needs. The first call may build it. */
export async function findKubernetesProvider(progress: Progress = progressToStderr): Promise<string> {
  const found = findOnPath(executable);
  if (found) return found;
  const install = (folder: string): Promise<void> => {
    requireDownloads();
    const go = findOnPath("go");
    return go ? build(go, folder, progress) : download(folder, progress);
  };
  try {
    return path.join(await ensureCached(`${executable}-${kubernetesProviderVersion}`, install, progress), executable);
  } catch (error) {
    throw new MissingToolError(
      `${executable} is not on PATH and could not be fetched: ${error instanceof Error ? error.message : error}\n` +
        `Put its release ${kubernetesProviderVersion} on PATH, or install Go to have it built.`,
    );
  }
}

async function build(go: string, folder: string, progress: Progress): Promise<void> {
  progress(`building ${executable} ${kubernetesProviderVersion} with Go into ${folder} (once; about 17 CPU minutes)`);
  // Go completes go.mod and writes go.sum, so it works on a copy.
  cpSync(path.join(__dirname, "kubernetes-provider"), folder, { recursive: true });
  const flags = ["-mod=mod", "-buildvcs=false", "-ldflags", `-s -w -X ${versionSymbol}=${kubernetesProviderVersion}`];
  await runProcess("nice", [go, "build", ...flags, "-o", executable, "."], { cwd: folder });
}

async function download(folder: string, progress: Progress): Promise<void> {
  const pulumi = await findTool("pulumi", progress);
  progress(`fetching ${executable} ${kubernetesProviderVersion} with Pulumi into ${folder}`);
  const home = temporaryFolder("plugins");
  await runProcess(pulumi, ["plugin", "install", "resource", "kubernetes", kubernetesProviderVersion], {
    env: { ...process.env, PULUMI_HOME: home },
  });
  cpSync(path.join(home, "plugins", `resource-kubernetes-v${kubernetesProviderVersion}`), folder, { recursive: true });
}
