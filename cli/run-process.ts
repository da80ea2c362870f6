import { setFlagsFromString } from "node:v8";
import { readStream } from "../input/read-documents";
import { exitStatus } from "../planner/report/report";
import { main } from "./main";
import { showReadProgress } from "./read-progress";
import { wantsColour } from "./terminal";

/** Runs the command line of this process. It sets the exit code and never calls exit, which would cut a pipe short. */
export async function runProcess(): Promise<void> {
  // Left alone, V8 lets the heap grow to four times what is in use before it collects, and a runner's memory is small.
  setFlagsFromString("--heap-growing-percent=50");
  let writeFailed = false;
  // A reader that has seen enough, as in `| head`, is no fault, and must not change what --check answers.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE" || writeFailed) return;
    writeFailed = true;
    process.stderr.write(`error: cannot write the output: ${error.message}\n`);
    process.exitCode = exitStatus.failure;
  });
  process.stderr.on("error", () => undefined);
  const progress = showReadProgress(process.stderr);
  const writeTo =
    (stream: NodeJS.WriteStream) =>
    (text: string): void => {
      progress.clear();
      stream.write(text);
    };
  const status = await main(process.argv.slice(2), {
    stdin: () => readStream(process.stdin),
    stdout: writeTo(process.stdout),
    stderr: writeTo(process.stderr),
    env: process.env,
    colour: { stdout: wantsColour(process.stdout, process.env), stderr: wantsColour(process.stderr, process.env) },
  });
  progress.stop();
  if (!writeFailed) process.exitCode = status;
}
