import path from "node:path";

// How etcd-backup-restore chooses among the files under a prefix, and what it logs of that.

const partOf = (file: string, index: number): number =>
  Number.parseInt(path.basename(file).split("-")[index] ?? "", 10);

export const timeOf = (file: string): number => partOf(file, 3);

/** Each full snapshot with the deltas after it, by revision. A delta with no full one before it is not seen. */
function setsOf(files: readonly string[]): [full: string, ...deltas: string[]][] {
  const sets: [string, ...string[]][] = [];
  const snapshots = files.filter((file) => /(^|\/)v2\/(Full|Incr)-[^/]*$/.test(file));
  for (const file of snapshots.toSorted((a, b) => partOf(a, 2) - partOf(b, 2) || timeOf(a) - timeOf(b))) {
    if (path.basename(file).startsWith("Full")) sets.push([file]);
    else sets.at(-1)?.push(file);
  }
  return sets;
}

/** `etcdbrctl copy` of the newest `count` sets, or of all for -1. It skips a name that exists, whatever that holds. */
export function playCopy(
  source: readonly string[],
  target: readonly string[],
  count: number,
  copy: (file: string, name: string) => void,
): string {
  const sets = setsOf(source).toSorted(([a], [b]) => timeOf(b) - timeOf(a));
  const lines = (count < 0 ? sets : sets.slice(0, count)).flat().map((file) => {
    const name = path.basename(file).replace(/\.final$/, "");
    const what = `${name.slice(0, 4)} snapshot`;
    if (target.some((each) => path.basename(each) === name))
      return `Skipping ${what} ${path.basename(file)} as it already exists`;
    copy(file, name);
    return `Successfully copied ${what} ${name}...`;
  });
  return logOf([...lines, "Backups copied"]);
}

/** The full snapshot that a restore starts from. */
export function baseOf(files: readonly string[]): string | undefined {
  return setsOf(files).at(-1)?.[0];
}

/** Of an `etcdbrctl restore` that has ended well, which it also does when it finds nothing. */
export function restoreLog(base: string | undefined): string {
  if (!base) return logOf(["No base snapshot found. Will do nothing."]);
  return logOf([
    `Restoring from base snapshot: ${path.basename(base)}`,
    "Successfully restored the etcd data directory.",
  ]);
}

function logOf(lines: readonly string[]): string {
  return lines.map((line) => `level=info msg="${line}"\n`).join("");
}
