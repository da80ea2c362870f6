import { existsSync } from "node:fs";
import type { Command } from "commander";
import { isPastedText } from "../input/pasted-text";

/** These take a list with any white space in it. */
const listFlag = /^--(approve|new)(=|$)/;

/** Before anything can quote it. Without quotes, `$(cat file)` makes each word of a secret an argument. */
export function refusePastedText(program: Command, args: readonly string[]): void {
  const inList = (index: number): boolean =>
    listFlag.test(args[index] ?? "") || listFlag.exec(args[index - 1] ?? "")?.[2] === "";
  const exists = (arg: string): boolean => existsSync(arg.replace(/^[\w.-]+=/, ""));
  const index = args.findIndex((arg, at) => isPastedText(arg) && !inList(at) && !exists(arg));
  if (index < 0) return;
  program.error(
    `error: argument ${index + 1} looks like a file's contents, and is not shown since it may be secret. ` +
      'Give the path of the file, or <(COMMAND) in place of "$(COMMAND)".',
  );
}

/** Commander keeps the last of two values in silence, and the first file or cluster would then go unread. */
export function refuseSecondFiles(command: Command): void {
  for (const option of command.options) {
    if (option.parseArg || !/<(file|path)>|--context/.test(option.flags)) continue;
    const values = new Set<string>();
    command.on(`option:${option.name()}`, (value: string) => {
      if (values.add(value).size > 1) command.error(`error: ${option.long} is given twice, and takes one value`);
    });
  }
}
