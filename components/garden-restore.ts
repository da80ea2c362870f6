import { ComponentResource, type ComponentResourceOptions, type Output, type Resource } from "@pulumi/pulumi";
import type { MigrationInputs } from "../features/migration/write/phase";
import { type RestoreInputs, restoreStep, verificationStep } from "../features/migration/write/steps";
import { StepResource } from "./step-resource";

export interface GardenRestoreArgs extends Readonly<RestoreInputs> {
  /** What must be done before the Garden is created. */
  readonly after: readonly Resource[];
}

class Restore extends StepResource<RestoreInputs> {
  declare readonly gateway: Output<string | undefined>;
}

class Verification extends StepResource<MigrationInputs> {
  declare readonly report: Output<string[]>;
}

/** The Garden with one ETCD member and no DNS records, and the proof that it holds what the legacy garden held. */
export class GardenRestore extends ComponentResource {
  readonly gateway: Output<string | undefined>;
  readonly report: Output<string[]>;
  /** What a switch must wait for. */
  readonly verification: Resource;

  constructor(name: string, { after, ...inputs }: GardenRestoreArgs, opts?: ComponentResourceOptions) {
    super("shootwright:migration:GardenRestore", name, {}, opts);
    const { cluster, from, target } = inputs;
    const restore = new Restore(restoreStep, name, inputs, { parent: this, dependsOn: [...after] }, ["gateway"]);
    const options = { parent: this, dependsOn: [restore] };
    const verification = new Verification(verificationStep, name, { cluster, from, target }, options, ["report"]);
    this.gateway = restore.gateway;
    this.report = verification.report;
    this.verification = verification;
    this.registerOutputs({ gateway: this.gateway, report: this.report, verification: this.verification });
  }
}
