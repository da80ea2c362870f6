import { type Command, Option } from "commander";
import { seedVerification } from "./on-demand";
import { featureGates, gardenerVersion, releases } from "./option-values";
import type { VerifyOptions } from "./run-verify";
import { addSnapshotOptions } from "./snapshot-options";
import { addSourceOptions, sourceProblem } from "./source-options";
import type { Terminal } from "./terminal";

const help = `
Examples:
  Before you rely on a forecast, and after each upgrade:
    shootwright verify --kubeconfig seed.kubeconfig
  From a saved seed, with every comparison:
    shootwright verify --live seed.json --all

Exit status:
  0  all that could be checked agrees
  1  bad input, a failed read, or an error finding
  2  the seed holds something else than is computed`;

export function addVerifyCommand(program: Command, terminal: Terminal, finish: (status: number) => void): void {
  const command = program
    .command("verify")
    .summary("check the computed keys and hashes against a seed")
    .description("Sets the keys and hashes of each settled pool against what its seed holds. It writes nothing.")
    .addHelpText("after", help);
  addSourceOptions(command, "every seed of a landscape file")
    .optionsGroup("What the seed may not tell:")
    .option("--gardener-version <version>", "for Shoots that name none in their status", gardenerVersion)
    .option("--feature-gate <name=bool>", "a gate of gardenlet, such as UseGardenerNodeAgent=true", featureGates)
    .option("--running-extension <type=version>", "a provider extension's release, such as aws=1.76.2", releases)
    .option("--extension <type=version>", "the same, as nothing changes here", releases);
  addSnapshotOptions(command)
    .optionsGroup("Output:")
    .addOption(new Option("-o, --output <format>", "how to print").choices(["table", "json"]).default("table"))
    .option("--all", "list the pools that agree too, with each comparison")
    .action(async (options: VerifyOptions) => {
      const problem = sourceProblem(options);
      if (problem) command.error(`error: ${problem}`);
      finish(await seedVerification().runVerify(options, terminal));
    });
}
