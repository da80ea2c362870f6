import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { resolve } from "node:path";
import type { Checked, Diagnosis, Location } from "../../../findings/finding";
import { inputLimits } from "../../../input/input-limits";

const RENDERERS = [
  ["kustomize", "build"],
  ["kubectl", "kustomize"],
] as const;

/** A remote base is fetched with git, which may hang. */
const timeoutSeconds = 300;

export interface Rendered {
  readonly label: string;
  readonly bytes: Uint8Array;
}

/** What the real kustomize makes of a folder. `written` is its path as the landscape file has it at `locate`. */
export function renderKustomization(base: string, written: string, locate: () => Location): Checked<Rendered> {
  const label = `kustomize ${written}`;
  const refuse = (problem: Diagnosis): Checked<Rendered> => ({
    value: undefined,
    findings: [{ ...problem, severity: "error", subject: label, location: locate() }],
  });
  // kustomize would take any other text for the address of a repository.
  const folder = resolve(base, written);
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    const fix = "Name the folder that holds kustomization.yaml. Its path starts at the landscape file's folder.";
    return refuse({ code: "kustomize-failed", message: "it is not a folder", fix });
  }
  for (const [program, verb] of RENDERERS) {
    const limits = { timeout: timeoutSeconds * 1000, maxBuffer: inputLimits.bytes };
    const { error, status, stdout, stderr } = spawnSync(program, [verb, folder], {
      stdio: ["ignore", "pipe", "pipe"],
      ...limits,
    });
    if (error && "code" in error && error.code === "ENOENT") continue;
    if (!error && status === 0) return { value: { label, bytes: stdout }, findings: [] };
    const said =
      error?.message ??
      String(stderr)
        .trim()
        .split("\n")
        .filter((line) => !line.startsWith("# Warning"))[0];
    const fix = `Mend it until ${program} ${verb} renders this folder, within ${timeoutSeconds} s.`;
    return refuse({
      code: "kustomize-failed",
      message: `${program} ${verb} failed: ${said || "no reason given"}`,
      fix,
    });
  }
  const fix = "Install one of them, or render the folder beforehand and name the file with its output.";
  return refuse({
    code: "kustomize-missing",
    message: "neither kustomize nor kubectl is on the PATH to render it",
    fix,
  });
}
