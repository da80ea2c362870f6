import { ApiError } from "../../../cluster/api-error";
import { type Observation, type WaitOptions, waitFor } from "../../../cluster/wait";

/** How long a CRD that was just written may take to be served with its new schema. */
const crdSettleSeconds = 5;

/**
 * Repeats a write of one of the operator's resources while its CRD is settling, its webhook is starting (status 500,
 * which every wait sits out), or the operator's own write has come between.
 */
export function writeWhenAdmitted(options: WaitOptions, write: () => Promise<unknown>): Promise<unknown> {
  return waitFor(options, async (elapsedSeconds): Promise<Observation<unknown>> => {
    try {
      return { done: await write() };
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      const settling = error.status === 404 || /not declared in schema|unknown field/.test(error.message);
      if (settling && elapsedSeconds > crdSettleSeconds) return { failed: error.message };
      if (settling || error.status === 409) return { waiting: error.message };
      throw error;
    }
  });
}
