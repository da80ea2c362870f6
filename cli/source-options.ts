import { type Command, Option } from "commander";
import type { ForecastOptions } from "./forecast-options";
import { repeated } from "./option-values";

/** The flags that say where the live state is. `landscape` says what the command takes from a landscape file. */
export function addSourceOptions(command: Command, landscape: string): Command {
  return command
    .optionsGroup("Live state:")
    .addOption(
      new Option("--live <file>", "a snapshot, or what kubectl get -o yaml printed; repeatable; - is standard input")
        .argParser(repeated)
        .conflicts(["kubeconfig", "landscape"]),
    )
    .addOption(
      new Option("--kubeconfig <file>", "a seed's kubeconfig; repeatable; only list is used")
        .argParser(repeated)
        .conflicts("landscape"),
    )
    .option("--context <name>", "with --kubeconfig: a context other than the current one; repeatable", repeated)
    .option("--landscape <file>", landscape);
}

/** The garden, for the commands that can do without a seed. */
export function addGardenOptions(command: Command): Command {
  const kubeconfig = new Option(
    "--garden-kubeconfig <file>",
    "the garden's, alone or beside seeds; a viewer's is enough",
  );
  return command
    .addOption(kubeconfig.conflicts("landscape"))
    .option("--garden-context <name>", "with --garden-kubeconfig: a context other than the current one");
}

/** `garden`: the command also takes a garden, or a base in its place. */
export function sourceProblem(options: ForecastOptions, garden = false): string | undefined {
  const { live = [], kubeconfig, landscape, context, gardenKubeconfig, base } = options;
  if (live.length === 0 && !kubeconfig && !landscape && !gardenKubeconfig && !base) {
    const others = garden ? "; or the garden, with --garden-kubeconfig FILE; or --base PATH in its place" : "";
    return `say where the live state is: --live FILE, --kubeconfig FILE or --landscape FILE${others}`;
  }
  if (options.gardenContext !== undefined && !gardenKubeconfig) return "--garden-context needs --garden-kubeconfig";
  if (context !== undefined && !kubeconfig) {
    return `--context needs --kubeconfig${gardenKubeconfig ? "; the garden's is --garden-context" : ""}`;
  }
  if (context && kubeconfig && kubeconfig.length > 1 && context.length !== kubeconfig.length) {
    return "with several kubeconfigs, give --context once for each, in the same order, or not at all";
  }
  if (options.snapshot && !landscape) return "--snapshot needs --landscape; for one seed, use --live FILE";
  return undefined;
}
