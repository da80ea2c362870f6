import type { Clusters } from "../../../cluster/clusters";
import { readFailure } from "../../../cluster/read-failure";
import type { ProviderSettings } from "../../../config/credentials";
import { seedLabel } from "../../shared/plan/seed-label";
import { type CredentialsPlan, planCredentials } from "../plan/plan-credentials";
import { readCredentials } from "./read-credentials";

/** A seed that has `syncMachineClassCredentials`. */
export interface SyncedSeed {
  /** Its name under `clusters`. */
  readonly cluster: string;
  readonly providers: ProviderSettings;
}

export interface SeedCredentialsPlan extends CredentialsPlan {
  /** False if the seed could not be read. The findings then say why, and there are no actions. */
  readonly wasRead: boolean;
}

/** Lists afresh and decides. A failed read is a finding, so that it stops no other seed. */
export async function planSeedCredentials(
  clusters: Pick<Clusters, "source">,
  { cluster, providers }: SyncedSeed,
): Promise<SeedCredentialsPlan> {
  try {
    const shoots = await readCredentials(await clusters.source(cluster));
    return { ...planCredentials(shoots, providers), wasRead: true };
  } catch (error) {
    return { actions: [], writes: [], findings: readFailure(error, seedLabel(cluster)), wasRead: false };
  }
}
