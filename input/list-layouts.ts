import { z } from "zod";
import { decodeText } from "./decode-text";
import { inputLimits } from "./input-limits";
import { jsonAs } from "./json-as";
import type { ListLayout } from "./list-splitter";
import { parseJson, scan } from "./parse-json";
import { countMarks, loadYaml, newAllowance } from "./parse-yaml";
import { SourceText, type Span } from "./source-text";

const [firstItem, laterItem] = [/[ \t\r\n]*(?=\{)/y, /[ \t\r\n]*,[ \t\r\n]*(?=\{)/y];

function after(pattern: RegExp, text: string, from: number): number | undefined {
  pattern.lastIndex = from;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

/** A page of an API server. */
export const jsonList: ListLayout = {
  opening: /"items"\s*:\s*\[/,
  closing: "]}",
  cut(text, from, { first, endOfKnown }) {
    const start = after(first ? firstItem : laterItem, text, from);
    if (start === undefined) return undefined;
    let profile: Span | undefined;
    const { end } = scan(text, start, Infinity, (at) => {
      if (profile || !/"cloudProfile": ?$/.test(text.slice(at - 16, at))) return undefined;
      profile = { start: at, end: endOfKnown(at) ?? scan(text, at, Infinity).end };
      return profile.end;
    });
    // A whole item is followed by a comma or a bracket.
    return end < text.length ? { start, end, profile } : undefined;
  },
  parse: (bytes) => jsonAs(z.unknown(), String(bytes)),
};

/** The parts of one file, each held to the rules of a whole one. They share its limit on values. */
function partsOfFile(read: (text: string) => unknown[] | undefined): (bytes: Buffer) => unknown {
  let valuesLeft: number = inputLimits.values;
  return (bytes) => {
    const text = decodeText(bytes);
    if (typeof text !== "string") return undefined;
    valuesLeft -= countMarks(text, valuesLeft);
    const values = valuesLeft < 0 ? undefined : read(text);
    return values?.length === 1 ? values[0] : undefined;
  };
}

export function jsonFile(): ListLayout {
  const parse = partsOfFile((text) => {
    const parsed = parseJson(new SourceText("", text));
    return Array.isArray(parsed) ? parsed.map(({ value }) => value) : undefined;
  });
  return { ...jsonList, parse };
}

/** As kubectl writes it, with each item's dash in the first column. */
export function yamlFile(): ListLayout {
  const allowance = newAllowance();
  const parse = partsOfFile((text) => {
    const values = loadYaml(text, allowance);
    return Array.isArray(values) ? values : undefined;
  });
  return {
    opening: /^items:\r?\n(?=- )/m,
    closing: "",
    cut(text, start, { final }) {
      const end = text.startsWith("- ", start) && (after(/\n(?=[^\s#])/g, text, start) ?? (final && text.length));
      if (!end) return undefined;
      const item = text.slice(start, end);
      const from = after(/\n {4}cloudProfile:(?=\r?\n)/g, item, 0);
      const to = from && after(/(?=\r?\n {0,4}[^\s#])/g, item, from);
      // An anchor or alias may tie the profile to the rest of its item.
      const apart = from && to && !/[:-] [&*]/.test(item);
      return { start, end, profile: apart ? { start: start + from, end: start + to } : undefined };
    },
    parse(bytes, part) {
      // The line end belongs to a block of text that ends the profile.
      const value = parse(part === "profile" ? Buffer.concat([bytes, Buffer.from("\n")]) : bytes);
      if (part !== "item") return value;
      return Array.isArray(value) && value.length === 1 ? value[0] : undefined;
    },
  };
}
