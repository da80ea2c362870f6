import type { Command } from "commander";
import { landscapeReports } from "./on-demand";
import { repeated, stackName } from "./option-values";
import { addReportOptions, exitStatusHelp, printReport, type ReportOptions } from "./print-report";
import { addSnapshotOptions, type SnapshotOptions } from "./snapshot-options";
import type { Terminal } from "./terminal";

const examples = `
Examples:
  shootwright plan --landscape landscapes/dev/landscape.yaml
  shootwright plan --landscape landscape.yaml --base ../main/shoots --check --output markdown > comment.md

A secret of the stack config, {secretConfig: KEY}, is read from the variable SHOOTWRIGHT_SECRET_KEY.`;

export function addPlanCommand(program: Command, terminal: Terminal, finish: (status: number) => void): void {
  const command = program
    .command("plan")
    .summary("say all that pulumi preview would decide for a landscape")
    .description("Prints what pulumi preview would decide for a landscape, without the engine. It writes nothing.")
    .requiredOption("--landscape <file>", "the landscape file")
    .option("--base <path>", "the manifests before the change, to detect deleted Shoots; repeatable", repeated)
    .option("--stack <project/stack>", "plan as this stack, which tells its shoots from those of others", stackName)
    .addHelpText("after", `${examples}\n${exitStatusHelp}`);
  addReportOptions(addSnapshotOptions(command)).action(
    async (options: ReportOptions & SnapshotOptions & { readonly landscape: string; readonly base?: string[] }) => {
      const stdin = options.base?.includes("-") ? await terminal.stdin() : undefined;
      const report = landscapeReports().planReport(options.landscape, terminal, { ...options, stdin });
      finish(await printReport(report, options, terminal));
    },
  );
}
