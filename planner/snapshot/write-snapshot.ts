import { lstatSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { sync as writeAtomically } from "write-file-atomic";
import { readText } from "../../input/read-documents";

/** A List in JSON with one item a line, so that a diff of two snapshots names the objects that changed. */
export function* snapshotText(items: readonly object[]): Iterable<string> {
  yield '{"apiVersion":"v1","kind":"List","items":[\n';
  for (const [index, item] of items.entries()) yield `${JSON.stringify(item)}${index < items.length - 1 ? "," : ""}\n`;
  yield "]}\n";
}

/** A mistyped path must not cost a kubeconfig or a manifest, and a rename would replace a link or a device too. */
function mayReplace(file: string): boolean {
  const stats = lstatSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) return !stats;
  return stats.size === 0 || /\bkind"?:\s*"?Snapshot\b/.test(readText(file).value ?? "");
}

/** A reader sees the old file or the whole new one. */
export function writeSnapshot(file: string, items: readonly object[]): void {
  if (!mayReplace(file)) throw Object.assign(new Error("it exists, and is not a snapshot"), { code: "EEXIST" });
  mkdirSync(dirname(file), { recursive: true });
  writeAtomically(file, [...snapshotText(items)].join(""));
}
