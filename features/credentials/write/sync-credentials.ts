import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { providerSettingsSchema } from "../../../config/credentials";
import { type Finding, isError } from "../../../findings/finding";
import { counted } from "../../shared/plan/counted";
import { someOf } from "../../shared/plan/some-of";
import type { Step } from "../../shared/write/step";
import { planSeedCredentials, type SyncedSeed } from "../read/plan-seed-credentials";
import { mendCredentials } from "./mend-credentials";

/** State is written whole on each change. The next plan names any that are left out here. */
const maxStoredErrors = 100;
const maxNamed = 20;

/**
 * Makes all class secrets of one seed current. It has no delete: the secrets are Gardener's. What it cannot mend goes
 * to the output `errors` and is not thrown, since the engine starts no other step once one has failed.
 */
export const syncCredentialsStep: Step<SyncedSeed> = {
  type: "shootwright:credentials:MachineClassCredentials",
  inputs: z.object({ cluster: z.string(), providers: providerSettingsSchema }),

  async pendingWork(seed, { clusters }, outputs) {
    const { writes, findings } = await planSeedCredentials(clusters, seed);
    if (writes.length > 0) return `${counted(writes.length, "machine class secret")} to update`;
    // An unchanged resource hands its old outputs to the program, which would fail for errors that are gone.
    const same = isDeepStrictEqual(stored(findings.filter(isError)), outputs.errors ?? []);
    return same ? undefined : "the errors are no longer those of the last run";
  },

  async apply(seed, { clusters, progress, log }) {
    const client = await clusters.client(seed.cluster);
    const { updated, errors } = await mendCredentials({
      client,
      plan: () => planSeedCredentials(clusters, seed),
      progress,
    });
    if (updated.length > 0) log("info", `updated ${counted(updated.length, "secret")}: ${someOf(updated, maxNamed)}`);
    if (errors.length > maxStoredErrors)
      log("warning", `${errors.length} errors, of which ${maxStoredErrors} are kept`);
    return { errors: stored(errors) };
  },
};

function stored(errors: readonly Finding[]): Finding[] {
  return errors
    .slice(0, maxStoredErrors)
    .map(({ code, severity, subject, message, fix }) => ({ code, severity, subject, message, fix }));
}
