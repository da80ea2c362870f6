import { type Command, Option } from "commander";
import { readFailure } from "../cluster/read-failure";
import { counted } from "../features/shared/plan/counted";
import { type Finding, isError } from "../findings/finding";
import { printable } from "../findings/plain-text";
import { exitStatus } from "../planner/report/report";
import type { Snapshot, Taken } from "../planner/snapshot/take-snapshots";
import { snapshotFile } from "../planner/snapshot/with-snapshots";
import { snapshotText, writeSnapshot } from "../planner/snapshot/write-snapshot";
import { landscapeOpener } from "./on-demand";
import { repeated } from "./option-values";
import { printFindings } from "./print-report";
import { projectOf } from "./read-sources";
import type { Terminal } from "./terminal";

interface SnapshotCommandOptions {
  readonly landscape?: string;
  readonly kubeconfig?: string;
  readonly context?: string;
  readonly gardenKubeconfig?: string;
  readonly gardenContext?: string;
  readonly namespace?: readonly string[];
  readonly to: string;
}

const examples = `
Examples:
  A landscape, as one file for each cluster:
    shootwright snapshot --landscape landscape.yaml --to snapshots
    shootwright plan --landscape landscape.yaml --snapshot snapshots --check
  One seed:
    shootwright snapshot --kubeconfig seed.kubeconfig --to seed.json
    shootwright forecast shoots/ --live seed.json --check
  The garden, or one project of it:
    shootwright snapshot --garden-kubeconfig garden.kubeconfig --to garden.json

A cluster that cannot be read keeps its old file, and the exit status is 1.`;

function usageProblem(options: SnapshotCommandOptions): string | undefined {
  const { landscape, kubeconfig, context, gardenKubeconfig, gardenContext, namespace, to } = options;
  if (!landscape && !kubeconfig && !gardenKubeconfig) {
    return "say what to save: --landscape FILE or --kubeconfig FILE, or the garden with --garden-kubeconfig FILE";
  }
  if ((gardenContext ?? namespace) !== undefined && !gardenKubeconfig)
    return "--garden-context and --namespace need --garden-kubeconfig";
  if (context !== undefined && !kubeconfig) return "--context needs --kubeconfig";
  if (to === "") return "--to is empty";
  return landscape && to === "-" ? "a landscape is saved to a folder, as one file for each cluster" : undefined;
}

export function addSnapshotCommand(program: Command, terminal: Terminal, finish: (status: number) => void): void {
  const command = program
    .command("snapshot")
    .summary("save what a plan reads, for checks without cluster access")
    .description("Saves what a plan or a forecast reads, dated and without secret values. It writes to no cluster.")
    .option("--landscape <file>", "every cluster that this landscape's plan reads")
    .addOption(new Option("--kubeconfig <file>", "one seed, for forecast --live").conflicts("landscape"))
    .option("--context <name>", "with --kubeconfig: a context other than the current one")
    .addOption(
      new Option("--garden-kubeconfig <file>", "the garden, for forecast --live").conflicts([
        "landscape",
        "kubeconfig",
      ]),
    )
    .option("--garden-context <name>", "with --garden-kubeconfig: a context other than the current one")
    .option("-n, --namespace <name>", "a project's, where not all may be read; repeatable", repeated)
    .requiredOption("--to <path>", "a folder for a landscape; a file, or - for standard output, for one cluster")
    .addHelpText("after", examples);
  command.action(async (options: SnapshotCommandOptions) => {
    const problem = usageProblem(options);
    if (problem) command.error(`error: ${problem}`);
    const taken = await take(options, terminal).catch((error) => ({
      snapshots: [],
      findings: readFailure(error, "live state"),
    }));
    const findings = [...taken.findings, ...taken.snapshots.flatMap((snapshot) => save(snapshot, options, terminal))];
    printFindings(findings, terminal);
    finish(findings.some(isError) ? exitStatus.failure : exitStatus.success);
  });
}

async function take(options: SnapshotCommandOptions, terminal: Terminal): Promise<Taken> {
  const { landscape, kubeconfig = "", context, gardenKubeconfig, gardenContext, namespace = [] } = options;
  const taking: typeof import("../planner/snapshot/take-snapshots") = require("../planner/snapshot/take-snapshots");
  if (gardenKubeconfig) {
    const garden = { path: gardenKubeconfig, context: gardenContext };
    return taking.takeGardenSnapshot(garden, [...namespace, projectOf(options) ?? []].flat());
  }
  return landscape
    ? landscapeOpener().withLandscape(landscape, terminal, taking.takeLandscapeSnapshots)
    : taking.takeSeedSnapshot({ path: kubeconfig, context });
}

function save({ cluster, items }: Snapshot, { landscape, to }: SnapshotCommandOptions, terminal: Terminal): Finding[] {
  if (to === "-") {
    for (const text of snapshotText(items)) terminal.stdout(text);
    return [];
  }
  const file = landscape ? snapshotFile(to, cluster) : to;
  try {
    writeSnapshot(file, items);
    terminal.stdout(`${printable(`Saved ${counted(items.length - 1, "object")} of ${cluster} to ${file}.`)}\n`);
    return [];
  } catch (error) {
    if (!(error instanceof Error && "code" in error)) throw error;
    const fix = `Give --to ${landscape ? "a folder" : "a file"} that may be written, or move this one away.`;
    const message = `it cannot be written: ${error.message}`;
    return [{ code: "file-unwritable", severity: "error", subject: file, message, fix }];
  }
}
