import { existsSync } from "node:fs";
import path from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { error, type Finding, warning } from "../findings/finding";
import { FindingsError } from "../findings/findings-error";
import { parseVersion } from "../gardener/version";
import { exitStatus } from "../planner/report/report";
import type { ProjectOptions, Written } from "./init/write-project";
import { projectWriter } from "./on-demand";
import { printFindings } from "./print-report";
import type { Terminal } from "./terminal";

type InitOptions = Omit<ProjectOptions, "package"> & { readonly package?: string };

const examples = `
Examples:
  npm install ./shootwright-*.tgz && npx shootwright init
  npx shootwright init --stack prod --kubeconfig ~/seed-eu.kubeconfig --gardener-version 1.140.5
  npx shootwright init --garden-kubeconfig ~/garden.kubeconfig

In an existing Pulumi project it adds the plugin, unless it is there, and a landscape file for the stack. It leaves your
program alone, and to other files it only adds.`;

export function addInitCommand(program: Command, terminal: Terminal, finish: (status: number) => void): void {
  const command = program
    .command("init")
    .summary("write a Pulumi project with one landscape, or add one to yours")
    .description(
      "Writes a Pulumi project that runs this package on one landscape file, or adds to an existing project.",
    )
    .argument("[folder]", "where to write it", ".")
    .option("--stack <name>", "the stack, and the folder under landscapes/", stackName, "dev")
    .option("--kubeconfig <file>", "a seed to forecast; the file is referred to, not copied")
    .option("--garden-kubeconfig <file>", "the garden, for a fleet that is forecast and gated; not copied either")
    .option("--gardener-version <version>", "the version of that seed's gardenlet; a garden tells it", fullVersion)
    .option("--package <spec>", "where npm gets shootwright, if package.json does not say (default: this copy)")
    .addHelpText("after", examples);
  command.action((folder: string, options: InitOptions) => {
    if (!options.gardenKubeconfig && !options.kubeconfig !== !options.gardenerVersion)
      command.error("error: give --kubeconfig and --gardener-version together");
    finish(init(folder, options, terminal));
  });
}

function init(folder: string, options: InitOptions, terminal: Terminal): number {
  try {
    const written = projectWriter().writeProject(folder, { package: packageFolder(), ...options });
    printFindings(absentKubeconfig(options), terminal);
    terminal.stdout(nextSteps(folder, options.stack, written));
    return exitStatus.success;
  } catch (cause) {
    printFindings(cause instanceof FindingsError ? cause.findings : unwritable(folder, cause), terminal);
    return exitStatus.failure;
  }
}

function nextSteps(folder: string, stack: string, { files, landscape, isNewStack, needsComponent }: Written): string {
  const list = (...lines: string[]): string => lines.map((line) => `  ${line}\n`).join("");
  const program = list(
    `import { GardenerLandscape } from "shootwright";`,
    `const landscape = await GardenerLandscape.create("landscape");`,
  );
  return [
    `Wrote, in ${folder}:\n${list(...files)}`,
    ...(needsComponent ? [`Add to your program, as in node_modules/shootwright/docs/library.md:\n${program}`] : []),
    `Edit ${landscape}. Then run, beside Pulumi.yaml:\n` +
      list("pulumi install", `pulumi stack ${isNewStack ? "init" : "select"} ${stack}`, "pulumi preview"),
  ].join("\n");
}

function unwritable(folder: string, cause: unknown): Finding[] {
  if (!(cause instanceof Error && "syscall" in cause)) throw cause;
  const message = `cannot write the project: ${cause.message}`;
  return [error("file-unwritable", `folder ${folder}`, message, "Give a folder that you may write to.")];
}

/** The build has a copy of package.json, so `require.resolve` would find that one. */
function packageFolder(): string {
  const above = path.dirname(__dirname);
  return existsSync(path.join(above, "bin")) ? above : path.dirname(above);
}

function absentKubeconfig({ kubeconfig, gardenKubeconfig }: InitOptions): Finding[] {
  return Object.entries({ seed: kubeconfig, garden: gardenKubeconfig }).flatMap(([whose, file]) =>
    !file || existsSync(file)
      ? []
      : warning("file-unreadable", file, "it does not exist", `Put the ${whose}'s kubeconfig there.`),
  );
}

function stackName(text: string): string {
  if (/^[A-Za-z0-9][\w.-]{0,99}$/.test(text)) return text;
  throw new InvalidArgumentError("Use letters, digits, dots, dashes and underscores.");
}

function fullVersion(text: string): string {
  const version = parseVersion(text);
  if (version?.parts === 3) return version.text;
  throw new InvalidArgumentError("Give a full version, such as 1.140.5.");
}
