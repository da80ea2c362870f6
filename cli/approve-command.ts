import { existsSync } from "node:fs";
import type { Command } from "commander";
import { readFailure } from "../cluster/read-failure";
import { exitStatus } from "../planner/report/report";
import type { ApproveOptions } from "./approve/write-approvals";
import type { ForecastOptions } from "./forecast-options";
import { addChangeOptions, changeProblem, forecastReport } from "./forecast-request";
import { approvalWriter, landscapeReports } from "./on-demand";
import { printFindings } from "./print-report";
import { addSnapshotOptions } from "./snapshot-options";
import { addSourceOptions } from "./source-options";
import type { Terminal } from "./terminal";

type Options = ForecastOptions & ApproveOptions;

const help = `
Examples:
  Approve what plan asks for, and drop the approvals whose change is done:
    shootwright approve --landscape landscape.yaml --prune
  Only drop them:
    shootwright approve --landscape landscape.yaml --prune --no-add
  Without a landscape:
    shootwright approve shoots/ --kubeconfig seed.kubeconfig --approvals approved.yaml

Exit status:
  0  done
  1  bad input, a failed read, or an error finding; nothing was written
  2  something that no id can approve still shuts the gate`;

/** With a landscape, an id for any change but the file's own would not open its gate. */
const withLandscape = new Set(["landscape", "base", "snapshot", "maxSnapshotAge", "prune", "add", "dryRun"]);

function problemOf(manifests: readonly string[], options: Options, command: Command): string | undefined {
  if (!options.add && !options.prune) return "--no-add needs --prune";
  if (!options.landscape)
    return options.approvals ? undefined : "say which file to edit: --landscape FILE or --approvals FILE";
  const extra = command.options.find(
    (option) => option.attributeName() in options && !withLandscape.has(option.attributeName()),
  );
  const surplus = manifests.length > 0 ? "manifests" : extra?.long;
  return surplus && `--landscape approves what the file describes, and takes no ${surplus}`;
}

async function approve(manifests: readonly string[], options: Options, terminal: Terminal): Promise<number> {
  const { landscape, approvals = "" } = options;
  const { writeApprovals } = approvalWriter();
  if (!landscape) {
    const report = await forecastReport(
      manifests,
      { ...options, approvals: existsSync(approvals) ? approvals : undefined },
      terminal,
    );
    return writeApprovals(report, { file: approvals, path: [] }, options, terminal);
  }
  const stdin = options.base?.includes("-") ? await terminal.stdin() : undefined;
  const report = await landscapeReports().planReport(landscape, terminal, { ...options, stdin });
  return writeApprovals(report, { file: landscape, path: ["rolls", "approved"] }, options, terminal);
}

export function addApproveCommand(program: Command, terminal: Terminal, finish: (status: number) => void): void {
  const command = program
    .command("approve")
    .summary("add the pending ids to the approvals, and remove the spent ones")
    .description(
      "Adds the ids that the gate asks for to a file. Its comments and layout stay. It writes to no cluster.",
    )
    .argument("[manifests...]", "with --approvals: the Shoots about to be applied, as for forecast")
    .addHelpText("after", help);
  addSnapshotOptions(addChangeOptions(addSourceOptions(command, "plan this file, and edit its rolls.approved")))
    .optionsGroup("Approval:")
    .option("--approvals <file>", "without a landscape: the YAML list to edit, or to create")
    .option("--prune", "also remove the approvals that match nothing any more")
    .option("--no-add", "with --prune: approve nothing")
    .option("--dry-run", "say what would change, and write nothing")
    .action(async (manifests: string[], options: Options) => {
      const problem = problemOf(manifests, options, command) ?? changeProblem(manifests, options);
      if (problem) command.error(`error: ${problem}`);
      try {
        finish(await approve(manifests, options, terminal));
      } catch (error) {
        printFindings(readFailure(error, "live state"), terminal);
        finish(exitStatus.failure);
      }
    });
}
