import { readFailure } from "../cluster/read-failure";
import { rehearsalLines } from "../features/migration/plan/rehearsal/report";
import { rehearse } from "../features/migration/rehearsal/rehearse";
import type { Tools } from "../features/migration/rehearsal/tools";
import { isError } from "../findings/finding";
import { printable, printableLines } from "../findings/plain-text";
import { exitStatus } from "../planner/report/report";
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
  const progress = (message: string): void => terminal.stderr(`${printable(message)} ...\n`);
  const { result, findings } = await withLandscape(options.landscape, terminal, (context) =>
    rehearse(context, { ...options, searchPath: terminal.env.PATH, progress }),
  ).catch((error) => ({ result: undefined, findings: readFailure(error, "legacy cluster") }));
  const passed = result?.verification?.passed === true && !findings.some(isError);
  if (options.output === "json") {
    terminal.stdout(`${printableLines(JSON.stringify({ passed, ...result, findings }, undefined, 2))}\n`);
  } else if (result) {
    const verdict = passed ? "The rehearsal passed: the migration would verify." : "The rehearsal FAILED.";
    const paragraphs = [...rehearsalLines(result), [verdict]].map((lines) => lines.map(printable).join("\n"));
    terminal.stdout(`${paragraphs.join("\n\n")}\n`);
  }
  printFindings(findings, terminal);
  return passed ? exitStatus.success : exitStatus.failure;
}
