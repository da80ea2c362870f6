import type { z } from "zod";
import type { Clusters } from "../../../cluster/clusters";
import type { Kind } from "../../../cluster/kinds";
import type { ListQuery } from "../../../cluster/object-source";
import type { Landscape } from "../../../config/landscape";
import type { SecretConfig } from "../../../config/secret-ref";
import type { KubeObject } from "../../../objects/kube-object";

export type Outputs = Readonly<Record<string, unknown>>;

/** What the plugin resolves anew on each run. */
export interface StepContext {
  readonly landscape: Landscape;
  readonly clusters: Clusters;
  readonly secrets: SecretConfig;
  /** `project/stack`. */
  readonly stack?: string | undefined;
  /**
   * Tells a resource from its replacement, which has the same name and the same object. A step with a `delete` marks
   * its object with it, and deletes no object with another. Resources from release 0.1.0 have none.
   */
  readonly claim?: string | undefined;
  /** Shows a line beside the resource while it runs. */
  readonly progress: (message: string) => void;
  /** Shows a line under the resource that stays in the run's diagnostics. */
  readonly log: (severity: "info" | "warning", message: string) => void;
  /** One list a run for all who ask the same, since the engine diffs one resource at a time. Never for a write. */
  readonly listOnce: (
    cluster: string,
    kind: Kind,
    query: ListQuery,
    forAllShoots?: boolean,
  ) => Promise<readonly KubeObject[]>;
}

/**
 * One resource type of the plugin. Its inputs are a target: it is applied when they change, and whenever live state is
 * short of them. Only the user replaces a step. Secret inputs arrive as plain values.
 */
export interface Step<Inputs> {
  /** The Pulumi type token. */
  readonly type: string;
  readonly inputs: z.ZodType<Inputs>;
  /** Inputs that only guard a write, such as a precondition. A change in them alone is no change. */
  readonly ignoredInDiff?: readonly (keyof Inputs & string)[];
  /** One of those, which a diff shows whole whenever there is work. It describes that work. */
  readonly shownInDiff?: keyof Inputs & string;
  /** Why live state is short of unchanged inputs, or undefined if it is not. Reads only: it runs in previews. */
  pendingWork(inputs: Inputs, context: StepContext, outputs: Outputs): Promise<string | undefined>;
  /**
   * Must be safe to repeat. Wrap secret outputs with `asSecret`, and keep the others small: state is written whole.
   * `outputs` are those of the last `apply`.
   */
  apply(inputs: Inputs, context: StepContext, outputs?: Outputs): Promise<Outputs>;
  /** The outputs that `delete` finds its object by. They are stored even if the first `apply` fails. */
  locator?(inputs: Inputs): Outputs;
  /** Gets the outputs of the last `apply`. Without it, a delete only forgets the resource. */
  delete?(outputs: Outputs, context: StepContext): Promise<void>;
}

/** A step whose input type is no longer known, as a list of different ones needs. */
export type AnyStep = Omit<Step<unknown>, "ignoredInDiff" | "shownInDiff"> & {
  readonly ignoredInDiff?: readonly string[];
  readonly shownInDiff?: string;
};
