import { ComponentResource, type ComponentResourceOptions, type Output, type Resource } from "@pulumi/pulumi";
import type { MigrationInputs } from "../features/migration/write/phase";
import { cutOverStep, rollbackStep } from "../features/migration/write/steps";
import { StepResource } from "./step-resource";

export interface LegacyControlPlaneArgs {
  readonly migration: MigrationInputs;
  /** `stopped` also puts its last snapshot into the operator's prefix; `running` first stops the new side. */
  readonly state: "stopped" | "running";
  /** @default nothing */
  readonly after?: readonly Resource[];
}

/** The Helm control plane that a Garden replaces. Deleting this starts and stops nothing. */
export class LegacyControlPlane extends ComponentResource {
  readonly step: Resource;
  readonly finished: Output<unknown>;

  constructor(name: string, { migration, state, after = [] }: LegacyControlPlaneArgs, opts?: ComponentResourceOptions) {
    super("shootwright:migration:LegacyControlPlane", name, {}, opts);
    const options = { parent: this, dependsOn: [...after] };
    const step = new StepResource(state === "stopped" ? cutOverStep : rollbackStep, name, migration, options);
    this.step = step;
    this.finished = step.inputsDigest;
    this.registerOutputs({ step: this.step, finished: this.finished });
  }
}
