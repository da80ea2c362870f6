import type { CustomResourceOptions, Output } from "@pulumi/pulumi";
import type { SyncedSeed } from "../features/credentials/read/plan-seed-credentials";
import { syncCredentialsStep } from "../features/credentials/write/sync-credentials";
import type { Finding } from "../findings/finding";
import { StepResource } from "./step-resource";

/** The cloud credentials in all machine class secrets of one seed, however many. Deleting it removes nothing. */
export class MachineClassCredentials extends StepResource<SyncedSeed> {
  /** What could not be mended. The resource itself does not fail for these. */
  declare readonly errors: Output<readonly Finding[]>;

  constructor(name: string, args: SyncedSeed, opts?: CustomResourceOptions) {
    super(syncCredentialsStep, name, args, opts, ["errors"]);
  }
}
