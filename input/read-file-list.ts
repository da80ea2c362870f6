import { realpathSync, statSync } from "node:fs";
import path from "node:path";
import type { Finding } from "../findings/finding";
import { refuseFile } from "./parse-documents";
import { quotable } from "./pasted-text";
import { describeReadFailure } from "./read-documents";
import { isGlob, type OnFailure, search } from "./search-folders";

export interface ListedFile {
  readonly path: string;
  /** How findings name it: from the working directory if it lies below that. */
  readonly label: string;
  /** Found in a folder or by a glob, where unrelated files may lie too. */
  readonly discovered: boolean;
}

export function labelOf(file: string): string {
  const relative = path.relative(process.cwd(), file);
  return relative === "" || relative.startsWith("..") ? file : relative;
}

/** Undefined where the pattern names nothing. An existing path wins over its reading as a glob. */
function expand(
  pattern: string,
  base: string,
  failed: OnFailure,
): { files: string[]; discovered: boolean } | undefined {
  const filesIn = (folder: string): string[] =>
    search("**/{.,}*.{yaml,yml,json}", folder, failed, false).filter((file) => !file.endsWith("/"));
  const target = path.resolve(base, pattern);
  const stats = statSync(target, { throwIfNoEntry: false });
  if (stats?.isDirectory()) return { files: filesIn(target), discovered: true };
  if (stats) return { files: [target], discovered: false };
  const matches = isGlob(pattern) ? search(pattern, base, failed) : [];
  const files = matches.flatMap((match) => (match.endsWith("/") ? filesIn(match) : [match]));
  return files.length > 0 ? { files, discovered: true } : undefined;
}

/** The same for all names of one file. A pipe, as in `<(kustomize build)`, has no real path, nor has a broken link. */
export function identityOf(file: string): string {
  try {
    return statSync(file).isFile() ? realpathSync(file) : file;
  } catch {
    return file;
  }
}

/** The files that paths, folders and globs name, each once. Folders are searched to any depth, hidden ones excepted. */
export function listFiles(patterns: readonly string[], base: string): { files: ListedFile[]; findings: Finding[] } {
  const files = new Map<string, ListedFile>();
  const findings: Finding[] = [];
  const failures = new Map<string, unknown>();
  const failed: OnFailure = (place, failure) => void failures.set(path.resolve(place), failure);
  for (const pattern of patterns) {
    const target = path.resolve(base, pattern);
    try {
      const found = pattern === "" ? undefined : expand(pattern, base, failed);
      if (!found) {
        const fix = `Check the path or pattern; it is relative to ${path.resolve(base)}.`;
        const subject = quotable(labelOf(target));
        // Without a location, so that a caller can give that of the pattern.
        findings.push({ code: "no-such-file", severity: "error", subject, message: "no file matches", fix });
        continue;
      }
      for (const file of found.files) {
        const identity = identityOf(file);
        const discovered = found.discovered && (files.get(identity)?.discovered ?? true);
        files.set(identity, { path: file, label: labelOf(file), discovered });
      }
    } catch (failure) {
      failed(target, failure);
    }
  }
  for (const [place, failure] of failures) {
    findings.push(...refuseFile(quotable(labelOf(place)), describeReadFailure(failure)).findings);
  }
  return { files: [...files.values()], findings };
}
