import { ComponentResource, type ComponentResourceOptions, type Output } from "@pulumi/pulumi";
import type { FleetWork } from "../features/fleet/plan/fleet-work";
import { fleetStep } from "../features/fleet/write/fleet-step";
import { StepResource } from "./step-resource";

/** The plan for the `fleet` section of the landscape file. The plugin reads the manifests from that file's paths. */
export type FleetArgs = Readonly<FleetWork>;

/** The Shoots and profiles of a garden, applied in waves. Deleting it releases them, and deletes none. */
export class Fleet extends ComponentResource {
  /** Resolves when the rollout is finished, or its time is up. */
  readonly finished: Output<string>;

  constructor(name: string, args: FleetArgs, opts?: ComponentResourceOptions) {
    super("shootwright:fleet:Fleet", name, {}, opts);
    this.finished = new StepResource(fleetStep, name, args, { parent: this }).inputsDigest;
    this.registerOutputs({ finished: this.finished });
  }
}
