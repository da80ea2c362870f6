import { type Command, InvalidArgumentError, Option } from "commander";
import { parseDuration } from "../gardener/duration";
import { fleetStatus } from "./on-demand";
import { stackName } from "./option-values";
import type { StatusOptions } from "./run-status";
import type { Terminal } from "./terminal";

const help = `
Examples:
  shootwright status --landscape landscape.yaml
  Follow what rolls, and learn whether another pulumi up is due:
    shootwright status --landscape landscape.yaml --wait --timeout 2h

Exit status:
  0  no shoot has halted the rollout; with --wait, it is finished too
  1  bad input, a failed read, or a shoot has halted the rollout
  2  with --wait: work is left, for pulumi up or because the time is up`;

function duration(text: string): string {
  if (parseDuration(text) !== undefined) return text;
  throw new InvalidArgumentError("Give a duration such as 30m or 1h30m.");
}

export function addStatusCommand(program: Command, terminal: Terminal, finish: (status: number) => void): void {
  program
    .command("status")
    .summary("show how far the fleet's rollout is")
    .description("Shows the shoots and nodes that a rollout has done, and what holds it up. It writes nothing.")
    .requiredOption("--landscape <file>", "the landscape file")
    .option(
      "--stack <project/stack>",
      "the stack that applies the fleet (default: as the Shoots are marked)",
      stackName,
    )
    .option("--wait", "follow it until it is finished or halted, or needs pulumi up to go on")
    .addOption(
      new Option("--timeout <duration>", "the longest wait (default: fleet.timeout)")
        .argParser(duration)
        .implies({ wait: true }),
    )
    .addOption(new Option("-o, --output <format>", "how to print").choices(["table", "json"]).default("table"))
    .addHelpText("after", help)
    .action(async (options: StatusOptions) => finish(await fleetStatus().runStatus(options, terminal)));
}
