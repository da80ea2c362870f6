import { ComponentResource, type ComponentResourceOptions, type Output } from "@pulumi/pulumi";
import type { NetworkEntry } from "../config/networks";
import { ovnRolloutStep } from "../features/networks/write/steps";
import { StepResource } from "./step-resource";

/** An entry under `networks` in the landscape file. */
export type OvnNetworkArgs = Readonly<NetworkEntry>;

/** The IP families and the release of one cluster's OVN-Kubernetes. Deleting it changes nothing in the cluster. */
export class OvnNetwork extends ComponentResource {
  /** Resolves when both workloads have rolled out. */
  readonly finished: Output<string>;

  constructor(name: string, args: OvnNetworkArgs, opts?: ComponentResourceOptions) {
    super("shootwright:networks:OvnNetwork", name, {}, opts);
    this.finished = new StepResource(ovnRolloutStep, name, args, { parent: this }).inputsDigest;
    this.registerOutputs({ finished: this.finished });
  }
}
