import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

const folders: string[] = [];

process.once("exit", () => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

/** A new temporary folder that holds `files` (relative path to content). It is removed when the tests end. */
export function scratchFolder(files: Record<string, string | Uint8Array> = {}) {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), "shootwright-test-")));
  folders.push(folder);
  writeFiles(folder, files);
  return folder;
}

/** Writes or overwrites `files` under `folder`, with the folders that they need. */
export function writeFiles(folder: string, files: Record<string, string | Uint8Array>) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, content);
  }
}
