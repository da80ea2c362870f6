import type { Output } from "@pulumi/pulumi";

/** What a section hands back after declaring its resources. */
export interface Declared {
  /** Its keys of the stack's outputs. */
  readonly outputs: Readonly<Record<string, unknown>>;
  /** Resolves when its last resource is done. A run that is to fail at its end waits for this first. */
  readonly finished?: Output<unknown>;
}
