import { type Command, Option } from "commander";
import type { Report } from "../planner/report/report";
import { forecastManifests } from "./forecast-manifests";
import type { ForecastOptions, ForecastRequest } from "./forecast-options";
import { landscapeForecast } from "./on-demand";
import { featureGates, gardenerVersion, newShoots, releases, repeated } from "./option-values";
import { projectOf, readSources } from "./read-sources";
import { addGardenOptions, sourceProblem } from "./source-options";
import type { Terminal } from "./terminal";

/** The flags that describe a change, for the commands that forecast one. */
export function addChangeOptions(command: Command): Command {
  const reservation = new Option("--resource-reservation <mode>", "how the garden fills in kubeReserved");
  return addGardenOptions(command)
    .optionsGroup("What changes:")
    .option("--gardener-version <version>", "the one that reconciles next (default: the one running)", gardenerVersion)
    .option("--feature-gate <name=bool>", "a gate of gardenlet, such as NewWorkerPoolHash=true", featureGates)
    .option("--extension <type=version>", "a provider extension's next release, such as aws=1.76.2", releases)
    .option(
      "--running-extension <type=version>",
      "the one that reconciled last (default: read from the seed)",
      releases,
    )
    .option(
      "--base <path>",
      "the manifests before the change, to detect deleted Shoots; without a source, they stand for it; repeatable",
      repeated,
    )
    .option("--new <namespace/name>", 'a Shoot that is not live yet; repeatable, or "all"', newShoots)
    .option("-n, --namespace <name>", "for manifests that name none")
    .optionsGroup("The garden's admission plugins:")
    .addOption(reservation.choices(["static", "gke", "off"]))
    .option("--node-local-dns-by-default", "new Shoots get node-local-dns");
}

function stdinReaders(manifests: readonly string[], { live = [], base = [] }: ForecastOptions): number {
  return [manifests, live, base].filter((paths) => paths.includes("-")).length;
}

export function changeProblem(manifests: readonly string[], options: ForecastOptions): string | undefined {
  const twice = "standard input (-) can stand for only one of manifests, --live and --base";
  return sourceProblem(options, true) ?? (stdinReaders(manifests, options) > 1 ? twice : undefined);
}

/** Reads what the command line names, and forecasts it. */
export async function forecastReport(
  manifests: readonly string[],
  options: ForecastOptions,
  terminal: Terminal,
  { changesOnly }: Pick<ForecastRequest, "changesOnly"> = {},
): Promise<Report> {
  const stdin = stdinReaders(manifests, options) > 0 ? await terminal.stdin() : undefined;
  const request = { ...options, manifests, stdin, changesOnly, namespace: options.namespace ?? projectOf(options) };
  const { landscape } = options;
  return landscape
    ? landscapeForecast().forecastLandscape(landscape, request, terminal)
    : forecastManifests(request, (change) => readSources(request, change));
}
