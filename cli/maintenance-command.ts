import { type Command, Option } from "commander";
import type { ForecastOptions } from "./forecast-options";
import { addChangeOptions, changeProblem, forecastReport } from "./forecast-request";
import { maintenancePrinter } from "./on-demand";
import type { CalendarOptions } from "./print-maintenance";
import { addFilterOptions } from "./print-report";
import { addSnapshotOptions } from "./snapshot-options";
import { addSourceOptions } from "./source-options";
import type { Terminal } from "./terminal";
import { end, instant, type SpanOptions, whenOf } from "./time-span";

const formats = ["table", "json", "markdown", "ics"] as const;

type MaintenanceOptions = ForecastOptions & SpanOptions & CalendarOptions;

const help = `
Examples:
  What rolls in the next month:
    shootwright maintenance --kubeconfig seed.kubeconfig --until 30d
  The same under a CloudProfile that is not applied yet, for a team's calendar:
    shootwright maintenance cloudprofile.yaml --landscape landscape.yaml --until 90d -o ics > rolls.ics
  What one run of each shoot's maintenance would do at an instant:
    shootwright maintenance --live seed.json --at 2027-01-03T22:00:00Z

Exit status:
  0  done; a maintenance that will fail is only a warning
  1  bad input, a failed read, or an error finding
  2  with --check: a listed window replaces or drains nodes, or is not known`;

export function addMaintenanceCommand(program: Command, terminal: Terminal, finish: (status: number) => void): void {
  const command = program
    .command("maintenance")
    .summary("say what maintenance will roll, on which day, and why")
    .description("Plays each shoot's maintenance windows against its CloudProfile. It writes nothing.")
    .argument("[manifests...]", "Shoots and CloudProfiles to lay over the live ones; - is standard input")
    .addHelpText("after", help)
    .optionsGroup("Time:")
    .addOption(
      new Option("--at <time>", "run each shoot's maintenance once, at this instant")
        .argParser(instant)
        .conflicts(["from", "until"]),
    )
    .option("--from <time>", "RFC 3339, or a day in UTC (default: now)", instant)
    .option("--until <time>", "play each window up to here; also a span such as 30d", end);
  addSnapshotOptions(addChangeOptions(addSourceOptions(command, "every shoot of a landscape file, with its manifests")))
    .optionsGroup("Output:")
    .addOption(new Option("-o, --output <format>", "how to print").choices(formats).default("table"))
    .option("--all", "list each shoot and pool under its day")
    .option("--check", "exit with 2 if a window takes nodes");
  addFilterOptions(command).action(async (manifests: string[], options: MaintenanceOptions) => {
    const when = changeProblem(manifests, options) ?? whenOf(options, new Date());
    if (typeof when === "string") return command.error(`error: ${when}`);
    finish(
      await maintenancePrinter().printMaintenance(
        forecastReport(manifests, options, terminal, { changesOnly: true }),
        when,
        options,
        terminal,
      ),
    );
  });
}
