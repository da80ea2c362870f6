import { Command, CommanderError } from "commander";
import { printableLines } from "../findings/plain-text";
import { version } from "../package.json";
import { exitStatus } from "../planner/report/report";
import { addApproveCommand } from "./approve-command";
import { refusePastedText, refuseSecondFiles } from "./check-arguments";
import { addCompletionCommand } from "./completion-command";
import { addDraftCommand } from "./draft-command";
import { addForecastCommand } from "./forecast-command";
import { addInitCommand } from "./init-command";
import { addKubeconfigCommand } from "./kubeconfig-command";
import { addMaintenanceCommand } from "./maintenance-command";
import { addPlanCommand } from "./plan-command";
import { addRehearseCommand } from "./rehearse-command";
import { addRenderCommand } from "./render-command";
import { addSnapshotCommand } from "./snapshot-command";
import { addStatusCommand } from "./status-command";
import type { Terminal } from "./terminal";
import { addVerifyCommand } from "./verify-command";

const commands = [
  addForecastCommand,
  addMaintenanceCommand,
  addPlanCommand,
  addApproveCommand,
  addStatusCommand,
  addVerifyCommand,
  addRenderCommand,
  addSnapshotCommand,
  addDraftCommand,
  addRehearseCommand,
  addKubeconfigCommand,
  addInitCommand,
  addCompletionCommand,
];

const help = `
Examples:
  shootwright forecast shoots/ --live seed.yaml --gardener-version 1.140.5
  shootwright plan --landscape landscape.yaml --check

Run "shootwright COMMAND --help" for a command's options and more examples.`;

/** Runs one command line (without the program's name) and gives its exit status. */
export async function main(args: readonly string[], terminal: Terminal): Promise<number> {
  let status: number = exitStatus.success;
  const writeErr = (text: string): void => terminal.stderr(printableLines(text));
  const program = new Command("shootwright")
    .description("Says which Gardener worker pools will lose their nodes, and why, before anything is applied.")
    .version(version)
    .addHelpText("after", help)
    .showHelpAfterError("Add --help for the options and examples.")
    .configureOutput({ writeOut: terminal.stdout, writeErr })
    .exitOverride();
  const finish = (result: number): void => {
    status = result;
  };
  for (const add of commands) add(program, terminal, finish);
  program.commands.forEach(refuseSecondFiles);
  try {
    refusePastedText(program, args);
    await program.parseAsync(args, { from: "user" });
    return status;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? exitStatus.success : exitStatus.failure;
    writeErr(`error: this is a fault in shootwright: ${error instanceof Error ? error.stack : error}\n`);
    return exitStatus.failure;
  }
}
