import { type Command, Option } from "commander";
import type { DraftOptions } from "./run-draft";
import type { Terminal } from "./terminal";

const help = `
Example:
  shootwright draft --kubeconfig legacy.kubeconfig --to landscapes/prod

It overwrites no file. What only you know is left empty, and marked TO FILL IN.`;

export function addDraftCommand(program: Command, terminal: Terminal, finish: (status: number) => void): void {
  const command = program
    .command("draft")
    .summary("draft a Garden from a control plane that Helm installed")
    .description(
      "Writes garden.yaml and landscape.yaml for a migration, and lists each flag that it could not carry over.",
    )
    .option("--kubeconfig <file>", "the cluster that hosts the legacy control plane")
    .option("--context <name>", "with --kubeconfig: a context other than the current one")
    .addOption(
      new Option("--live <file>", "in its place, what kubectl get printed").conflicts(["kubeconfig", "context"]),
    )
    .option("--namespace <name>", "where the control plane runs", "garden")
    .requiredOption("--to <path>", "the folder for the two files")
    .addHelpText("after", help);
  command.action(async (options: DraftOptions) => {
    if (!options.kubeconfig && !options.live)
      command.error("error: say what to read: --kubeconfig FILE or --live FILE");
    if (!options.to) command.error("error: --to is empty");
    const { runDraft }: typeof import("./run-draft") = require("./run-draft");
    finish(await runDraft(options, terminal));
  });
}
