import { setFlagsFromString } from "node:v8";
import { readFailure } from "../cluster/read-failure";
import { rehearsalLines } from "../features/migration/plan/rehearsal/report";
import { rehearse } from "../features/migration/rehearsal/rehearse";
import type { Tools } from "../features/migration/rehearsal/tools";
import { isError } from "../findings/finding";
import { printable } from "../findings/plain-text";
import { exitStatus, jsonText } from "../planner/report/report";
import { paragraphs } from "../planner/report/wording";
import { printFindings } from "./print-report";
import type { Terminal } from "./terminal";
import { withLandscape } from "./with-landscape";

export interface RehearseOptions extends Partial<Tools> {
  readonly landscape: string;
  readonly backup: string;
  readonly output: "table" | "json";
}

/** Prints the rehearsal's report, and gives the exit status. */
export async function runRehearse(options: RehearseOptions, terminal: Terminal): Promise<number> {
  // Gigabytes of buffers pass through a small heap. With the other commands' tight growth, V8 collects all the time.
  setFlagsFromString("--heap-growing-percent=300");
  const progress = (message: string): void => terminal.stderr(`${printable(message)} ...\n`);
  const { result, findings } = await withLandscape(options.landscape, terminal, (context) =>
    rehearse(context, { ...options, searchPath: terminal.env.PATH, progress }),
  ).catch((error) => ({ result: undefined, findings: readFailure(error, "legacy cluster") }));
  const passed = result?.verification?.passed === true && !findings.some(isError);
  if (options.output === "json") {
    terminal.stdout(jsonText({ passed, ...result, findings }));
  } else if (result) {
    const verdict = passed ? "The rehearsal passed: the migration would verify." : "The rehearsal FAILED.";
    terminal.stdout(paragraphs([...rehearsalLines(result), [verdict]].map((lines) => lines.map(printable))));
  }
  printFindings(findings, terminal);
  return passed ? exitStatus.success : exitStatus.failure;
}
