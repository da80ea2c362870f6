import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { temporaryFolder } from "../../sandbox/folders";

/** A new temporary folder that holds `files` (relative path to content). It is removed when the tests end. */
export function scratchFolder(files: Record<string, string | Uint8Array> = {}) {
  const folder = temporaryFolder("test");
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
