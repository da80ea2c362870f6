import { realpathSync, statSync } from "node:fs";
import path from "node:path";
import type { Finding } from "../findings/finding";
import { refuseFile } from "./parse-documents";
import { describeReadFailure } from "./read-documents";

export interface ListedFile {
  readonly path: string;
  /** How findings name it: from the working directory if it lies below that. */
  readonly label: string;
  /** Found in a folder or by a glob, where unrelated files may lie too. */
  readonly discovered: boolean;
}

/** Most runs name plain files and need not load it. */
const globber = (): typeof import("tinyglobby") => require("tinyglobby");

function labelOf(file: string): string {
  const relative = path.relative(process.cwd(), file);
  return relative === "" || relative.startsWith("..") ? file : relative;
}

function glob(pattern: string, cwd: string, caseSensitiveMatch = true): string[] {
  const ignore = pattern.includes("node_modules") ? [] : ["**/node_modules/**"];
  const options = { cwd, ignore, caseSensitiveMatch, absolute: true, onlyFiles: false, expandDirectories: false };
  return globber().globSync(pattern, options).sort();
}

function filesIn(folder: string): string[] {
  return glob("**/*.{yaml,yml,json}", folder, false).filter((file) => !file.endsWith("/"));
}

/** Undefined where the pattern names nothing. An existing path wins over its reading as a glob. */
function expand(pattern: string, base: string): { files: string[]; discovered: boolean } | undefined {
  const target = path.resolve(base, pattern);
  const stats = statSync(target, { throwIfNoEntry: false });
  if (stats?.isDirectory()) return { files: filesIn(target), discovered: true };
  if (stats) return { files: [target], discovered: false };
  const matches = globber().isDynamicPattern(pattern) ? glob(pattern, base) : [];
  const files = matches.flatMap((match) => (match.endsWith("/") ? filesIn(match) : [match]));
  return files.length > 0 ? { files, discovered: true } : undefined;
}

/** A pipe, as in `<(kustomize build)`, has no real path. */
function identityOf(file: string): string {
  return statSync(file).isFile() ? realpathSync(file) : file;
}

/** The files that paths, folders and globs name, each once. Folders are searched to any depth, hidden ones excepted. */
export function listFiles(patterns: readonly string[], base: string): { files: ListedFile[]; findings: Finding[] } {
  const files = new Map<string, ListedFile>();
  const findings: Finding[] = [];
  for (const pattern of patterns) {
    const label = labelOf(path.resolve(base, pattern));
    try {
      const found = pattern === "" ? undefined : expand(pattern, base);
      if (!found) {
        const fix = `Check the path or pattern; it is relative to ${path.resolve(base)}.`;
        // Without a location, so that a caller can give that of the pattern.
        findings.push({ code: "no-such-file", severity: "error", subject: label, message: "no file matches", fix });
        continue;
      }
      for (const file of found.files) {
        const identity = identityOf(file);
        const discovered = found.discovered && (files.get(identity)?.discovered ?? true);
        files.set(identity, { path: file, label: labelOf(file), discovered });
      }
    } catch (failure) {
      findings.push(...refuseFile(label, describeReadFailure(failure)).findings);
    }
  }
  return { files: [...files.values()], findings };
}
