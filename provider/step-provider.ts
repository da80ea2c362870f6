import { randomUUID } from "node:crypto";
import { z } from "zod";
import { cancelSignal } from "../cluster/cancellation";
import type { AnyStep, Outputs, StepContext } from "../features/shared/write/step";
import { asSecret, type Properties, type Unwrapped, unwrap } from "../features/shared/write/wire-values";
import { sha256 } from "../gardener/hash";
import { changedPaths, type PathChange } from "./changed-paths";

/** A create that failed after it may have written. The engine keeps `outputs`, so that a delete can clean up. */
export class UnfinishedCreate extends Error {
  constructor(
    cause: Error,
    readonly outputs: Outputs,
  ) {
    super(cause.message, { cause });
  }
}

/** Treats steps as Pulumi resources. Outputs hold a digest of the inputs in their place, which keeps state small. */
export class StepProvider {
  /** The name of a resource that has failed in this run. */
  private failed: string | undefined;

  constructor(
    private readonly steps: readonly AnyStep[],
    private readonly contextOf: (urn: string) => StepContext,
  ) {}

  /** Undefined if there is nothing to do. No changed input is listed if only live state is short of them. */
  async diff(urn: string, state: Properties, olds: Properties, news: Properties): Promise<PathChange[] | undefined> {
    const step = this.stepOf(urn);
    const inputs = unwrap(news);
    const outputs = unwrap(state).values;
    if (inputs.hasUnknown || digestOf(step, inputs) !== outputs.inputsDigest) {
      return [...changedPaths(target(step, olds), target(step, news)), ...shown(step, inputs)];
    }
    const context = this.context(urn, outputs);
    const pendingWork = await step.pendingWork(parseInputs(step, inputs), context, outputs);
    if (pendingWork === undefined) return undefined;
    context.log("info", pendingWork);
    return shown(step, inputs);
  }

  async create(urn: string, news: Properties): Promise<Outputs> {
    const step = this.stepOf(urn);
    const state = step.delete ? { claim: randomUUID() } : {};
    try {
      return await this.apply(urn, news, state);
    } catch (error) {
      if (!step.locator || !(error instanceof Error)) throw error;
      throw new UnfinishedCreate(error, { ...step.locator(parseInputs(step, unwrap(news))), ...state });
    }
  }

  async apply(urn: string, news: Properties, state: Properties): Promise<Outputs> {
    const announce = (): void => this.contextOf(urn).progress("cancelled: no further write begins");
    cancelSignal()?.addEventListener("abort", announce);
    try {
      const step = this.stepOf(urn);
      const wire = unwrap(news);
      const inputs = parseInputs(step, wire);
      const earlier = unwrap(state).values;
      const context = this.context(urn, earlier);
      const outputs = {
        ...step.locator?.(inputs),
        ...(await step.apply(inputs, context, earlier)),
        claim: context.claim,
      };
      const digest = digestOf(step, wire);
      return { ...outputs, inputsDigest: wire.hasSecret ? asSecret(digest) : digest };
    } catch (error) {
      this.failed ??= urn.split("::").at(-1);
      throw error;
    } finally {
      cancelSignal()?.removeEventListener("abort", announce);
    }
  }

  async delete(urn: string, state: Properties): Promise<void> {
    // Only under `--continue-on-error` does the engine get here. What failed may have been meant to take this one's place.
    if (this.failed) throw new Error(`not deleted, since ${this.failed} has failed. Mend that, and run again.`);
    const outputs = unwrap(state).values;
    await this.stepOf(urn).delete?.(outputs, this.context(urn, outputs));
  }

  private context(urn: string, { claim }: Outputs): StepContext {
    const [stack, project] = urn.replace("urn:pulumi:", "").split("::");
    return { ...this.contextOf(urn), stack: `${project}/${stack}`, claim: z.string().optional().parse(claim) };
  }

  private stepOf(urn: string): AnyStep {
    const type = urn.split("::")[2]?.split("$").pop();
    const step = this.steps.find((candidate) => candidate.type === type);
    if (!step) throw new Error(`this release of shootwright has no resource type ${type}: install a newer one`);
    return step;
  }
}

function target(step: AnyStep, inputs: Properties): Properties {
  return Object.fromEntries(Object.entries(inputs).filter(([key]) => !step.ignoredInDiff?.includes(key)));
}

/** As an addition, so that the engine does not set it against the work of an earlier run. */
function shown({ shownInDiff: key }: AnyStep, { values }: Unwrapped): PathChange[] {
  return key && Object.keys(values[key] ?? {}).length > 0 ? changedPaths({}, { [key]: values[key] }) : [];
}

function digestOf(step: AnyStep, { values }: Unwrapped): string {
  return sha256(JSON.stringify(target(step, values)));
}

function parseInputs(step: AnyStep, { values }: Unwrapped): unknown {
  const parsed = step.inputs.safeParse(values);
  if (!parsed.success) throw new Error(`bad inputs for ${step.type}:\n${z.prettifyError(parsed.error)}`);
  return parsed.data;
}
