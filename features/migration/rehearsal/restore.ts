import { open, rm } from "node:fs/promises";
import path from "node:path";
import type { BackupFile, BackupSet } from "../plan/rehearsal/backup-set";
import type { RehearsalResult } from "../plan/rehearsal/report";
import { readChecked } from "./backup-files";
import { EtcdClient } from "./etcd-client";
import { replay } from "./replay";
import { type Scratch, scratchFailure } from "./scratch";
import type { Tools } from "./tools";

export interface Restored {
  readonly etcd: EtcdClient;
  /** The path of its socket. */
  readonly socket: string;
  readonly revision: number;
  readonly figures: RehearsalResult["restore"];
}

// This etcd asks for no credential, so it listens where no other user can connect. etcd 3.4 wants a socket's name to
// look like a host and a port, and makes it in its working folder.
const [clientSocket, peerSocket] = ["etcd:1", "etcd:2"];
const member = ["--data-dir=data", "--name=default", `--initial-advertise-peer-urls=unix://${peerSocket}`];
const cluster = `--initial-cluster=default=unix://${peerSocket}`;
const longestSocketPath = 100;

/** Restores a backup as `etcdbrctl restore` does, into an etcd that runs for the time of `work`. */
export async function withRestored<T>(
  scratch: Scratch,
  tools: Pick<Tools, "etcd" | "etcdctl">,
  set: BackupSet,
  work: (restored: Restored) => Promise<T>,
): Promise<T> {
  const socket = scratch.path(clientSocket);
  if (Buffer.byteLength(socket) > longestSocketPath)
    throw scratchFailure("TMPDIR", "its path is too long to hold a socket, so set it to a shorter one");
  const start = performance.now();
  const bytes = await restoreFull(scratch, tools.etcdctl, set.full);
  await startEtcd(scratch, tools.etcd, socket);
  const served = performance.now();
  const etcd = new EtcdClient({ path: socket });
  // A lease that ran out would delete its keys, and take the revision of the next event.
  const renewal = setInterval(() => etcd.renewLeases().catch(() => {}), 500);
  try {
    const { revision, events } = await replay(etcd, set);
    const [snapshotSeconds, deltaSeconds] = [(served - start) / 1000, (performance.now() - served) / 1000];
    return await work({ etcd, socket, revision, figures: { bytes, events, snapshotSeconds, deltaSeconds } });
  } finally {
    clearInterval(renewal);
    etcd.close();
  }
}

async function restoreFull(scratch: Scratch, etcdctl: string, full: BackupFile): Promise<number> {
  const restore = async (file: string): Promise<void> => {
    const child = scratch.start(etcdctl, ["snapshot", "restore", file, "--skip-hash-check", ...member, cluster], {
      ETCDCTL_API: "3",
    });
    if (!(await child.succeeded)) throw child.failure(`it could not restore ${full.name}`);
  };
  if (!full.compression) {
    const restoring = restore(path.resolve(full.path));
    // A wrong hash explains a failed restore, so it is told first.
    restoring.catch(() => {});
    const bytes = await readChecked(full);
    await restoring;
    return bytes;
  }
  const file = scratch.path("snapshot");
  const copy = await open(file, "wx", 0o600);
  const bytes = await readChecked(full, (chunk) => copy.appendFile(chunk)).finally(() => copy.close());
  await restore(file);
  await rm(file);
  return bytes;
}

function startEtcd(scratch: Scratch, program: string, socket: string): Promise<void> {
  const flags = [
    ...member,
    cluster,
    `--listen-client-urls=unix://${clientSocket}`,
    `--advertise-client-urls=unix://${clientSocket}`,
    `--listen-peer-urls=unix://${peerSocket}`,
    // The limits of etcd-backup-restore's own replay.
    "--max-txn-ops=10240",
    "--max-request-bytes=10485760",
    "--quota-backend-bytes=8589934592",
    "--unsafe-no-fsync",
    // A single member waits for an election timeout before it elects itself.
    "--heartbeat-interval=20",
    "--election-timeout=200",
    "--logger=zap",
    "--log-level=error",
  ];
  // With one thread, etcd takes the replay's requests mostly in the order of their sending.
  const server = scratch.start(program, flags, { GOMAXPROCS: "1" });
  return server.ready(async () => {
    const etcd = new EtcdClient({ path: socket });
    return (await etcd.revision().finally(() => etcd.close())) > 0;
  });
}
