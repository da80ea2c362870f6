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
import { printFindings } from "./print-report";
import type { Terminal } from "./terminal";

interface SnapshotCommandOptions {
  readonly landscape?: string;
  readonly kubeconfig?: string;
  readonly context?: string;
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

A cluster that cannot be read keeps its old file, and the exit status is 1.`;

function usageProblem({ landscape, kubeconfig, context, to }: SnapshotCommandOptions): string | undefined {
  if (!landscape && !kubeconfig) return "say what to save: --landscape FILE or --kubeconfig FILE";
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
    .requiredOption("--to <path>", "a folder for a landscape; a file, or - for standard output, for one seed")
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

function take({ landscape, kubeconfig = "", context }: SnapshotCommandOptions, terminal: Terminal): Promise<Taken> {
  const taking: typeof import("../planner/snapshot/take-snapshots") = require("../planner/snapshot/take-snapshots");
  return landscape
    ? landscapeOpener().withLandscape(landscape, terminal, taking.takeLandscapeSnapshots)
    : taking.takeSeedSnapshot(kubeconfig, context);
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
