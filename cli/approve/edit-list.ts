import { isDeepStrictEqual } from "node:util";
import { isMap, isNode, isScalar, isSeq, parseAllDocuments, parseDocument, type YAMLSeq } from "yaml";
import { approvalText } from "../../features/forecast/plan/gate";
import { printable } from "../../findings/plain-text";
import { addToYaml } from "../init/add-to-yaml";

export interface Entry {
  readonly id: string;
  readonly comment: string;
}

export interface ListEdit {
  readonly add: readonly Entry[];
  readonly remove: readonly string[];
}

type Range = readonly [start: number, end: number];

const rangeOf = (node: unknown): Range => (isNode(node) && node.range ? [node.range[0], node.range[1]] : [0, 0]);
const lineStart = (text: string, at: number): number => text.slice(0, at).lastIndexOf("\n") + 1;
const lineEnd = (text: string, at: number): number => `${text}\n`.indexOf("\n", at);
const marginAt = (text: string, at: number): string => /^[ \t]*/.exec(text.slice(lineStart(text, at)))?.[0] ?? "";
const splice = (text: string, [start, end]: Range, part = ""): string => text.slice(0, start) + part + text.slice(end);

/**
 * YAML or JSON text with ids added to the list at `path` and removed from it. An id goes with the comment on its line,
 * and all other text stays. Undefined if the list cannot be edited on its own, as behind an alias.
 */
export function editList(text: string, path: readonly string[], { add, remove }: ListEdit): string | undefined {
  const { contents } = parseAllDocuments(text).find((document) => document.toJS() !== null) ?? {};
  // Document markers and the comments around the value are set aside.
  const from = contents ? lineStart(text, contents.range[0]) : text.length;
  const to = contents ? lineEnd(text, contents.range[1] - 1) : text.length;
  const body = text.slice(from, to);
  const added = add.length > 0 ? withEntries(body, path, add) : body;
  const result = added === undefined ? undefined : withoutIds(added, path, new Set(remove));
  if (result === undefined || !isOnlyEdit(body, result, path, { add, remove })) return undefined;
  return contents ? splice(text, [from, to], result) : `${text.replace(/[^\n]$/, "$&\n")}${result}\n`;
}

function isOnlyEdit(before: string, after: string, path: readonly string[], { add, remove }: ListEdit): boolean {
  const split = (text: string): unknown[] => {
    const document = parseDocument(text, { merge: true });
    if (document.errors.length > 0) return [[], text];
    // A copy, in which an alias no longer shares its anchor's list.
    const root = JSON.parse(JSON.stringify({ value: document.toJS() }));
    const keys = ["value", ...path];
    const parent = keys
      .slice(0, -1)
      .reduce((value, key) => Object.assign(value, { [key]: value[key] ?? {} })[key], root);
    const list = parent[keys.at(-1) ?? ""] ?? [];
    delete parent[keys.at(-1) ?? ""];
    return [list, root];
  };
  const [list, rest] = split(before);
  const kept = [list].flat().filter((id) => !remove.includes(String(id)));
  return isDeepStrictEqual(split(after), [[...kept, ...add.map(({ id }) => id)], rest]);
}

function withEntries(text: string, path: readonly string[], entries: readonly Entry[]): string | undefined {
  const lines = (margin: string): string =>
    entries.map(({ id, comment }) => `\n${margin}- ${approvalText(id)} # ${printable(comment)}`).join("");
  const document = parseDocument(text);
  if (!document.contents) return lines("").slice(1);
  const list = document.getIn(path, true);
  if (list === undefined) {
    const extended = addToYaml(text, path, []);
    return extended === undefined ? undefined : withEntries(extended, path, entries);
  }
  const [start, end] = rangeOf(list);
  if (isSeq(list) && !list.flow) {
    const at = lineEnd(text, rangeOf(list.items.at(-1))[1] - 1);
    return splice(text, [at, at], lines(marginAt(text, start)));
  }
  const parent = path.length > 0 ? document.getIn(path.slice(0, -1), true) : undefined;
  const isEmpty = isScalar(list) ? list.value === null : /^\[\s*\]$/.test(text.slice(start, end));
  if (isEmpty && isMap(parent) && !parent.flow) {
    // A block list has room for comments.
    const margin = marginAt(text, rangeOf(parent)[0]);
    const step = margin || "  ";
    const at = lineEnd(text, end);
    const head = end > start ? text.slice(0, start).replace(/[ \t]+$/, "") + text.slice(end, at) : text.slice(0, at);
    return head + lines(margin + step) + text.slice(at);
  }
  if (isSeq(list)) return withFlowEntries(text, list, entries);
  return isEmpty ? splice(text, [start, end], JSON.stringify(entries.map(({ id }) => id))) : undefined;
}

/** Without comments, since the file may be JSON. */
function withFlowEntries(text: string, list: YAMLSeq, entries: readonly Entry[]): string {
  const ids = entries.map(({ id }) => JSON.stringify(id));
  const close = rangeOf(list)[1] - 1;
  if (list.items.length === 0) return splice(text, [close, close], ids.join(", "));
  const [start, end] = rangeOf(list.items.at(-1));
  const closingLine = lineStart(text, close);
  if (closingLine <= end) return splice(text, [end, end], `, ${ids.join(", ")}`);
  const comma = /^\s*,/.test(text.slice(end)) ? "," : "";
  const lines = `${ids.map((id) => marginAt(text, start) + id).join(",\n")}${comma}\n`;
  return splice(splice(text, [closingLine, closingLine], lines), [end, end], comma ? "" : ",");
}

function withoutIds(text: string, path: readonly string[], ids: ReadonlySet<string>): string {
  const list = parseDocument(text).getIn(path, true);
  if (!isSeq(list)) return text;
  const goes = (item: unknown): boolean => isScalar(item) && ids.has(String(item.value));
  const lastKept = list.items.findLast((item) => !goes(item));
  const hasFinalComma = /^\s*,/.test(text.slice(rangeOf(list.items.at(-1))[1]));
  // From the end, so that the earlier positions stay true.
  return list.items.reduceRight<string>((rest, item) => {
    const [start, end] = rangeOf(item);
    const separator = list.flow ? (/^\s*,[ \t]*/.exec(rest.slice(end))?.[0] ?? "") : "";
    if (!goes(item)) {
      const isNowLast = item === lastKept && item !== list.items.at(-1) && !hasFinalComma;
      const length = rest[end + separator.length] === "#" ? separator.trimEnd().length : separator.length;
      return isNowLast ? splice(rest, [end, end + length]) : rest;
    }
    const [from, to] = [lineStart(rest, start), lineEnd(rest, end)];
    const isAlone = /^[\s-]*(#.*)?$/.test(rest.slice(from, start) + rest.slice(end + separator.length, to));
    if (!isAlone) return splice(rest, [start, end + separator.length]);
    return splice(rest, from > 0 ? [from - 1, to] : [0, to + 1]);
  }, text);
}
