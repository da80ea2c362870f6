import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

export const checkout = path.resolve(__dirname, "..");

const temporary = new Set<string>();

/** A folder that only this user can read, removed when this process exits. */
export function temporaryFolder(purpose: string): string {
  if (temporary.size === 0) process.once("exit", () => temporary.forEach(removeFolder));
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), `shootwright-${purpose}-`)));
  temporary.add(folder);
  return folder;
}

export function removeFolder(folder: string): void {
  // A server that was just killed may still be writing its last file.
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}
