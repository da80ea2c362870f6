import { Argument, type Command } from "commander";
import type { Terminal } from "./terminal";

const tabtab = (): typeof import("@pnpm/tabtab") => require("@pnpm/tabtab");

const shells = ["bash", "zsh", "fish"] as const;

const examples = `
Add one of these to your shell's start-up file. shootwright must be on PATH.
  source <(shootwright completion bash)
  source <(shootwright completion zsh)
  shootwright completion fish | source`;

/** What can follow `words`, which start after the program's name. Undefined where that is a file. */
function candidates(program: Command, words: readonly string[], current: string): string[] | undefined {
  const help = program.createHelp();
  const command = words[0] === undefined ? program : program.commands.find((each) => each.name() === words[0]);
  if (!command) return [];
  const option = command.options.find(
    ({ long, short, required }) => required && [long, short].includes(words.at(-1) ?? ""),
  );
  if (option) return option.argChoices;
  if (current.startsWith("-")) return help.visibleOptions(command).flatMap(({ long }) => long ?? []);
  if (command === program) return help.visibleCommands(program).map((each) => each.name());
  return command.registeredArguments[0]?.argChoices;
}

export function addCompletionCommand(program: Command, terminal: Terminal): void {
  program
    .command("completion")
    .summary("print a script that completes commands and flags in your shell")
    .addArgument(new Argument("<shell>", "the shell").choices(shells))
    .addHelpText("after", examples)
    .action(async (shell: (typeof shells)[number]) => {
      terminal.stdout(await tabtab().getCompletionScript({ name: program.name(), completer: program.name(), shell }));
    });
  // The scripts call this at each press of the tab key.
  program
    .command("completion-server", { hidden: true })
    .argument("[words...]")
    .action(() => {
      const [, ...words] = tabtab().parseEnv(terminal.env).partial.trimStart().split(/\s+/);
      const current = words.pop() ?? "";
      const found = candidates(program, words, current)?.filter((each) => each.startsWith(current));
      // Given nothing, bash completes file names by itself. The others need the library's word for it.
      const files = terminal.env.SHELL === "bash" ? [] : ["__tabtab_complete_files__"];
      terminal.stdout((found ?? files).map((each) => `${each}\n`).join(""));
    });
}
