import { ClusterError } from "../../../cluster/api-error";
import { describeFinding } from "../../../findings/finding";
import type { KubeObject } from "../../../objects/kube-object";
import { gardenObjectStep } from "../../garden/write/garden-object";
import type { StepContext } from "../../shared/write/step";
import { checkLeftovers } from "../plan/check-target";
import { staleImports } from "../plan/import-secrets";
import { nextCutOver } from "../plan/next-cut-over";
import { targetGardenOf } from "../plan/target-garden";
import { readRuntime } from "../read/read-preflight";
import { readPosition, readState } from "../read/read-state";

/** Not a `ClusterError`, which a wait would sit out. */
class Forbidden extends Error {}

/** The step that writes the Garden. Where the Garden has `migrateFrom`, each write is first checked against the migration. */
export const guardedGardenStep = gardenObjectStep(beforeGardenWrite);

export async function beforeGardenWrite(context: StepContext, live: KubeObject | undefined): Promise<void> {
  const { cluster, migrateFrom: from } = context.landscape.spec.garden ?? {};
  if (!cluster || !from) return;
  const { record } = await readPosition(await context.clusters.source(cluster));
  if (live && record?.switch?.finishedAt && !record.rollback) return;
  if (!record?.cutOver) throw new Forbidden("the Garden is not written before the cut-over");
  // Nothing that is read here depends on the Garden's content.
  const target = targetGardenOf({ apiVersion: "", kind: "", metadata: { name: "" } }, "");
  const migration = { ...context, cluster, from, target };
  const faults: string[] = [];
  if (!live) {
    const runtime = await readRuntime(migration);
    const stale = staleImports(record.cutOver.fingerprints, runtime.labelledSecrets);
    faults.push(...stale.map((label) => `the import Secret of ${label} was changed or removed`));
    faults.push(...checkLeftovers(runtime, Object.keys(record.cutOver.fingerprints)).map(describeFinding));
  }
  // Last, so that as little time as can be lies between this look and the write.
  const next = nextCutOver((await readState(migration, new Date())).facts);
  if (next.kind === "wait") throw new ClusterError(next.why);
  if (next.kind !== "done") faults.push(`the cut-over is not complete: ${next.why}`);
  if (faults.length > 0) throw new Forbidden(`the Garden was not written:\n${faults.join("\n")}`);
}
