import { isDeepStrictEqual } from "node:util";
import { isCollection, isNode, parseDocument, stringify } from "yaml";

/**
 * YAML or JSON text with `addition`, which is one new key or a list of new items, put into the collection at `path`.
 * All other text stays as it is; printing the parsed document would redo its indentation and line breaks.
 * Undefined if the text cannot take it, as behind an alias.
 */
export function addToYaml(text: string, path: readonly string[], addition: object): string | undefined {
  const document = parseDocument(text);
  const node = document.getIn(path, true);
  const key = path.at(-1);
  if (node === undefined && key !== undefined) return addToYaml(text, path.slice(0, -1), { [key]: addition });
  const edited = splice(text, node, addition);
  const result = parseDocument(edited);
  const old = isNode(node) ? node.toJS(document) : undefined;
  const merged = Array.isArray(addition) ? [old ?? [], addition].flat() : { ...old, ...addition };
  if (key === undefined) document.contents = parseDocument(JSON.stringify(merged)).contents;
  else document.setIn(path, merged);
  return result.errors.length === 0 && isDeepStrictEqual(result.toJS(), document.toJS()) ? edited : undefined;
}

function splice(text: string, node: unknown, addition: object): string {
  const [start, end] = (isNode(node) && node.range) || [text.length, text.length];
  const insert = (at: number, part: string, rest = at): string => text.slice(0, at) + part + text.slice(rest);
  const lastBefore = (at: number): number => text.slice(0, at).trimEnd().length;
  const json = JSON.stringify(addition);
  if (isCollection(node) && node.flow) {
    const at = lastBefore(end - 1);
    return insert(at, (/[[{,]/.test(text.charAt(at - 1)) ? "" : ", ") + json.slice(1, -1));
  }
  // Such as `null`.
  if (!isCollection(node) && end > start) return insert(start, json, end);
  const last = lastBefore(end);
  const lineStart = text.lastIndexOf("\n", isCollection(node) ? start : last - 1) + 1;
  const margin = /^ */.exec(text.slice(lineStart))?.[0] ?? "";
  // An empty value begins a block below its key.
  const indent = isCollection(node) || text.charAt(last - 1) !== ":" ? margin : `${margin}  `;
  const lines = stringify(addition).trimEnd().replace(/^/gm, indent);
  return last === 0 ? `${lines}\n` : insert(`${text}\n`.indexOf("\n", last), `\n${lines}`);
}
