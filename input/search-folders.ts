import { type Dirent, existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import path from "node:path";

/** Told of each folder that the search should have entered, and could not. */
export type OnFailure = (folder: string, failure: unknown) => void;

type Entry = Pick<Dirent, "name" | "isFile" | "isDirectory" | "isSymbolicLink">;

/** Most runs name plain files and need not load it. */
const globber = (): typeof import("tinyglobby") => require("tinyglobby");

export function isGlob(pattern: string): boolean {
  return globber().isDynamicPattern(pattern);
}

function leadsBack(link: string): boolean {
  const target = realpathSync(link);
  for (let at = link; at !== path.dirname(at); at = path.dirname(at)) {
    if (realpathSync(path.dirname(at)) === target) return true;
  }
  return false;
}

/** A link as what it points to. A broken one passes for what its name suggests, and fails if the search wants it. */
function followed(folder: string, entry: Dirent): Entry[] {
  if (!entry.isSymbolicLink()) return [entry];
  const { name } = entry;
  const as = (kind: "file" | "folder"): Entry[] => [
    { name, isFile: () => kind === "file", isDirectory: () => kind === "folder", isSymbolicLink: () => false },
  ];
  const link = path.resolve(folder, name);
  try {
    const stats = statSync(link);
    if (stats.isDirectory()) return leadsBack(link) ? [] : as("folder");
    return stats.isFile() ? as("file") : [];
  } catch {
    return as(/\.(ya?ml|json|md|txt|sh)$/i.test(name) ? "file" : "folder");
  }
}

/**
 * The sorted matches of a glob, with a slash after each folder. The library passes over unreadable folders and broken
 * links in silence, so it gets a view of the folders that tells of them.
 */
export function search(pattern: string, cwd: string, failed: OnFailure, caseSensitiveMatch = true): string[] {
  let entered = 0;
  const entriesOf = (folder: string): Entry[] => {
    entered++;
    try {
      return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => followed(folder, entry));
    } catch (failure) {
      // A glob that starts in a folder which is not there simply matches nothing.
      if (entered > 1 || existsSync(folder)) failed(folder, failure);
      return [];
    }
  };
  return globber()
    .globSync(pattern, {
      cwd,
      caseSensitiveMatch,
      ignore: pattern.includes("node_modules") ? [] : ["**/node_modules/**"],
      absolute: true,
      onlyFiles: false,
      expandDirectories: false,
      // The library makes this one call, and uses no more of an entry than `Entry` has.
      fs: { readdirSync: entriesOf as unknown as typeof readdirSync },
    })
    .sort();
}
