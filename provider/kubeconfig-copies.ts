import { spawn } from "node:child_process";
import { lstatSync, readdirSync, readFileSync, realpathSync, rmSync, type Stats, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sha256 } from "../gardener/hash";

/** Go's `CreateTemp` appends a random 32-bit number. */
const copyName = /^kubeconfig\d{6,10}$/;
/** The engine may start the Kubernetes provider before it starts us. */
const leadMs = 5 * 60_000;

/** Each run leaves a file of this name and its process id, which tells when it began and whether it still runs. */
const markPrefix = (host: string): string => `shootwright-run-${sha256(host).slice(0, 12)}-`;

/**
 * Pulumi's Kubernetes provider copies its kubeconfig to the temporary folder, for Helm, and never removes it. The
 * engine kills its plugins when it ends, so a process outside their group does that once this one is gone.
 */
export function removeCopiesAtEnd(host: string, original = ""): void {
  writeFileSync(join(tmpdir(), `${markPrefix(host)}${process.pid}`), "", { flag: "wx" });
  const preload = __filename.endsWith(".ts") ? ["--require", join(__dirname, "..", "bin", "typescript.js")] : [];
  const args = [...preload, __filename, host, String(process.pid), original && realpathSync(original)];
  spawn(process.execPath, args, { detached: true, stdio: ["pipe", "ignore", "ignore"] })
    .on("error", () => undefined)
    .unref();
}

/** Removes the copies for `host` that the marked runs have left, unless one but `ended` may still need its own. */
export function removeCopies(temporary: string, host: string, ended: number, original: string): void {
  const [folder, prefix] = [realpathSync(temporary), markPrefix(host)];
  const marks = ownFiles(folder, (name) => name.startsWith(prefix));
  const runs = marks.map(({ name }) => Number(name.slice(prefix.length)));
  if (runs.some((pid) => pid !== ended && isRunning(pid))) return;
  const since = Math.min(...marks.map(({ stats }) => stats.mtimeMs)) - leadMs;
  const copies = ownFiles(folder, (name) => copyName.test(name)).filter(
    ({ path, stats }) => path !== original && stats.mtimeMs >= since && serversIn(path).includes(host),
  );
  for (const { path } of [...copies, ...marks]) rmSync(path, { force: true });
}

function ownFiles(folder: string, matches: (name: string) => boolean): { name: string; path: string; stats: Stats }[] {
  return readdirSync(folder)
    .filter(matches)
    .flatMap((name) => {
      const path = join(folder, name);
      const stats = lstatSync(path, { throwIfNoEntry: false });
      return stats?.isFile() && stats.uid === (process.getuid?.() ?? stats.uid) ? [{ name, path, stats }] : [];
    });
}

/** The hosts of a kubeconfig as client-go writes it. */
function serversIn(file: string): string[] {
  const servers = readFileSync(file, "utf8").matchAll(/^ {4}server: (?:\w+:\/\/)?([^\s/]+)/gm);
  return [...servers].map(([, host = ""]) => host);
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

if (require.main === module) {
  const [host = "", pid, original = ""] = process.argv.slice(2);
  // The kernel closes the pipe however the plugin ends.
  process.stdin.on("close", () => removeCopies(tmpdir(), host, Number(pid), original)).resume();
}
