import { ApiError, ClusterError } from "../../../cluster/api-error";
import { applyObject } from "../../../cluster/field-ownership";
import { waitFor } from "../../../cluster/wait";
import { type KubeObject, objectLabel } from "../../../objects/kube-object";
import { gardenKind } from "../../garden/read/kinds";
import { writeWhenAdmitted } from "../../garden/write/write-when-admitted";
import { heldBack } from "../plan/target-garden";
import { readOperatorWebhooks } from "../read/operator-webhooks";
import type { Run } from "./phase";

/** An operator that is ready may still be waiting for its lease, and registers its webhooks only with that. */
const registrationSeconds = 20;

/** Has the operator's webhook judge each form in which the migration will write the Garden, and stores none. */
export async function tryGarden(manifest: KubeObject, run: Run): Promise<void> {
  const client = await run.clusters.client(run.cluster);
  const options = {
    subject: "the operator's webhook",
    timeoutSeconds: run.from.timeoutSeconds,
    progress: run.progress,
  };
  await waitFor(options, async (elapsedSeconds) => {
    if ((await readOperatorWebhooks(client))?.length !== 0) return { done: true };
    if (elapsedSeconds < Math.min(registrationSeconds, options.timeoutSeconds)) {
      return { waiting: "it is not registered yet" };
    }
    run.log("warning", "The operator has registered no webhook, so only its CRD has judged the Garden.");
    return { done: true };
  });
  const forms = {
    "as it is written": manifest,
    "as it is restored, without HA and DNS": heldBack(manifest, { dns: false }),
    "as it is switched to, without HA": heldBack(manifest, { dns: true }),
  };
  for (const [form, garden] of Object.entries(forms)) {
    await writeWhenAdmitted(options, () => applyObject(client, gardenKind, garden, { dryRun: true })).catch((error) => {
      if (!(error instanceof ApiError)) throw error;
      throw new ClusterError(
        `${objectLabel(manifest)} would be refused ${form}: ${error.serverMessage ?? error.message}\n` +
          "Nothing was stopped. Correct its manifest, and run `pulumi up` again.",
      );
    });
  }
}
