import { copyFileSync, existsSync, mkdirSync, readdirSync, renameSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import type { Etcd } from "../cluster/etcd";
import { temporaryFolder } from "../folders";
import { runProcess } from "../processes";
import { findTool } from "../tools/find-tool";

// Stand-ins for etcd-backup-restore with its provider Local. The snapshots are real, and so are their names and places.

async function etcdctl(...args: string[]): Promise<string> {
  return (await runProcess(await findTool("etcdctl"), args, { env: { ETCDCTL_API: "3" } })).stdout;
}

const partOf = (name: string, index: number): number => Number.parseInt(name.split("-")[index] ?? "", 10);

function snapshotsAt(prefix: string): string[] {
  const folder = path.join(prefix, "v2");
  return existsSync(folder) ? readdirSync(folder).filter((name) => name.startsWith("Full-")) : [];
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
  const time = Math.max(Math.floor(Date.now() / 1000), ...snapshotsAt(prefix).map((name) => partOf(name, 3) + 1));
  const snapName = `Full-00000000-${String(revision).padStart(8, "0")}-${time}${isFinal ? ".final" : ""}`;
  renameSync(draft, path.join(prefix, "v2", snapName));
  return JSON.stringify({ kind: "Full", snapName, startRevision: 0, lastRevision: revision, isFinal });
}

/** Copies the newest `count` snapshots, or all for -1, and returns the log lines that the product reads. */
export function copySnapshots(source: string, target: string, count: number): string {
  const all = snapshotsAt(source).toSorted((a, b) => partOf(b, 3) - partOf(a, 3));
  const lines = (count < 0 ? all : all.slice(0, count)).map((name) => {
    const plain = name.replace(/\.final$/, "");
    if (snapshotsAt(target).includes(plain)) return `Skipping Full snapshot ${name} as it already exists`;
    mkdirSync(path.join(target, "v2"), { recursive: true });
    copyFileSync(path.join(source, "v2", name), path.join(target, "v2", plain));
    return `Successfully copied Full snapshot ${plain}...`;
  });
  return [...lines, "Backups copied"].map((line) => `level=info msg="${line}"\n`).join("");
}

/** A data folder from the snapshot with the highest revision. An empty prefix gives none, and no error. */
export async function restoreSnapshot(prefix: string): Promise<string | undefined> {
  const [name] = snapshotsAt(prefix).toSorted((a, b) => partOf(b, 2) - partOf(a, 2) || partOf(b, 3) - partOf(a, 3));
  if (!name) return undefined;
  const folder = path.join(temporaryFolder("restored"), "data");
  await etcdctl("snapshot", "restore", path.join(prefix, "v2", name), `--data-dir=${folder}`);
  return folder;
}
