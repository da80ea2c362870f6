import { existsSync } from "node:fs";
import path from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { error, type Finding, warning } from "../findings/finding";
import { parseVersion } from "../gardener/version";
import { exitStatus } from "../planner/report/report";
import { landscapePath, type ProjectOptions } from "./init/project-files";
import { writeProject } from "./init/write-project";
import { printFindings } from "./print-report";
import type { Terminal } from "./terminal";

interface InitOptions {
  readonly stack: string;
  readonly kubeconfig?: string;
  readonly gardenerVersion?: string;
  readonly package?: string;
}

const examples = `
Examples:
  npm install ./shootwright-0.1.0.tgz && npx shootwright init
  npx shootwright init --stack prod --kubeconfig ~/seed-eu.kubeconfig --gardener-version 1.140.5

In a project that init has made, it adds a stack with its landscape file. It never overwrites a file; to package.json,
.gitignore and .gitattributes it only adds.`;

export function addInitCommand(program: Command, terminal: Terminal, finish: (status: number) => void): void {
  const command = program
    .command("init")
    .summary("write a Pulumi project with one landscape")
    .description("Writes a Pulumi project that runs this package on one landscape file.")
    .argument("[folder]", "where to write it", ".")
    .option("--stack <name>", "the stack, and the folder under landscapes/", stackName, "dev")
    .option("--kubeconfig <file>", "a seed to forecast; the file is referred to, not copied")
    .option("--gardener-version <version>", "the version of that seed's gardenlet", fullVersion)
    .option("--package <spec>", "where npm gets shootwright, if package.json does not say (default: this copy)")
    .addHelpText("after", examples);
  command.action((folder: string, options: InitOptions) => {
    if (!options.kubeconfig !== !options.gardenerVersion)
      command.error("error: give --kubeconfig and --gardener-version together");
    finish(init(folder, options, terminal));
  });
}

function init(folder: string, options: InitOptions, terminal: Terminal): number {
  const thisCopy = `file:${path.relative(folder, packageFolder())}`;
  try {
    const { value: files, findings } = writeProject(
      folder,
      projectOptions(folder, options),
      options.package ?? thisCopy,
    );
    printFindings(files ? [...findings, ...absentKubeconfig(options)] : findings, terminal);
    if (!files) return exitStatus.failure;
    const next = ["pulumi install", `pulumi stack init ${options.stack}`, "pulumi preview"];
    const list = (lines: readonly string[]): string => lines.map((line) => `  ${line}\n`).join("");
    terminal.stdout(
      `Wrote, in ${folder}:\n${list(files)}\nEdit ${landscapePath(options.stack)}. Then run, beside Pulumi.yaml:\n${list(next)}`,
    );
    return exitStatus.success;
  } catch (cause) {
    if (!(cause instanceof Error && "syscall" in cause)) throw cause;
    const [message, fix] = [`cannot write the project: ${cause.message}`, "Give a folder that you may write to."];
    printFindings([error("file-unwritable", `folder ${folder}`, message, fix)], terminal);
    return exitStatus.failure;
  }
}

/** The build has a copy of package.json, so `require.resolve` would find that one. */
function packageFolder(): string {
  const above = path.dirname(__dirname);
  return existsSync(path.join(above, "bin")) ? above : path.dirname(above);
}

function absentKubeconfig({ kubeconfig }: InitOptions): Finding[] {
  if (!kubeconfig || existsSync(kubeconfig)) return [];
  return [warning("file-unreadable", kubeconfig, "it does not exist", "Put the seed's kubeconfig there.")];
}

function projectOptions(folder: string, { stack, kubeconfig, gardenerVersion }: InitOptions): ProjectOptions {
  const project = path.basename(path.resolve(folder)).replace(/[^\w.-]+/g, "-") || "landscapes";
  if (!kubeconfig || !gardenerVersion) return { project, stack };
  const fromLandscape = path.relative(path.dirname(path.join(folder, landscapePath(stack))), kubeconfig);
  return {
    project,
    stack,
    seed: { kubeconfig: path.isAbsolute(kubeconfig) ? kubeconfig : fromLandscape, gardenerVersion },
  };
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
