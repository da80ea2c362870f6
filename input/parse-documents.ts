import type { Checked } from "../findings/finding";
import { decodeText } from "./decode-text";
import { type Document, isMapping, subDocument, valueAt } from "./document";
import type { TextProblem } from "./input-limits";
import { maxSecondReading, parseJson } from "./parse-json";
import { parseYaml } from "./parse-yaml";
import { type Parsed, SourceText } from "./source-text";

export function refuseFile(file: string, { code, message, fix, line, column }: TextProblem): Checked<never> {
  const location = { file, ...(line && { line }), ...(column && { column }) };
  return { value: undefined, findings: [{ code, severity: "error", subject: "file", message, fix, location }] };
}

function parseText(source: SourceText): Parsed[] | TextProblem {
  if (!/^\s*[{[]/.test(source.text)) return parseYaml(source);
  const json = parseJson(source);
  if (Array.isArray(json)) return json;
  // YAML in flow style starts like JSON, and so do JSON documents with --- between them.
  const separated = source.text.includes("\n---");
  if (!separated && source.text.length > maxSecondReading) return json;
  const yaml = parseYaml(source);
  return Array.isArray(yaml) || separated ? yaml : json;
}

/** The top-level values of YAML or JSON, however it was saved. Empty documents are left out; Lists stay whole. */
export function parseTopLevel(input: Uint8Array | string, file: string): Checked<Document[]> {
  const text = decodeText(input);
  if (typeof text !== "string") return refuseFile(file, text);
  const source = new SourceText(file, text);
  const parsed = parseText(source);
  if (!Array.isArray(parsed)) return refuseFile(file, parsed);
  return { value: parsed.map((each) => source.document(each)), findings: [] };
}

function unwrap(document: Document): Document[] {
  const list = document.value;
  if (Array.isArray(list)) return list.flatMap((_, index) => unwrap(subDocument(document, [index])));
  if (!isMapping(list) || typeof list.kind !== "string" || !list.kind.endsWith("List")) return [document];
  if (list.items === null) return [];
  if (!Array.isArray(list.items)) return [document];
  // The API server leaves the kind off the items of a typed list, such as a SecretList.
  const implied = list.kind === "List" ? undefined : { apiVersion: list.apiVersion, kind: list.kind.slice(0, -4) };
  return list.items.flatMap((value: unknown, index) => {
    const item = subDocument(document, ["items", index]);
    return unwrap(implied && isMapping(value) ? { ...item, value: { ...implied, ...value } } : item);
  });
}

/** Puts the items of each List or bare array in its place. */
export function unwrapLists(documents: readonly Document[]): Checked<Document[]> {
  const page = documents.find(({ value }) => valueAt(value, ["metadata", "continue"]));
  if (!page) return { value: documents.flatMap(unwrap), findings: [] };
  return refuseFile(page.file, {
    ...page.locate([]),
    code: "partial-list",
    message: "it holds only one page of a list (metadata.continue is set)",
    fix: "Save the whole list, as kubectl get does.",
  });
}

/** The documents in YAML or JSON, with Lists unwrapped. `file` names the input in findings. */
export function parseDocuments(input: Uint8Array | string, file: string): Checked<Document[]> {
  const topLevel = parseTopLevel(input, file);
  return topLevel.value ? unwrapLists(topLevel.value) : topLevel;
}
