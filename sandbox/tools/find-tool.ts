import { accessSync, constants, statSync } from "node:fs";
import path from "node:path";
import { runProcess } from "../processes";
import { ensureCached, findCached, type Progress, progressToStderr } from "./cache";

const kubernetes = "kubernetes-server=1.34.3";
const etcd = "etcd=3.4.16";
const oldestPulumi = "3.125.0";

/** The conda-forge package of each tool. One more line here makes another tool available. */
const packages = {
  pulumi: `pulumi-core=${oldestPulumi}`,
  etcd,
  etcdctl: etcd,
  "kube-apiserver": kubernetes,
  "kube-controller-manager": kubernetes,
  kubelet: kubernetes,
  kubectl: "kubernetes-client=1.34.3",
  helm: "kubernetes-helm=4.2.0",
  shellcheck: "shellcheck=0.11.0",
  actionlint: "actionlint=1.7.12",
} as const;

export type Tool = keyof typeof packages;

export const allTools = Object.keys(packages) as Tool[];
export const clusterTools: readonly Tool[] = ["etcd", "kube-apiserver", "kube-controller-manager"];

/** A tool is not on this machine and cannot be fetched. The message says what to install. */
export class MissingToolError extends Error {}

/** The path of a tool: the one on PATH, or else the pinned one in the cache, which is fetched if need be. */
export async function findTool(tool: Tool, progress: Progress = progressToStderr): Promise<string> {
  const found = (tool === "pulumi" ? chosenPulumi() : undefined) ?? findOnPath(tool);
  if (found) return found;
  const entry = packages[tool].replace("=", "-");
  try {
    const folder = findCached(entry) ?? (await ensureCached(entry, installerOf(packages[tool], progress), progress));
    return path.join(folder, "bin", tool);
  } catch (error) {
    throw new MissingToolError(
      `${tool} is not on PATH and could not be fetched: ${error instanceof Error ? error.message : error}\n` +
        `Put ${tool} on PATH, or let micromamba, mamba or conda fetch it (conda-forge's ${packages[tool]}).`,
    );
  }
}

/** The folder with `node` and `npm` of one Node.js release, whichever is on PATH. */
export async function findNode(version: string): Promise<string> {
  const install = (folder: string): Promise<void> => installerOf(`nodejs=${version}`, progressToStderr)(folder);
  return path.join(await ensureCached(`nodejs-${version}`, install), "bin");
}

/** Fetches one after another, since the installers share a package cache. */
export async function fetchTools(tools: readonly Tool[], progress?: Progress): Promise<void> {
  for (const tool of tools) await findTool(tool, progress);
}

export function findOnPath(name: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(path.delimiter).filter(Boolean);
  return folders.map((folder) => path.resolve(folder, name)).find(isExecutable);
}

export function requireDownloads(): void {
  if (process.env.SHOOTWRIGHT_OFFLINE) throw new Error("SHOOTWRIGHT_OFFLINE is set");
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

function chosenPulumi(): string | undefined {
  const chosen = process.env.SHOOTWRIGHT_PULUMI;
  if (!chosen) return undefined;
  if (isExecutable(chosen)) return path.resolve(chosen);
  throw new Error(
    `SHOOTWRIGHT_PULUMI is ${chosen}, which is not an executable file. Give the path of a pulumi binary.`,
  );
}

function installerOf(spec: string, progress: Progress): (folder: string) => Promise<void> {
  requireDownloads();
  const conda = ["micromamba", "mamba", "conda"].map(findOnPath).find(Boolean);
  if (conda) {
    return async (folder) => {
      progress(`fetching ${spec} with ${path.basename(conda)} into ${folder}`);
      const channel = ["--override-channels", "--channel", "conda-forge"];
      await runProcess(conda, ["create", "--yes", "--quiet", "--prefix", folder, ...channel, spec]);
    };
  }
  if (spec !== packages.pulumi) throw new Error("micromamba, mamba and conda are not on PATH either");
  return async (folder) => {
    progress(`fetching Pulumi ${oldestPulumi} with its own installer into ${folder}`);
    const [{ PulumiCommand }, { SemVer }] = await Promise.all([
      import("@pulumi/pulumi/automation/cmd.js"),
      import("semver"),
    ]);
    await PulumiCommand.install({ version: new SemVer(oldestPulumi), root: folder });
  };
}
