import { constants } from "node:os";

/**
 * Runs the body of a script, and then exits outright. Every way out is an ordinary exit, Ctrl-C included, since that
 * is what ends the sandbox's processes and removes its folders.
 */
export function runCommand(main: () => Promise<void>): void {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  }
  // The reader has gone, as with `| head`.
  process.stdout.on("error", () => process.exit(128 + constants.signals.SIGPIPE));
  void main()
    .catch((error) => {
      // A plain Error is ours and says what went wrong. One of the language's own is a bug, and needs its trace.
      const isBug = [TypeError, ReferenceError, RangeError, SyntaxError].some((type) => error instanceof type);
      console.error(error instanceof Error && !isBug ? error.message : error);
      process.exitCode = 1;
    })
    .then(() => process.stdout.write("", () => process.exit()));
}
