import type { provider } from "@pulumi/pulumi";
import { z } from "zod";
import { sha256 } from "../gardener/hash";
import type { AnyStep, Outputs, StepContext } from "./step";
import { asSecret, type Unwrapped, unwrap } from "./wire-values";

type Properties = Record<string, unknown>;

/** Serves steps as Pulumi resources. State holds a digest of the inputs in their place, which keeps it small. */
export class StepProvider implements provider.Provider {
  constructor(
    readonly version: string,
    private readonly steps: readonly AnyStep[],
    private readonly contextOf: (urn: string) => StepContext,
  ) {}

  async diff(_id: string, urn: string, olds: Properties, news: Properties): Promise<provider.DiffResult> {
    const step = this.stepOf(urn);
    const inputs = unwrap(news);
    const outputs = unwrap(olds).values;
    if (inputs.hasUnknown || digestOf(step, inputs) !== outputs.inputsDigest) return { changes: true };
    const context = this.contextOf(urn);
    const shortfall = await step.shortfall(parseInputs(step, inputs), context, outputs);
    // The inputs are the same, so the engine's diff would show an update without a cause.
    if (shortfall) context.log("info", shortfall);
    return { changes: shortfall !== undefined };
  }

  async create(urn: string, news: Properties): Promise<provider.CreateResult> {
    return { id: urn.split("::").slice(3).join("::"), outs: await this.apply(urn, news) };
  }

  async update(_id: string, urn: string, _olds: Properties, news: Properties): Promise<provider.UpdateResult> {
    return { outs: await this.apply(urn, news) };
  }

  /** Every diff looks at the cluster, so a refresh has nothing to add. */
  async read(id: string, _urn: string, props: Properties): Promise<provider.ReadResult> {
    return { id, props };
  }

  async delete(_id: string, urn: string, props: Properties): Promise<void> {
    await this.stepOf(urn).delete?.(unwrap(props).values, this.contextOf(urn));
  }

  private async apply(urn: string, news: Properties): Promise<Outputs> {
    const step = this.stepOf(urn);
    const inputs = unwrap(news);
    const outputs = await step.apply(parseInputs(step, inputs), this.contextOf(urn));
    const digest = digestOf(step, inputs);
    // The engine's wire format has no `undefined`.
    return JSON.parse(JSON.stringify({ ...outputs, inputsDigest: inputs.hasSecret ? asSecret(digest) : digest }));
  }

  private stepOf(urn: string): AnyStep {
    const type = urn.split("::")[2]?.split("$").pop();
    const step = this.steps.find((candidate) => candidate.type === type);
    if (!step) throw new Error(`shootwright ${this.version} has no resource type ${type}: install a newer release`);
    return step;
  }
}

function digestOf(step: AnyStep, { values }: Unwrapped): string {
  return sha256(JSON.stringify(Object.entries(values).filter(([key]) => !step.guards?.includes(key))));
}

function parseInputs(step: AnyStep, { values }: Unwrapped): unknown {
  const parsed = step.inputs.safeParse(values);
  if (!parsed.success) throw new Error(`bad inputs for ${step.type}:\n${z.prettifyError(parsed.error)}`);
  return parsed.data;
}
