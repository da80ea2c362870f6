import { ComponentResource, type ComponentResourceOptions, RunError, rootStackResource, runtime } from "@pulumi/pulumi";
import type { Placement, StackOutputs } from "./declared";
import { runLandscape } from "./run-landscape";

export const landscapeType = "shootwright:index:GardenerLandscape";

/** A run has one monitor, and so has each call of `setMocks`. */
const runsWithLandscape = new WeakSet<object>();

/**
 * The landscape file that the stack config `shootwright:landscape` names, behind its gate. It takes no file, because
 * the plugin reads that key by itself. So a stack has one at most.
 */
export class GardenerLandscape extends ComponentResource {
  /** By owned shoot, as `garden-dev/shop`, and then by pool. The names and keys are known in a preview. */
  readonly pools: NonNullable<StackOutputs["pools"]>;
  /** By approval id, the verdict of each disruption that gardenlet has yet to carry out. */
  readonly pendingDisruptions: NonNullable<StackOutputs["pendingDisruptions"]>;
  readonly garden: StackOutputs["garden"];
  readonly migration: StackOutputs["migration"];

  /** Reads the clusters, plans, and declares what the gate lets pass. A refusal fails the run even if it is caught. */
  static create(name: string, opts?: ComponentResourceOptions): Promise<GardenerLandscape> {
    return runLandscape((declare) => {
      const run = runtime.getMonitor() ?? {};
      if (runsWithLandscape.has(run)) {
        throw new RunError(
          `GardenerLandscape "${name}" is the second in this stack. Give each landscape its own stack.`,
        );
      }
      runsWithLandscape.add(run);
      return new GardenerLandscape(name, declare, opts);
    });
  }

  private constructor(name: string, declare: (at: Placement) => StackOutputs, opts?: ComponentResourceOptions) {
    super(landscapeType, name, {}, opts);
    // The alias takes over what `runLandscapeStack` declared.
    const outputs = declare({ parent: this, aliases: [{ parent: rootStackResource }] });
    this.pools = outputs.pools ?? {};
    this.pendingDisruptions = outputs.pendingDisruptions ?? {};
    this.garden = outputs.garden;
    this.migration = outputs.migration;
    this.registerOutputs({ ...outputs, pools: this.pools, pendingDisruptions: this.pendingDisruptions });
  }
}
