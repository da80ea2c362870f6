import { type Command, Option } from "commander";
import type { ForecastOptions } from "./forecast-options";
import { repeated } from "./option-values";

/** The flags that say where the live state is. `landscape` says what the command takes from a landscape file. */
export function addSourceOptions(command: Command, landscape: string): Command {
  return command
    .optionsGroup("Live state (one of):")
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

export function sourceProblem(options: ForecastOptions): string | undefined {
  const { live = [], kubeconfig, landscape, context } = options;
  if (live.length === 0 && !kubeconfig && !landscape) {
    return "say where the live state is: --live FILE, --kubeconfig FILE or --landscape FILE";
  }
  if (context !== undefined && !kubeconfig) return "--context needs --kubeconfig";
  if (context && kubeconfig && kubeconfig.length > 1 && context.length !== kubeconfig.length) {
    return "with several kubeconfigs, give --context once for each, in the same order, or not at all";
  }
  if (options.snapshot && !landscape) return "--snapshot needs --landscape; for one seed, use --live FILE";
  return undefined;
}
