import { type Command, Option } from "commander";
import { forecastManifests } from "./forecast-manifests";
import type { ForecastOptions } from "./forecast-options";
import { landscapeForecast } from "./on-demand";
import { featureGates, gardenerVersion, listed, newShoots, releases, repeated } from "./option-values";
import { addReportOptions, exitStatusHelp, printReport, type ReportOptions } from "./print-report";
import { readLive } from "./read-live";
import { addSnapshotOptions } from "./snapshot-options";
import { addSourceOptions, sourceProblem } from "./source-options";
import type { Terminal } from "./terminal";

const examples = `
Examples:
  What an edit will do, against a seed:
    shootwright forecast shoots/ --kubeconfig seed.kubeconfig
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
  const reservation = new Option("--resource-reservation <mode>", "how the garden fills in kubeReserved");
  return addSourceOptions(command, "every seed of a landscape file, with its manifests and approvals")
    .optionsGroup("What changes:")
    .option("--gardener-version <version>", "the one that reconciles next (default: the one running)", gardenerVersion)
    .option("--feature-gate <name=bool>", "a gate of gardenlet, such as NewWorkerPoolHash=true", featureGates)
    .option("--extension <type=version>", "a provider extension's next release, such as aws=1.76.2", releases)
    .option(
      "--running-extension <type=version>",
      "the one that reconciled last (default: read from the seed)",
      releases,
    )
    .option("--base <path>", "the manifests before the change, to detect deleted Shoots; repeatable", repeated)
    .option("--new <namespace/name>", 'a Shoot that is not live yet; repeatable, or "all"', newShoots)
    .option("-n, --namespace <name>", "for manifests that name none")
    .optionsGroup("The garden's admission plugins:")
    .addOption(reservation.choices(["static", "gke", "off"]))
    .option("--node-local-dns-by-default", "new Shoots get node-local-dns")
    .optionsGroup("Approval:")
    .option("--approve <id>", "an id from an earlier forecast; repeatable", listed)
    .option("--approvals <file>", "a YAML list of such ids");
}

function usageProblem(manifests: readonly string[], options: ForecastOptions): string | undefined {
  const { live = [], base = [] } = options;
  const readers = [manifests, live, base].filter((paths) => paths.includes("-"));
  return readers.length > 1 ? "standard input (-) can stand for only one of manifests, --live and --base" : undefined;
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
      const problem = sourceProblem(options) ?? usageProblem(manifests, options);
      if (problem) command.error(`error: ${problem}`);
      const piped = [manifests, options.live, options.base].some((paths) => paths?.includes("-"));
      const stdin = piped ? await terminal.stdin() : undefined;
      const request = { ...options, manifests, stdin };
      const { landscape } = options;
      const report = landscape
        ? landscapeForecast().forecastLandscape(landscape, request, terminal)
        : forecastManifests(request, () => readLive(request));
      finish(await printReport(report, options, terminal));
    },
  );
}
