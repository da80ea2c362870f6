import { cpSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { checkout, temporaryFolder } from "./folders";
import { type ProcessResult, runProcess } from "./processes";
import type { Workspace } from "./pulumi/workspace";

let steps = 0;

/** Prints a numbered heading, does the work, and prints how long it took. */
export async function step<T>(title: string, work: () => T | Promise<T>): Promise<T> {
  console.log(`${steps > 0 ? "\n" : ""}[${++steps}] ${title}`);
  const start = performance.now();
  const result = await work();
  note(`done in ${((performance.now() - start) / 1000).toFixed(1)} s`);
  return result;
}

/** Prints text under the current step. */
export function note(text: string): void {
  console.log(text.replace(/^(?=.)/gm, "    "));
}

export interface ShowOptions {
  /** @default false: a failure throws */
  readonly mayFail?: boolean;
  /** Shortens the output, which is then shown at the end. @default all of it, as it comes */
  readonly shorten?: (output: string) => string;
}

let afterUp: ((workspace: Workspace) => Promise<void>) | undefined;

/** Runs `listener` after each `pulumi up` of the example that succeeds, while its clusters are still there. */
export function afterEachUp(listener: typeof afterUp): void {
  afterUp = listener;
}

/** Runs `pulumi ARGS` and shows its output. */
export async function showPulumi(
  workspace: Workspace,
  args: readonly string[],
  { mayFail = false, shorten }: ShowOptions = {},
): Promise<ProcessResult> {
  note(`$ pulumi ${args.join(" ")}`);
  const print = (text: string): void => void process.stdout.write(text);
  const color = process.stdout.isTTY && !process.env.NO_COLOR ? "always" : "never";
  const result = await workspace.spawn([...args, `--color=${color}`], { onOutput: shorten ? undefined : print }).done;
  if (shorten) print(shorten(result.output));
  if (result.status !== 0 && !mayFail) throw new Error(`pulumi ${args[0]} ended with status ${result.status}`);
  if (result.status === 0 && args[0] === "up") await afterUp?.(workspace);
  return result;
}

/** Runs `shootwright ARGS` in this folder and shows its output. A failure throws. */
export async function showShootwright(args: readonly string[], cwd: string): Promise<void> {
  note(`$ shootwright ${args.join(" ")}`);
  const cli = path.join(checkout, "bin", "shootwright.js");
  console.log((await runProcess(process.execPath, [cli, ...args], { cwd })).output);
}

/** A copy of `landscapes/<name>` to edit, which leaves the checkout as it is. */
export class ScratchLandscape {
  readonly folder: string;

  constructor(name: string) {
    this.folder = path.join(temporaryFolder("landscape"), name);
    const filter = (source: string): boolean => !source.endsWith(".kubeconfig");
    cpSync(path.join(checkout, "landscapes", name), this.folder, { recursive: true, filter });
  }

  /** @param file @default the landscape file */
  path(file = "landscape.yaml"): string {
    return path.join(this.folder, file);
  }

  /** Puts a cluster's kubeconfig where the landscape file expects it. */
  connect(file: string, cluster: { readonly kubeconfig: string }): void {
    cpSync(cluster.kubeconfig, this.path(file));
  }

  /** Replaces text that stands exactly once in a file. */
  edit(file: string, before: string, after: string): void {
    const parts = readFileSync(this.path(file), "utf8").split(before);
    if (parts.length !== 2) throw new Error(`${file} holds "${before}" ${parts.length - 1} times, and not once`);
    writeFileSync(this.path(file), parts.join(after));
  }
}
