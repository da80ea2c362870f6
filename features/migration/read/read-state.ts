import { listAll, type ObjectSource } from "../../../cluster/object-source";
import type { KubeObject } from "../../../objects/kube-object";
import { gardenKind } from "../../garden/read/kinds";
import type { CutOverFacts } from "../plan/next-cut-over";
import type { Preflight } from "../plan/preflight";
import type { Migration } from "./migration";
import { readJobs } from "./read-jobs";
import { type Legacy, readLegacy } from "./read-legacy";
import { readPreflight } from "./read-preflight";
import { readRecord, type StoredRecord } from "./record-store";

/** Where a migration stands, by the operator's cluster alone. */
export interface Position extends StoredRecord {
  /** Of any name: a cluster has at most one. */
  readonly garden: KubeObject | undefined;
}

export async function readPosition(source: ObjectSource): Promise<Position> {
  const [stored, [garden]] = await Promise.all([readRecord(source), listAll(source, gardenKind, { ifServed: true })]);
  return { ...stored, garden };
}

/** All that the preparation and the cut-over decide on. */
export interface MigrationState extends Position {
  readonly legacy: Legacy;
  /** Undefined once the cut-over has begun. */
  readonly preflight: Preflight | undefined;
  readonly facts: CutOverFacts;
}

export async function readState(migration: Migration, now: Date): Promise<MigrationState> {
  const position = await readPosition(await migration.clusters.source(migration.cluster));
  const { record, garden } = position;
  const [legacy, jobs] = await Promise.all([readLegacy(migration, record?.cutOver), readJobs(migration, record)]);
  // Beside a Garden, the legacy names may be the operator's, and advice about them would mislead.
  const begun = garden ?? (record?.cutOver && !record.rollback?.finishedAt);
  const preflight = begun ? undefined : await readPreflight(migration, legacy, now);
  const facts = {
    now: now.toISOString(),
    record,
    gardenExists: garden !== undefined,
    legacy: legacy.workloads,
    jobs,
    readiness: preflight?.readiness,
  };
  return { ...position, legacy, preflight, facts };
}
