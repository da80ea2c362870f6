import type { Alias, Output, Resource } from "@pulumi/pulumi";
import type { PoolOutputs } from "../components/shoot-node-config";
import type { Verdict } from "../features/forecast/plan/forecast";
import type { DnsRecord } from "../features/garden/plan/dns-records";
import type { Finding } from "../findings/finding";

/** What a landscape gives. An output is absent without its section of the landscape file. */
export type StackOutputs = {
  /** By owned shoot, as `garden-dev/shop`, and then by pool. */
  readonly pools?: Readonly<Record<string, Readonly<Record<string, PoolOutputs>>>>;
  /** By approval id, the verdict of each disruption that gardenlet has yet to carry out. */
  readonly pendingDisruptions?: Readonly<Record<string, Verdict>>;
  /** A migration gives it from the goal `cutOver` on. */
  readonly garden?: {
    readonly gateway: Output<string | undefined>;
    readonly dnsRecords: Output<DnsRecord[]>;
    readonly kubeconfigCommand?: string;
  };
  /** The verification's report from the goal `cutOver` on, and the downtime from `switch` on. */
  readonly migration?: { readonly report: Output<string[]>; readonly downtime?: Output<string> };
};

/** The options of each resource that a section declares directly. */
export interface Placement {
  readonly parent?: Resource;
  readonly aliases: Alias[];
}

/** What a section hands back after declaring its resources. */
export interface Declared {
  /** Its keys of the stack's outputs. */
  readonly outputs: StackOutputs;
  /** Resolves when its last resource is done. A run that is to fail at its end waits for this first. */
  readonly finished?: Output<unknown>;
  /** Errors met while writing, which must not cancel the other steps. The run fails with them at its end. */
  readonly failures?: Output<readonly Finding[]>;
}
