import { kinds } from "../../../cluster/kinds";
import { reaches } from "../../../config/migration";
import type { KubeObject } from "../../../objects/kube-object";
import { importSecret } from "../plan/import-secrets";
import { nextPreparation, type PreparationAction } from "../plan/next-preparation";
import { type MigrationState, readState } from "../read/read-state";
import { type Phase, save } from "./phase";
import { startJob } from "./start-job";
import { tryGarden } from "./try-garden";

export const preparation = (manifest: KubeObject): Phase<MigrationState, PreparationAction> => ({
  subject: "the preparation",
  read: (run) => readState(run, new Date()),
  decide: ({ facts }, { from }) => nextPreparation({ ...facts, beforeCutOver: reaches(from.until, "cutOver") }),

  async perform(action, state, run) {
    const { legacy, preflight } = state;
    if (action.type === "tryGarden") return tryGarden(manifest, run).then(() => save(run, state, action.passed));
    if (action.type === "startJob") return startJob(action, legacy, run);
    const client = await run.clusters.client(run.cluster);
    const secret = importSecret(action.label, preflight?.keys[action.label] ?? {});
    // It is immutable, and only a copy of a key that the running legacy side has.
    if (await client.get(kinds.secret, secret.metadata)) await client.delete(kinds.secret, secret.metadata);
    await client.create(kinds.secret, secret);
  },
});
