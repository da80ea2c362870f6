import { inputLimits, type TextProblem, tooDeep, tooManyObjects, tooManyValues } from "./input-limits";
import { loadYaml } from "./parse-yaml";
import type { Parsed, SourceText, Span } from "./source-text";

interface Scanned extends Span {
  /** JSON.parse keeps the last of two equal keys in silence; a count that differs from the value's reveals it. */
  readonly keys: number;
}

interface TopLevel extends Scanned {
  readonly items: readonly Scanned[];
  /** Commas and opening brackets. */
  readonly values: number;
  /** The limit at which the scan stopped. */
  readonly beyond?: TextProblem;
}

const [quote, backslash, colon, comma, space] = [0x22, 0x5c, 0x3a, 0x2c, 0x20];
const [openBrace, closeBrace, openBracket, closeBracket] = [0x7b, 0x7d, 0x5b, 0x5d];

function endOfString(text: string, opening: number): number {
  for (let end = text.indexOf('"', opening + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let escapes = 0;
    while (text.charCodeAt(end - 1 - escapes) === backslash) escapes++;
    if (escapes % 2 === 0) return end;
  }
  return text.length;
}

/**
 * Finds the end of the value that starts at `start`, and the objects in its `items`. It does not check syntax. `skip`
 * may give the end of an object two levels down, which is then passed over.
 */
export function scan(
  text: string,
  start: number,
  maxValues: number,
  skip?: (at: number) => number | undefined,
): TopLevel {
  const items: Scanned[] = [];
  let [depth, keys, values, itemStart, keysBeforeItem, inItems] = [0, 0, 0, 0, 0, false];
  for (let at = start; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code <= space) continue;
    if (values > maxValues) return { start, end: at, keys, values, items, beyond: tooManyValues };
    if (items.length > inputLimits.objects) return { start, end: at, keys, values, items, beyond: tooManyObjects };
    if (code === quote) {
      if (depth === 1) inItems = text.startsWith('"items"', at);
      at = endOfString(text, at);
    } else if (code === colon) {
      keys++;
    } else if (code === comma) {
      values++;
    } else if (code === openBrace || code === openBracket) {
      const end = depth === 2 && code === openBrace ? skip?.(at) : undefined;
      if (end) {
        at = end - 1;
        continue;
      }
      values++;
      if (++depth > inputLimits.nesting) return { start, end: at, keys, values, items, beyond: tooDeep };
      if (depth === 3) [itemStart, keysBeforeItem] = [at, keys];
    } else if (code === closeBrace || code === closeBracket) {
      if (depth === 3 && inItems) items.push({ start: itemStart, end: at + 1, keys: keys - keysBeforeItem });
      if (--depth <= 0) return { start, end: at + 1, keys, values, items };
    }
  }
  return { start, end: text.length, keys, values, items };
}

function countKeys(value: unknown): number {
  if (typeof value !== "object" || value === null) return 0;
  let keys = 0;
  if (Array.isArray(value)) for (const child of value) keys += countKeys(child);
  else for (const key in value) keys += 1 + countKeys(Reflect.get(value, key));
  return keys;
}

function parseStrictly(source: SourceText, span: Scanned): unknown {
  try {
    const value: unknown = JSON.parse(source.slice(span));
    return countKeys(value) === span.keys ? value : undefined;
  } catch {
    // Its message quotes the text around the fault, which may be secret.
    return undefined;
  }
}

/** Above this size, text that starts like JSON is not given a second reading as YAML. */
export const maxSecondReading = 2_000_000;

function describeFailure(source: SourceText, value: TopLevel): TextProblem {
  if (value.beyond) return source.place(value.beyond, { start: value.end, end: value.end });
  const span = value.items.find((item) => parseStrictly(source, item) === undefined) ?? value;
  const small = span.end - span.start <= maxSecondReading;
  const problem = small ? loadYaml(source.slice(span)) : [];
  if (!Array.isArray(problem)) return source.place(problem, span);
  const fix = "Check that the file is complete, and has no comment or trailing comma.";
  const start = span === value && !small ? (value.items.at(-1)?.end ?? span.start) : span.start;
  return source.place({ code: "input-syntax", message: "it is not valid JSON from here on", fix }, { ...span, start });
}

/** One JSON value, or several in a row as `jq` prints them. */
export function parseJson(source: SourceText): Parsed[] | TextProblem {
  const parsed: Parsed[] = [];
  let valuesLeft: number = inputLimits.values;
  const nonSpace = /\S/g;
  for (let next = nonSpace.exec(source.text); next; next = nonSpace.exec(source.text)) {
    const span = scan(source.text, next.index, valuesLeft);
    valuesLeft -= span.values;
    const value = span.beyond ? undefined : parseStrictly(source, span);
    if (value === undefined) return describeFailure(source, span);
    if (parsed.push({ span, value, items: span.items }) > inputLimits.objects) return tooManyObjects;
    nonSpace.lastIndex = span.end;
  }
  return parsed;
}
