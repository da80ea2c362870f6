import { type Checked, error, type Finding, warning } from "../../../../findings/finding";
import { counted } from "../../../shared/plan/counted";
import { someOf } from "../../../shared/plan/some-of";

/** One object of etcd-backup-restore, by its name. */
export interface BackupFile {
  readonly path: string;
  readonly name: string;
  /** The store's prefix, without the layout's own folders. */
  readonly prefix: string;
  readonly isFull: boolean;
  readonly from: number;
  readonly to: number;
  readonly time: Date;
  /** Such as `.gz`, or empty. */
  readonly compression: string;
}

export interface BackupSet {
  readonly full: BackupFile;
  readonly deltas: readonly BackupFile[];
}

export const downloadAgain = "Download the set again. If that changes nothing, have the sidecar take a full snapshot.";

// The parts that GCS and Swift keep of an upload lie below the object's name, and so do not match.
const layout = /^(.*?)(?:\/v2|\/v1\/Backup-\d+)?\/((Full|Incr)-(\d+)-(\d+)-(\d{1,11})(\.[^/]*?)??(?:\.final)?)$/;

function backupFileOf(path: string): BackupFile[] {
  const [, prefix = "", name, kind, from, to, seconds, compression = ""] = layout.exec(path) ?? [];
  if (!name) return [];
  const time = new Date(Number(seconds) * 1000);
  return [{ path, name, prefix, isFull: kind === "Full", from: Number(from), to: Number(to), time, compression }];
}

/** What `etcdbrctl restore` would take from these files: the full snapshot of the highest revision, and the deltas after it. */
export function chooseBackupSet(folder: string, paths: readonly string[]): Checked<BackupSet> {
  const files = paths
    .flatMap(backupFileOf)
    .sort((a, b) => a.to - b.to || a.time.getTime() - b.time.getTime() || Number(a.isFull) - Number(b.isFull));
  const refuse = (...findings: Finding[]): Checked<BackupSet> => ({ value: undefined, findings });
  const prefixes = [...new Set(files.map(({ prefix }) => prefix))].sort();
  if (prefixes.length > 1) {
    const message = `it holds snapshots under several prefixes: ${someOf(prefixes)}`;
    return refuse(error("backup-ambiguous", folder, message, "Give --backup the one of the garden's main ETCD."));
  }
  const start = files.findLastIndex(({ isFull }) => isFull);
  const full = files[start];
  if (!full) {
    const held = files.length > 0 ? `${counted(files.length, "delta")} and no full snapshot` : "no snapshot";
    const fix = "Download the newest file named Full-00000000-REVISION-TIME, and the Incr files after it.";
    return refuse(error("backup-empty", folder, `it holds ${held}`, fix));
  }
  const deltas = files.slice(start + 1);
  const findings = [
    ...[full, ...deltas].flatMap(checkCompression),
    ...deltas.flatMap((delta, index) => checkGap(delta, (deltas[index - 1] ?? full).to, delta.from)),
  ];
  const renamed = paths.flatMap((path) => checkRenamed(path, (deltas.at(-1) ?? full).to));
  return findings.length > 0 ? refuse(...findings, ...renamed) : { value: { full, deltas }, findings: renamed };
}

/** A browser's second download is named `… (1).gz`. At the end of a set, its loss would pass for an older backup. */
function checkRenamed(path: string, reached: number): Finding[] {
  const to = Number(/\/(?:Full|Incr)-\d+-(\d+)-[^/]*$/.exec(path)?.[1] ?? 0);
  if (to <= reached) return [];
  const message = `it is left out, as the sidecar gives no such name, and the backup ends at revision ${reached} without it`;
  return [warning("backup-renamed", path, message, "Give it the name that it has in the bucket.")];
}

function checkCompression({ path, compression }: BackupFile): Finding[] {
  if (["", ".gz", ".zlib"].includes(compression)) return [];
  const what = compression === ".Z" ? "is LZW, which cannot be read here" : "is unknown";
  const fix = "Set the sidecar's --compression-policy to gzip or zlib, and have it take a full snapshot.";
  return [error("backup-compression", path, `its compression ${compression} ${what}`, fix)];
}

/** `next` must follow on `reached`, or lie before it. */
export function checkGap({ path }: BackupFile, reached: number, next: number): Finding[] {
  if (next <= reached + 1) return [];
  const missing = next === reached + 2 ? `revision ${next - 1} is` : `revisions ${reached + 1} to ${next - 1} are`;
  return [error("backup-gap", path, `the backup has a gap here: ${missing} missing`, downloadAgain)];
}
