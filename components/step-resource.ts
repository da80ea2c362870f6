import { CustomResource, type CustomResourceOptions, type Input, type Output } from "@pulumi/pulumi";
import type { Step } from "../features/shared/write/step";
import { requireCluster } from "./explicit-cluster";

/** Where one entry of a map is unknown in a preview, the diff still shows the others as they are. */
type EachInput<Value> = { readonly [Key in keyof Value]: Input<Value[Key]> };

/** A resource of our own plugin, typed by the step that serves it. */
export class StepResource<Inputs extends { readonly cluster: string }> extends CustomResource {
  /** Changes when the inputs do. */
  declare readonly inputsDigest: Output<string>;

  /** `outputs` names what the step's `apply` returns; a subclass declares a field for each. */
  constructor(
    step: Step<Inputs>,
    name: string,
    inputs: { readonly [Key in keyof Inputs]: Input<Inputs[Key]> | EachInput<Inputs[Key]> },
    opts?: CustomResourceOptions,
    outputs: readonly string[] = [],
  ) {
    requireCluster(`${step.type} "${name}"`, inputs.cluster);
    const placeholders = Object.fromEntries(["inputsDigest", ...outputs].map((key) => [key, undefined]));
    super(step.type, name, { ...placeholders, ...inputs }, opts);
  }
}
