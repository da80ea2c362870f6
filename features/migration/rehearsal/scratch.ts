import { type ChildProcess, spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { error } from "../../../findings/finding";
import { FindingsError } from "../../../findings/findings-error";

export interface Child {
  /** Whether it ended with status 0. */
  readonly succeeded: Promise<boolean>;
  /** Polls until `probe` holds. It throws if the program ends first, or takes too long. */
  ready(probe: () => Promise<boolean>): Promise<void>;
  /** With the program's last words. */
  failure(what: string): FindingsError;
}

const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const startSeconds = 600;

export function scratchFailure(subject: string, message: string): FindingsError {
  const fix = "Check the program's version, and that TMPDIR has room for twice the database.";
  return new FindingsError([error("scratch-failed", subject, message, fix)]);
}

/** A folder that only this user can enter, and the programs that run in it. Both go together, also at a signal. */
export class Scratch {
  readonly folder = mkdtempSync(path.join(tmpdir(), "shootwright-rehearse-"));
  private readonly children = new Map<ChildProcess, Promise<unknown>>();
  private closing: Promise<void> | undefined;
  private signal: NodeJS.Signals | undefined;

  static async with<T>(work: (scratch: Scratch) => Promise<T>): Promise<T> {
    const scratch = new Scratch();
    try {
      return await work(scratch);
    } finally {
      await scratch.close();
    }
  }

  private constructor() {
    for (const signal of signals) process.on(signal, this.interrupt);
    process.on("exit", this.remove);
  }

  path(name: string): string {
    return path.resolve(this.folder, name);
  }

  write(name: string, content: string): string {
    writeFileSync(this.path(name), content, { mode: 0o600 });
    return this.path(name);
  }

  /** It gets none of our variables: no proxy, no kubeconfig, and no `ETCD_*` that would override a flag. */
  start(program: string, args: readonly string[], variables: NodeJS.ProcessEnv = {}): Child {
    const name = path.basename(program);
    if (this.closing) throw scratchFailure(name, "the rehearsal has ended");
    // These Go programs live for seconds, and save an eighth of the time if they collect less often.
    const env = { PATH: process.env.PATH, GOGC: "400", ...variables };
    const child = spawn(program, args, { cwd: this.folder, env, stdio: ["ignore", "ignore", "pipe"] });
    let [log, ended] = ["", false];
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      log = (log + text).slice(-4000);
    });
    child.on("error", ({ message }) => {
      log += message;
    });
    const succeeded = new Promise<boolean>((resolve) =>
      child.once("close", (status) => {
        ended = true;
        resolve(status === 0);
      }),
    );
    this.children.set(child, succeeded);
    const failure = (what: string): FindingsError =>
      scratchFailure(name, [what, ...log.trim().split("\n").slice(-5)].join("\n").trim());
    const ready = async (probe: () => Promise<boolean>): Promise<void> => {
      const deadline = performance.now() + startSeconds * 1000;
      while (!(await probe().catch(() => false))) {
        if (ended) throw failure("it ended while starting");
        if (performance.now() > deadline) throw failure(`it was not ready after ${startSeconds} s`);
        await sleep(50);
      }
    };
    return { succeeded, ready, failure };
  }

  private readonly interrupt = (signal: NodeJS.Signals): void => {
    this.signal = signal;
    void this.close();
  };

  private readonly remove = (): void => {
    for (const child of this.children.keys()) child.kill("SIGKILL");
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  };

  private close(): Promise<void> {
    this.closing ??= (async () => {
      for (const child of this.children.keys()) child.kill("SIGKILL");
      // A wrapper script's own child may keep the pipe open.
      await Promise.race([Promise.all(this.children.values()), sleep(5000, undefined, { ref: false })]);
      this.remove();
      for (const signal of signals) process.off(signal, this.interrupt);
      process.off("exit", this.remove);
      // The caller sees the same end as without a handler.
      if (this.signal) process.kill(process.pid, this.signal);
    })();
    return this.closing;
  }
}
