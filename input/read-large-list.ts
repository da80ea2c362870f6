import { closeSync, openSync, readSync, statSync } from "node:fs";
import type { FieldPath } from "../findings/field-path";
import type { Location } from "../findings/finding";
import { decodeText } from "./decode-text";
import type { Document } from "./document";
import { inputLimits } from "./input-limits";
import { jsonFile, yamlFile } from "./list-layouts";
import { ListSplitter } from "./list-splitter";
import { positionBudget, SourceText, type Span } from "./source-text";

const chunkBytes = 1 << 19;
/** No item is this long, so the text is no List. */
const mostWaiting = 4 * inputLimits.charactersInObject;

/**
 * A large file that holds one List in kubectl's layout, read without holding its text. Undefined for any other, and
 * for one with a fault: the reader of whole texts knows more layouts, and says what is wrong.
 */
export function readLargeList(file: string, label: string): Document | undefined {
  const size = sizeOf(file);
  if (size <= positionBudget || size > inputLimits.bytes) return undefined;
  const isJson = /^\s*\{/.test(String(readSpan(file, { start: 0, end: 1000 })));
  const splitter = new ListSplitter(isJson ? jsonFile() : yamlFile());
  for (const chunk of chunksOf(file, { start: 0, end: size })) {
    splitter.push(chunk);
    if (splitter.waiting > mostWaiting || splitter.spans.length > inputLimits.objects) return undefined;
  }
  const value = splitter.end();
  if (value === undefined || splitter.spans.length === 0) return undefined;
  const places = new ItemPlaces(file, label, splitter.spans);
  return {
    file: label,
    value,
    locate: (path) => places.find(path).location,
    written: (path) => places.find(path).written,
  };
}

/** 0 for a pipe, and for a file that cannot be read. */
function sizeOf(file: string): number {
  try {
    const stats = statSync(file);
    if (stats.isFile()) closeSync(openSync(file, "r"));
    return stats.isFile() ? stats.size : 0;
  } catch {
    return 0;
  }
}

function readSpan(file: string, { start, end }: Span): Buffer {
  const [descriptor, bytes] = [openSync(file, "r"), Buffer.allocUnsafe(end - start)];
  try {
    return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, start));
  } finally {
    closeSync(descriptor);
  }
}

function* chunksOf(file: string, { start, end }: Span): Iterable<Buffer> {
  for (let at = start; at < end; at += chunkBytes)
    yield readSpan(file, { start: at, end: Math.min(at + chunkBytes, end) });
}

interface Start {
  readonly line: number;
  readonly column: number;
}

/** Finds a field's place by reading its item from the file again, which a run without findings never does. */
class ItemPlaces {
  readonly #starts: Start[] = [];
  readonly #documents = new Map<number, Document>();
  #budget = positionBudget;

  constructor(
    private readonly file: string,
    private readonly label: string,
    private readonly spans: readonly Span[],
  ) {}

  find([field, index, ...path]: FieldPath): { location: Location; written?: string | undefined } {
    if (field !== "items" || typeof index !== "number") return { location: { file: this.label, line: 1, column: 1 } };
    const start = this.#startOf(index);
    const document = this.#documentOf(index, start);
    if (!document) return { location: { file: this.label, ...start } };
    const { line = 1, ...rest } = document.locate(path);
    return { location: { ...rest, line: start.line + line - 1 }, written: document.written?.(path) };
  }

  #startOf(index: number): Start {
    for (let next = this.#starts.length; next <= index; next++) {
      let { line, column } = this.#starts[next - 1] ?? { line: 1, column: 1 };
      const between = { start: this.spans[next - 1]?.start ?? 0, end: this.spans[next]?.start ?? 0 };
      for (const chunk of chunksOf(this.file, between)) {
        for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) line++;
        column = chunk.includes(10) ? chunk.length - chunk.lastIndexOf(10) : column + chunk.length;
      }
      this.#starts.push({ line, column });
    }
    return this.#starts[index] ?? { line: 1, column: 1 };
  }

  #documentOf(index: number, { column }: Start): Document | undefined {
    const span = this.spans[index];
    if (!span || this.#documents.has(index) || span.end - span.start > this.#budget) return this.#documents.get(index);
    this.#budget -= span.end - span.start;
    const item = decodeText(readSpan(this.file, span));
    if (typeof item !== "string") return undefined;
    const text = " ".repeat(column - 1) + item;
    const within = { start: column - 1 + (item.startsWith("- ") ? 2 : 0), end: text.length };
    this.#documents.set(
      index,
      new SourceText(this.label, text).document({ span: within, value: undefined, items: [] }),
    );
    return this.#documents.get(index);
  }
}
