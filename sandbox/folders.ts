import { spawn } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";

export const checkout = path.resolve(__dirname, "..");

let root: string | undefined;

/** A folder that only this user can read, removed when this process ends, however it ends. */
export function temporaryFolder(purpose: string): string {
  root ??= createRoot();
  return mkdtempSync(path.join(root, `${purpose}-`));
}

export function removeFolder(folder: string): void {
  // A server that was just killed may still be writing its last file.
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}

function createRoot(): string {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), "shootwright-")));
  // After a kill -9 its standard input closes. It gives our servers a second to end, and then does our part.
  const janitor = spawn("/bin/sh", ["-c", 'read -r _; sleep 1; rm -rf "$0"', folder], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  janitor.unref();
  if (janitor.stdin instanceof Socket) janitor.stdin.unref();
  process.once("exit", () => {
    removeFolder(folder);
    janitor.kill("SIGKILL");
  });
  return folder;
}
