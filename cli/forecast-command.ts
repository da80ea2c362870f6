import type { Command } from "commander";
import type { ForecastOptions } from "./forecast-options";
import { addChangeOptions, changeProblem, forecastReport } from "./forecast-request";
import { listed } from "./option-values";
import { addReportOptions, exitStatusHelp, printReport, type ReportOptions } from "./print-report";
import { addSnapshotOptions } from "./snapshot-options";
import { addSourceOptions } from "./source-options";
import type { Terminal } from "./terminal";

const examples = `
Examples:
  What an edit will do, against a seed:
    shootwright forecast shoots/ --kubeconfig seed.kubeconfig
  The same with a project's rights in the garden, and with no cluster at all:
    shootwright forecast shoots/ --garden-kubeconfig garden.kubeconfig
    shootwright forecast shoots/ --base ../main/shoots --gardener-version 1.150.0
  A pull request check, from rendered manifests and a saved seed:
    kustomize build . | shootwright forecast - --live seed.yaml --approvals approved.yaml --check -o markdown
  What a Gardener upgrade will do to a whole seed:
    shootwright forecast --kubeconfig seed.kubeconfig --gardener-version 1.146.0
  What an upgrade of a provider extension will do:
    shootwright forecast --kubeconfig seed.kubeconfig --extension aws=1.76.2
  Saving a seed for --live:
    shootwright snapshot --kubeconfig seed.kubeconfig --to seed.json
  The same with kubectl alone, undated and with all fields:
    kubectl get clusters.extensions.gardener.cloud,workers,machines -A -o json > seed.json
    kubectl get secrets -A -o json \\
      --field-selector metadata.name=worker-pools-operatingsystemconfig-hashes >> seed.json`;

function addOptions(command: Command): Command {
  return addChangeOptions(addSourceOptions(command, "every seed of a landscape file, with its manifests and approvals"))
    .optionsGroup("Approval:")
    .option("--approve <id>", "an id from an earlier forecast; repeatable", listed)
    .option("--approvals <file>", "a YAML list of such ids");
}

export function addForecastCommand(program: Command, terminal: Terminal, finish: (status: number) => void): void {
  const command = program
    .command("forecast")
    .summary("say which worker pools will roll, and why")
    .description("Says what the next reconcile will do to each worker pool. It writes nothing.")
    .argument("[manifests...]", "the Shoots about to be applied: files, folders, globs, or - for standard input")
    .addHelpText("after", `${examples}\n${exitStatusHelp}`);
  addReportOptions(addSnapshotOptions(addOptions(command))).action(
    async (manifests: string[], options: ForecastOptions & ReportOptions) => {
      const problem = changeProblem(manifests, options);
      if (problem) command.error(`error: ${problem}`);
      finish(await printReport(forecastReport(manifests, options, terminal), options, terminal));
    },
  );
}
