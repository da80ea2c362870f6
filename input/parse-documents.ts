import type { Checked } from "../findings/finding";
import { decodeText } from "./decode-text";
import { type Document, isMapping, subDocument, valueAt } from "./document";
import { inputLimits, objectTooLarge, type TextProblem, tooManyObjects } from "./input-limits";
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
  if (Array.isArray(json) || json.code === "input-too-large") return json;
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

/** The entries of a List or a bare array, and the field that holds them. */
function entriesOf(value: unknown): { entries: readonly unknown[]; field: string[] } | undefined {
  if (Array.isArray(value)) return { entries: value, field: [] };
  if (!isMapping(value) || typeof value.kind !== "string" || !value.kind.endsWith("List")) return undefined;
  const entries = value.items === null ? [] : value.items;
  return Array.isArray(entries) ? { entries, field: ["items"] } : undefined;
}

function countObjects(value: unknown): number {
  return entriesOf(value)?.entries.reduce<number>((count, entry) => count + (countObjects(entry) || 1), 0) ?? 1;
}

function isTooLarge(object: unknown): boolean {
  let [values, characters] = [0, 0];
  const visit = (value: unknown): void => {
    values++;
    if (typeof value === "string") characters += value.length;
    else if (Array.isArray(value)) value.forEach(visit);
    else if (isMapping(value)) {
      for (const key in value) {
        characters += key.length;
        visit(value[key]);
      }
    }
  };
  visit(object);
  return values > inputLimits.valuesInObject || characters > inputLimits.charactersInObject;
}

function unwrap(document: Document): Document[] {
  const list = entriesOf(document.value);
  if (!list) return [document];
  // The API server leaves the kind off the items of a typed list, such as a SecretList.
  const kind = String(valueAt(document.value, ["kind"]) ?? "List").slice(0, -4);
  const implied = kind && { apiVersion: valueAt(document.value, ["apiVersion"]), kind };
  return list.entries.flatMap((value, index) => {
    const item = subDocument(document, [...list.field, index]);
    return unwrap(implied && isMapping(value) ? { ...item, value: { ...implied, ...value } } : item);
  });
}

const partialList: TextProblem = {
  code: "partial-list",
  message: "it holds only one page of a list (metadata.continue is set)",
  fix: "Save the whole list, as kubectl get does.",
};

const refuseAt = (document: Document, problem: TextProblem): Checked<never> =>
  refuseFile(document.file, { ...document.locate([]), ...problem });

/** Puts the items of each List or bare array in its place. */
export function unwrapLists(documents: readonly Document[]): Checked<Document[]> {
  const page = documents.find(({ value }) => valueAt(value, ["metadata", "continue"]));
  if (page) return refuseAt(page, partialList);
  let count = 0;
  for (const document of documents) {
    count += countObjects(document.value);
    if (count > inputLimits.objects) return refuseAt(document, tooManyObjects);
  }
  const objects = documents.flatMap(unwrap);
  const large = objects.find(({ value }) => isTooLarge(value));
  return large ? refuseAt(large, objectTooLarge) : { value: objects, findings: [] };
}

/** The documents in YAML or JSON, with Lists unwrapped. `file` names the input in findings. */
export function parseDocuments(input: Uint8Array | string, file: string): Checked<Document[]> {
  const topLevel = parseTopLevel(input, file);
  return topLevel.value ? unwrapLists(topLevel.value) : topLevel;
}
