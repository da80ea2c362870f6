import { kinds } from "../../../cluster/kinds";
import { reaches } from "../../../config/migration";
import { importSecret } from "../plan/import-secrets";
import { nextPreparation, type PreparationAction } from "../plan/next-preparation";
import { type MigrationState, readState } from "../read/read-state";
import type { Phase } from "./phase";
import { startJob } from "./start-job";

export const preparation: Phase<MigrationState, PreparationAction> = {
  subject: "the preparation",
  read: (run) => readState(run, new Date()),
  decide: ({ facts }, { from }) => nextPreparation({ ...facts, beforeCutOver: reaches(from.until, "cutOver") }),

  async perform(action, { legacy, preflight }, run) {
    if (action.type === "startJob") return startJob(action, legacy, run);
    const client = await run.clusters.client(run.cluster);
    const secret = importSecret(action.label, preflight?.keys[action.label] ?? {});
    // It is immutable, and only a copy of a key that the running legacy side has.
    if (await client.get(kinds.secret, secret.metadata)) await client.delete(kinds.secret, secret.metadata);
    await client.create(kinds.secret, secret);
  },
};
