import type { MigrationRecord } from "./migration-record";

export type Stage =
  | "preflight"
  | "preparing"
  | "prepared"
  | "cutting-over"
  | "verifying"
  | "verified"
  | "switching"
  | "switched"
  | "retiring"
  | "retired"
  | "rolling-back"
  | "rolled-back"
  /** A Garden exists that no recorded migration made. */
  | "superseded";

export interface StageFacts {
  readonly record: MigrationRecord | undefined;
  readonly gardenExists: boolean;
  /** The import Secrets and the trial match the legacy side as it is now. */
  readonly prepared: boolean;
}

export function stageOf({ record, gardenExists, prepared }: StageFacts): Stage {
  if (gardenExists && !record?.cutOver) return "superseded";
  if (!record) return "preflight";
  if (record.rollback) return record.rollback.finishedAt ? "rolled-back" : "rolling-back";
  if (record.retirement) return record.retirement.finishedAt ? "retired" : "retiring";
  if (record.switch) return record.switch.finishedAt ? "switched" : "switching";
  if (record.verified) return "verified";
  if (record.cutOver) return gardenExists ? "verifying" : "cutting-over";
  return prepared ? "prepared" : "preparing";
}

/** The stages in which clients have no garden to talk to. */
export function isDowntime(stage: Stage): boolean {
  return ["cutting-over", "verifying", "verified", "switching", "rolling-back"].includes(stage);
}
