import { stripVTControlCharacters } from "node:util";

const wholeConfig = /^( *)[+-] shootwright:nodes:OperatingSystemConfig: \((?:create|delete)\)$/;

/**
 * Shortens the output of `preview --diff`, which prints all of an OperatingSystemConfig that comes or goes: hundreds
 * of lines that would push the forecast off the screen. Its name stays, and a line says how much was left out.
 */
export function foldDiff(diff: string): string {
  const lines = diff.split("\n");
  const plain = lines.map((line) => stripVTControlCharacters(line));
  const kept: string[] = [];
  for (let index = 0; index < lines.length; index++) {
    kept.push(lines[index] ?? "");
    const indent = plain[index]?.match(wholeConfig)?.[1];
    if (indent === undefined) continue;
    const inner = `${indent}    `;
    const rest = plain.slice(index + 1);
    const end = rest.findIndex((line) => line !== "" && !line.startsWith(inner));
    const body = end < 0 ? rest : rest.slice(0, end);
    const names = body.filter((line) => /^name *:/.test(line.slice(inner.length)));
    kept.push(...names.map((line) => line.replace(/name *:/, "name:")));
    kept.push(`${inner}(${body.length - names.length} more lines, left out of this example)`);
    index += body.length;
  }
  return kept.join("\n");
}
