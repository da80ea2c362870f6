import type { Output } from "@pulumi/pulumi";
import type { Finding } from "../findings/finding";

/** What a section hands back after declaring its resources. */
export interface Declared {
  /** Its keys of the stack's outputs. */
  readonly outputs: Readonly<Record<string, unknown>>;
  /** Resolves when its last resource is done. A run that is to fail at its end waits for this first. */
  readonly finished?: Output<unknown>;
  /** Errors met while writing, which must not cancel the other steps. The run fails with them at its end. */
  readonly failures?: Output<readonly Finding[]>;
}
