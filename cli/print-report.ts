import { type Command, InvalidArgumentError, Option } from "commander";
import { readFailure } from "../cluster/read-failure";
import { type Finding, isError } from "../findings/finding";
import { filtered, type ShootFilter } from "../planner/report/filter";
import { parseSelector, type Requirement } from "../planner/report/label-selector";
import { reportMarkdown } from "../planner/report/markdown";
import { failedReport, type Report, reportJson, statusOf } from "../planner/report/report";
import { findingLines, reportText } from "../planner/report/text";
import { annotate } from "./github-annotations";
import { listed } from "./option-values";
import type { Terminal } from "./terminal";

const formats = ["table", "json", "markdown"] as const;

export interface ReportOptions extends ShootFilter {
  readonly output: (typeof formats)[number];
  readonly check?: boolean;
  readonly all?: boolean;
}

export const exitStatusHelp = `
Exit status:
  0  done; with --check, every disruption is approved
  1  bad input, a failed read, or an error finding
  2  with --check: a disruption is not approved, or an old approval must go first`;

export function addReportOptions(command: Command): Command {
  command
    .optionsGroup("Output:")
    .addOption(new Option("-o, --output <format>", "how to print").choices(formats).default("table"))
    .option("--all", "list quiet pools too, and every id")
    .option("--check", "exit with 2 if a disruption is not approved");
  return addFilterOptions(command);
}

export function addFilterOptions(command: Command): Command {
  return command
    .optionsGroup("Filters, which narrow what is listed and never what --check judges:")
    .option("--shoot <name>", "NAMESPACE/NAME, or the name alone; repeatable", listed)
    .option("--project <name>", "a project's name or namespace; repeatable", listed)
    .option("--seed <name>", "a seed's name; repeatable", listed)
    .option("-l, --selector <labels>", "the Shoot's labels, as for kubectl: team=shop,tier!=edge", selector);
}

function selector(text: string, earlier: readonly Requirement[] = []): Requirement[] {
  const requirements = parseSelector(text);
  if (requirements) return [...earlier, ...requirements];
  throw new InvalidArgumentError(
    'Give terms such as KEY=VALUE, KEY!=VALUE, "KEY in (A,B)", KEY or !KEY, with commas between them.',
  );
}

export function printFindings(findings: readonly Finding[], terminal: Terminal): void {
  const lines = findingLines(findings, { colour: terminal.colour.stderr });
  if (lines.length > 0) terminal.stderr(`${lines.join("\n")}\n`);
}

/** Prints the report, and its errors on standard error as well, and gives the exit status. */
export async function printReport(work: Promise<Report>, options: ReportOptions, terminal: Terminal): Promise<number> {
  const report = await work.catch((error) => failedReport(readFailure(error, "live state")));
  const { output, all, check = false } = options;
  const render = { table: reportText, json: reportJson, markdown: reportMarkdown }[output];
  terminal.stdout(render(filtered(report, options), { all, colour: terminal.colour.stdout }));
  printFindings(report.findings.filter(isError), terminal);
  annotate(report, check, terminal);
  return statusOf(report, check);
}
