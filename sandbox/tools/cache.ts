import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { lock } from "proper-lockfile";
import { removeFolder } from "../folders";

/** Told what is taking time, one line at a time. */
export type Progress = (line: string) => void;

export const progressToStderr: Progress = (line) => console.error(line);

/** A lock that nobody has touched for this long belongs to a run that was killed. */
const staleLockMs = 30_000;

export function cacheFolder(): string {
  const { SHOOTWRIGHT_CACHE, XDG_CACHE_HOME } = process.env;
  return path.resolve(SHOOTWRIGHT_CACHE || path.join(XDG_CACHE_HOME || path.join(homedir(), ".cache"), "shootwright"));
}

/** The folder of a cache entry whose installation ran to its end. */
export function findCached(entry: string): string | undefined {
  const folder = path.join(cacheFolder(), entry);
  return existsSync(marker(folder)) ? folder : undefined;
}

/**
 * The folder of a cache entry, which `install` creates if need be, once among all runs on this machine.
 * Conda environments cannot be moved, so an entry is completed by a marker file and not by a rename.
 */
export async function ensureCached(
  entry: string,
  install: (folder: string) => Promise<void>,
  progress: Progress = progressToStderr,
): Promise<string> {
  const folder = path.join(cacheFolder(), entry);
  if (findCached(entry)) return folder;
  mkdirSync(cacheFolder(), { recursive: true });
  const release = await acquire(folder, () => progress(`waiting for another run to install ${entry}`));
  try {
    if (findCached(entry)) return folder;
    removeFolder(folder);
    await install(folder);
    writeFileSync(marker(folder), "");
    return folder;
  } finally {
    await release();
  }
}

function marker(folder: string): string {
  return path.join(folder, ".complete");
}

async function acquire(folder: string, onFirstWait: () => void): Promise<() => Promise<void>> {
  for (let attempt = 0; ; attempt++) {
    try {
      return await lock(folder, { realpath: false, stale: staleLockMs, update: 2000 });
    } catch (error) {
      if (!(error instanceof Error && "code" in error && error.code === "ELOCKED")) throw error;
      if (attempt === 0) onFirstWait();
      await sleep(100);
    }
  }
}
