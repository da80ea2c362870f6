import { DEFAULT_SCHEMA, dump, Type } from "js-yaml";

/** A line that is false is left out. */
export type Lines = readonly (string | false)[];

export function lines(...all: Lines): string {
  return `${all.filter((line) => line !== false).join("\n")}\n`;
}

type Section = "Unit" | "Service" | "Mount" | "Path" | "Timer" | "Install";

/** Nothing is escaped here: input reaches a unit only after a check that leaves it no character of meaning to systemd. */
export function unitText(sections: Partial<Record<Section, Lines>>): string {
  return Object.entries(sections)
    .map(([name, entries]) => lines(`[${name}]`, ...entries))
    .join("");
}

export const AT_BOOT: Lines = ["WantedBy=multi-user.target"];

/** A bash script that stops at the first failure. Each part may have several lines. */
export function script(...parts: Lines): string {
  return lines("#!/bin/bash", "set -euo pipefail", ...parts);
}

/** One word to the shell, whatever the text holds. */
export function shellWord(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

// js-yaml quotes what it would itself read as another type, and the booleans of YAML 1.1. Go's reader takes more for
// numbers (`1_000`, `0X1F`, `1e3`), so this type claims them all, which makes the writer quote them.
const numberLike = new Type("!number-like", {
  kind: "scalar",
  resolve: (text: string) => /^[-+]?(?:0_*[xob][\da-f_]+|[\d._:]*(?:e[-+_\d]+)?)$|^=$/i.test(text),
});
const schema = DEFAULT_SCHEMA.extend({ implicit: [numberLike] });

/** Sorted, with one scalar a line, so that a changed value is one changed line. What is undefined is left out. */
export function yamlText(value: object): string {
  return dump(value, { schema, sortKeys: true, lineWidth: -1, noRefs: true, noArrayIndent: true, quotingType: '"' });
}
