import { createUrn } from "@pulumi/pulumi";
import type { StackOutputs } from "./declared";
import { landscapeType } from "./gardener-landscape";
import { runLandscape } from "./run-landscape";

/** A whole Pulumi program. It declares what `GardenerLandscape` does, without a parent, and takes over from one. */
export function runLandscapeStack(): Promise<StackOutputs & Record<string, unknown>> {
  // A child's URN holds its parent's type, and not its name.
  return runLandscape((declare) => declare({ aliases: [{ parent: createUrn("any", landscapeType) }] }));
}
