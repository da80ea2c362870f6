import { copyFileSync, existsSync, mkdirSync, readdirSync, renameSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import type { Etcd } from "../cluster/etcd";
import { temporaryFolder } from "../folders";
import { runProcess } from "../processes";
import { findTool } from "../tools/find-tool";
import { baseOf, playCopy, restoreLog, timeOf } from "./snapshot-sets";

// Stand-ins for etcd-backup-restore with its provider Local. The snapshots are real, and so are their names and places.

async function etcdctl(...args: string[]): Promise<string> {
  return (await runProcess(await findTool("etcdctl"), args, { env: { ETCDCTL_API: "3" } })).stdout;
}

function filesUnder(prefix: string): string[] {
  const names = existsSync(prefix) ? readdirSync(prefix, { recursive: true, encoding: "utf8" }) : [];
  return names.map((name) => path.join(prefix, name));
}

/** Answers as the sidecar does to `/snapshot/full`. */
export async function takeSnapshot(etcd: Etcd, prefix: string, isFinal: boolean): Promise<string> {
  const draft = path.join(prefix, "draft");
  mkdirSync(path.join(prefix, "v2"), { recursive: true });
  await etcdctl(`--endpoints=${etcd.url}`, "snapshot", "save", draft);
  const { revision } = z
    .object({ revision: z.number() })
    .parse(JSON.parse(await etcdctl("snapshot", "status", "-w", "json", draft)));
  // Names go by the second, and the copy picks the newest.
  const time = Math.max(Math.floor(Date.now() / 1000), ...filesUnder(prefix).map((file) => timeOf(file) + 1 || 0));
  const snapName = `Full-00000000-${String(revision).padStart(8, "0")}-${time}${isFinal ? ".final" : ""}`;
  renameSync(draft, path.join(prefix, "v2", snapName));
  return JSON.stringify({ kind: "Full", snapName, startRevision: 0, lastRevision: revision, isFinal });
}

/** Returns the log of `etcdbrctl copy`. */
export function copySnapshots(source: string, target: string, count: number): string {
  return playCopy(filesUnder(source), filesUnder(target), count, (file, name) => {
    mkdirSync(path.join(target, "v2"), { recursive: true });
    copyFileSync(file, path.join(target, "v2", name));
  });
}

/** A data folder from the snapshot with the highest revision. An empty prefix gives none, and no error. */
export async function restoreSnapshot(prefix: string): Promise<{ folder: string | undefined; log: string }> {
  const base = baseOf(filesUnder(prefix));
  const folder = base && path.join(temporaryFolder("restored"), "data");
  if (base) await etcdctl("snapshot", "restore", base, `--data-dir=${folder}`);
  return { folder, log: restoreLog(base) };
}
