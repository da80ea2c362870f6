import type { Finding } from "../../../../findings/finding";
import { counted } from "../../../shared/plan/counted";
import type { MigrationVerdict } from "../verification";
import type { KeyCount } from "./census";
import type { Foresight } from "./foresight";

export interface RehearsalResult {
  readonly backup: {
    readonly snapshot: string;
    readonly deltas: number;
    readonly revision: number;
    /** Of the newest file. */
    readonly takenAt: string;
    readonly ageSeconds: number;
  };
  readonly restore: {
    readonly bytes: number;
    readonly events: number;
    /** Until etcd serves the full snapshot. */
    readonly snapshotSeconds: number;
    readonly deltaSeconds: number;
  };
  readonly objects: Readonly<Record<string, number>>;
  readonly keys: readonly KeyCount[];
  readonly plainRows: number;
  readonly cutOver: Foresight;
  /** Null if a fault before it has already decided the outcome. */
  readonly verification: MigrationVerdict | null;
}

export interface RehearsalReport {
  readonly result: RehearsalResult | undefined;
  readonly findings: readonly Finding[];
}

function ageOf(seconds: number): string {
  const minutes = Math.max(0, Math.floor(seconds / 60));
  if (minutes < 120) return counted(minutes, "minute");
  return minutes < 48 * 60 ? counted(Math.floor(minutes / 60), "hour") : counted(Math.floor(minutes / 1440), "day");
}

const list = (title: string, lines: readonly string[]): string[] =>
  lines.length > 0 ? [`${title}:`, ...lines.map((line) => `  ${line}`)] : [`${title}: none`];

const row = (count: number, text: string): string => `${String(count).padStart(7)}  ${text}`;

/** In paragraphs. */
export function rehearsalLines(result: RehearsalResult): string[][] {
  const { backup, restore, verification } = result;
  const objects = Object.entries(result.objects).sort(([a], [b]) => (a < b ? -1 : 1));
  return [
    [
      `Backup: ${backup.snapshot} and ${counted(backup.deltas, "delta")}, up to revision ${backup.revision}`,
      `  Its newest file is ${ageOf(backup.ageSeconds)} old (${backup.takenAt}).`,
      `  The snapshot of ${(restore.bytes / 1e6).toFixed(1)} MB was restored in ${restore.snapshotSeconds.toFixed(1)} s, ` +
        `and ${counted(restore.events, "event")} in ${restore.deltaSeconds.toFixed(1)} s.`,
    ],
    list(
      "Objects",
      objects.map(([resource, count]) => row(count, resource)),
    ),
    list("Rows by key", [...result.keys.map(keyLine), row(result.plainRows, "in plain text")]),
    foresightLines(result.cutOver),
    verification ? [...verification.report] : ["The verification was not run."],
  ];
}

function keyLine({ server, provider, name, imported, rows, decrypted }: KeyCount): string {
  const outcome = decrypted === rows ? "all decrypt" : `${rows - decrypted} do NOT decrypt`;
  return row(rows, `${server}, ${provider} key ${name}: ${imported ? outcome : "NOT imported"}`);
}

function foresightLines({ webhooks, gardenletAddresses, managedSeeds, overwritten }: Foresight): string[] {
  const hooks = webhooks?.map(
    ({ configuration, name, target, failurePolicy }) =>
      `${name} of ${configuration} calls ${target}, and fails ${failurePolicy === "Fail" ? "closed" : "open"}`,
  );
  const lines = [
    ...(hooks ? list("Webhooks", hooks) : ["Webhooks: not read"]),
    ...list(
      "Gardenlet addresses",
      gardenletAddresses.map(
        ({ owner, host, served }) => `${owner}: ${host}, which the new gateway ${served ? "serves" : "does NOT serve"}`,
      ),
    ),
    ...list(
      "ManagedSeeds",
      managedSeeds.map(({ name, shoot }) => `${name}, on shoot ${shoot}`),
    ),
    ...list(
      "Registrations that an Extension will overwrite",
      overwritten.map(({ name, changes }) => `${name}: ${changes.join("; ") || "chart and values stay the same"}`),
    ),
  ];
  return list("What the cut-over will meet", lines);
}
