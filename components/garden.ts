import { ComponentResource, type ComponentResourceOptions, type Output, type Resource } from "@pulumi/pulumi";
import { type DnsRecord, dnsRecords } from "../features/garden/plan/dns-records";
import type { GardenObjectInputs } from "../features/garden/write/garden-object";
import { guardedGardenStep } from "../features/migration/write/before-garden-write";
import { StepResource } from "./step-resource";

export interface GardenArgs extends Readonly<GardenObjectInputs> {
  /** What must be done before its first write. @default nothing */
  readonly after?: readonly Resource[];
}

class GardenObject extends StepResource<GardenObjectInputs> {
  declare readonly gateway: Output<string | undefined>;
}

/** The Garden, which is done only once the operator of the given version has made it ready. Nothing deletes it. */
export class Garden extends ComponentResource {
  /** The host name or IP address of the virtual garden's load balancer. */
  readonly gateway: Output<string | undefined>;
  /** The records that must exist. With `spec.dns` the operator writes them. */
  readonly dnsRecords: Output<DnsRecord[]>;

  constructor(name: string, args: GardenArgs, opts?: ComponentResourceOptions) {
    super("shootwright:garden:Garden", name, {}, opts);
    const { after = [], ...inputs } = args;
    const options = { parent: this, dependsOn: [...after] };
    this.gateway = new GardenObject(guardedGardenStep, name, inputs, options, ["gateway"]).gateway;
    this.dnsRecords = this.gateway.apply((address) => (address ? dnsRecords(args.manifest, address) : []));
    this.registerOutputs({ gateway: this.gateway, dnsRecords: this.dnsRecords });
  }
}
