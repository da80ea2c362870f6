import { type ChildProcess, spawn } from "node:child_process";
import path from "node:path";

export const tetherScript = path.join(__dirname, "tether.sh");

export interface ProcessOptions {
  readonly cwd?: string | undefined;
  /** @default this process's own */
  readonly env?: NodeJS.ProcessEnv | undefined;
  /** Called with each piece of standard output and standard error. */
  readonly onOutput?: ((text: string) => void) | undefined;
}

export interface ProcessResult {
  /** Null if a signal ended it. */
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
  /** Both streams, in the order of arrival. */
  readonly output: string;
}

export interface RunningProcess {
  readonly pid: number;
  readonly done: Promise<ProcessResult>;
  hasEnded(): boolean;
  /** What it has printed so far. */
  output(): string;
  /** Signals this process alone, and waits for its end. @default SIGKILL */
  kill(signal?: NodeJS.Signals): Promise<ProcessResult>;
}

const running = new Set<ChildProcess>();

// The tether would end them a moment later, but by then their folders are being removed under them.
process.prependListener("exit", () => {
  for (const child of running) child.kill("SIGKILL");
});

/** Starts a process that cannot outlive this one. It has no standard input. */
export function startProcess(command: string, args: readonly string[], options: ProcessOptions = {}): RunningProcess {
  const child = spawn("/bin/sh", [tetherScript, command, ...args], {
    cwd: options.cwd,
    env: options.env,
    detached: true,
  });
  const { pid } = child;
  const printed = { stdout: "", stderr: "", output: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text: string) => {
      printed[stream] += text;
      printed.output += text;
      options.onOutput?.(text);
    });
  }
  if (pid === undefined) {
    child.once("error", () => {});
    throw new Error(`cannot start ${command} in ${options.cwd ?? process.cwd()}`);
  }
  running.add(child);
  child.once("exit", () => running.delete(child));
  const done = new Promise<ProcessResult>((resolve) =>
    child.once("close", (status) => resolve({ status, ...printed })),
  );
  return {
    pid,
    done,
    hasEnded: () => !running.has(child),
    output: () => printed.output,
    kill(signal = "SIGKILL") {
      child.kill(signal);
      return done;
    },
  };
}

/** Runs a command to its end, and throws with its last lines unless it succeeds. */
export async function runProcess(
  command: string,
  args: readonly string[],
  options?: ProcessOptions,
): Promise<ProcessResult> {
  return succeeded(await startProcess(command, args, options).done, `${path.basename(command)} ${args[0] ?? ""}`);
}

/** The result itself, if its status is 0. */
export function succeeded(result: ProcessResult, what: string): ProcessResult {
  if (result.status === 0) return result;
  throw new Error(`${what} ended with status ${result.status}:\n${lastLines(result.output, 60)}`);
}

export function lastLines(text: string, count: number): string {
  return text.trimEnd().split("\n").slice(-count).join("\n");
}
