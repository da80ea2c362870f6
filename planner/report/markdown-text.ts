import { counted } from "../../features/shared/plan/counted";
import type { Finding, Severity } from "../../findings/finding";
import { printable } from "../../findings/plain-text";
import { foldNotices, withFixOnce } from "./fold-notices";

/** The lines that fit, and then one that counts the rest. */
export function fit(lines: readonly string[], budget: number, rest: (count: number) => string): string[] {
  let size = 0;
  const cut = lines.findIndex((line) => {
    size += Buffer.byteLength(line) + 1;
    return size > budget;
  });
  return cut < 0 ? [...lines] : [...lines.slice(0, cut), rest(lines.length - cut)];
}

function fenceFor(text: string, shortest: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length), 0);
  return "`".repeat(Math.max(shortest, longest + 1));
}

export function code(text: string): string {
  const fence = fenceFor(text, 1);
  const pad = /^[` ]|[` ]$/.test(text) ? " " : "";
  return `${fence}${pad}${printable(text)}${pad}${fence}`;
}

/** Words that GitHub would turn into a mention, a reference, an emoji or a link go into code spans. */
export function prose(text: string): string {
  return printable(text.length > 1000 ? `${text.slice(0, 1000)}...` : text)
    .split(" ")
    .map((word) => (/[@#]|:\S|www\./i.test(word) ? codeWord(word) : word.replace(/[\\`*_[\]<>&~$!]/g, "\\$&")))
    .join(" ");
}

/** The punctuation after a word belongs to the sentence. */
function codeWord(word: string): string {
  return /[,.;]$/.test(word) ? code(word.slice(0, -1)) + word.slice(-1) : code(word);
}

export function block(lines: readonly string[], budget: number): string[] {
  const shown = fit(lines.map(printable), budget, (count) => `... and ${counted(count, "more line")}`);
  const fence = fenceFor(shown.join("\n"), 3);
  return [`${fence}text`, ...shown, fence];
}

function findingItem({ severity, code: name, subject, message, fix, location }: Finding): string {
  const place = location ? ` at ${code([location.file, location.line].filter(Boolean).join(":"))}` : "";
  return `- **${severity}** ${code(subject)}${place}: ${prose(message)} (${code(name)})${fix && `<br>Fix: ${prose(fix)}`}`;
}

const severities: readonly Severity[] = ["error", "warning", "info"];

const FINDINGS_BYTES = 12_000;

/** A list of the findings, the gravest first. */
export function findingItems(findings: readonly Finding[]): string[] {
  const folded = foldNotices(findings);
  const sorted = severities.flatMap((severity) => folded.filter((each) => each.severity === severity));
  return fit(
    withFixOnce(sorted).map(findingItem),
    FINDINGS_BYTES,
    (count) => `- ... and ${counted(count, "more finding")}`,
  );
}

export function tableRow(cells: readonly string[]): string {
  return `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
}
