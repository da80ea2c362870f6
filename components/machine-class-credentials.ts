import type { CustomResourceOptions, Output } from "@pulumi/pulumi";
import type { SyncedSeed } from "../cluster/credentials/plan-seed-credentials";
import type { Finding } from "../config/finding";
import { syncCredentialsStep } from "../provider/credentials/sync-credentials";
import { StepResource } from "./step-resource";

/** The cloud credentials in all machine class secrets of one seed, however many. Deleting it removes nothing. */
export class MachineClassCredentials extends StepResource<SyncedSeed> {
  /** What could not be mended. The resource itself does not fail for these. */
  declare readonly errors: Output<readonly Finding[]>;

  constructor(name: string, args: SyncedSeed, opts?: CustomResourceOptions) {
    super(syncCredentialsStep, name, args, opts, ["errors"]);
  }
}
