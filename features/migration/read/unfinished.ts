import type { ObjectSource } from "../../../cluster/object-source";
import { error, type Finding } from "../../../findings/finding";
import { readPosition } from "./read-state";
import { recordRef } from "./record-store";

/** For a garden section without `migrateFrom`, which would start the operator and write the whole Garden. */
export async function unfinishedMigration(source: ObjectSource): Promise<Finding[]> {
  const { record, garden } = await readPosition(source);
  if (!record || (record.switch?.finishedAt && !record.rollback)) return [];
  const state =
    record.rollback && garden ? "was rolled back, and its Garden must stay stopped" : "has not reached the switch";
  const fix =
    "Put garden.migrateFrom back. To give the migration up, roll it back, remove what it left, " +
    `and last of all ConfigMap garden/${recordRef.name}.`;
  return [error("migration-unfinished", "garden", `a migration into this cluster ${state}`, fix)];
}
