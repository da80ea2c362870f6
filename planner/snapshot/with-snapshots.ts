import { existsSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import type { Landscape } from "../../config/landscape";
import type { Checked, Finding } from "../../findings/finding";

export function snapshotFile(folder: string, cluster: string): string {
  return join(folder, `${cluster}.json`);
}

/**
 * The landscape with the values of `--snapshot` written into it. A folder stands for every cluster that no other value
 * names, also one whose file it lacks: such a run must fail, and not fall back on a cluster.
 */
export function withSnapshots(landscape: Landscape, values: readonly string[]): Checked<Landscape> {
  const { clusters } = landscape.spec;
  const names = Object.keys(clusters);
  const files = new Map<string, string>();
  const findings: Finding[] = [];
  let folder: string | undefined;
  for (const value of values) {
    const [, name = "", file = ""] = /^([^=]+)=(.+)$/.exec(value) ?? [];
    const refuse = (message: string): void => {
      const fix = `Give one folder that shootwright snapshot wrote, or CLUSTER=FILE once for any of: ${names.join(", ")}.`;
      findings.push({ code: "snapshot-misnamed", severity: "error", subject: `--snapshot ${value}`, message, fix });
    };
    if (files.has(name)) refuse(`cluster ${name} has a snapshot already`);
    else if (names.includes(name)) files.set(name, file);
    else if (!isFolder(value) && name) refuse(`${landscape.file} has no cluster "${name}"`);
    else if (!isFolder(value)) refuse(existsSync(value) ? "it is not a folder" : "it does not exist");
    else if (folder !== undefined) refuse("it is the second folder");
    else folder = value;
  }
  if (findings.length > 0) return { value: undefined, findings };
  const entries = Object.entries(clusters).map(([name, entry]) => {
    const file = files.get(name) ?? (folder && snapshotFile(folder, name));
    return [name, file ? { snapshot: relative(landscape.folder, file) } : entry];
  });
  return { value: { ...landscape, spec: { ...landscape.spec, clusters: Object.fromEntries(entries) } }, findings };
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
