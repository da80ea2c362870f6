import { type Command, Option } from "commander";
import { dump } from "js-yaml";
import { readFailure } from "../cluster/read-failure";
import { isError } from "../findings/finding";
import { exitStatus, jsonText } from "../planner/report/report";
import { landscapeReports } from "./on-demand";
import { printFindings } from "./print-report";
import { addSnapshotOptions, type SnapshotOptions } from "./snapshot-options";
import type { Terminal } from "./terminal";

interface RenderOptions extends SnapshotOptions {
  readonly landscape: string;
  readonly output: "yaml" | "json";
}

function objectsText(items: readonly object[], format: RenderOptions["output"]): string {
  if (format === "json") return jsonText({ apiVersion: "v1", kind: "List", items });
  const options = { lineWidth: -1, noRefs: true, skipInvalid: true };
  return items.map((item) => `---\n${dump(item, options)}`).join("");
}

const examples = `
Examples:
  shootwright render --landscape landscapes/dev/landscape.yaml
  shootwright render --landscape landscape.yaml --output json | jq -r '.items[].metadata.name'

Findings go to standard error. With an error among them, nothing is printed and the exit status is 1.`;

export function addRenderCommand(program: Command, terminal: Terminal, finish: (status: number) => void): void {
  const command = program
    .command("render")
    .summary("print the objects that the stack wants for its own shoots")
    .description(
      "Prints the OperatingSystemConfigs and pool-hashes secrets of shoots with owner: stack. It writes nothing.",
    )
    .requiredOption("--landscape <file>", "the landscape file")
    .addOption(new Option("-o, --output <format>", "how to print").choices(["yaml", "json"]).default("yaml"))
    .addHelpText("after", examples);
  addSnapshotOptions(command).action(async ({ landscape, output, ...options }: RenderOptions) => {
    const { objects, findings } = await landscapeReports()
      .renderLandscape(landscape, terminal, options)
      .catch((error) => ({ objects: [], findings: readFailure(error, "live state") }));
    const failed = findings.some(isError);
    if (!failed) terminal.stdout(objectsText(objects, output));
    printFindings(findings, terminal);
    finish(failed ? exitStatus.failure : exitStatus.success);
  });
}
