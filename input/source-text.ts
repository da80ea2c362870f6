import type * as Yaml from "yaml";
import type { FieldPath } from "../findings/field-path";
import type { Location } from "../findings/finding";
import type { Document } from "./document";
import type { TextProblem } from "./input-limits";

/** A stretch of a text, by offsets. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A top-level value, with the stretch of each entry of its `items` where those are known. */
export interface Parsed {
  readonly span: Span;
  readonly value: unknown;
  readonly items: readonly Span[];
}

/** The parser that keeps positions reads about 1 MB a second. Past this much of a file, findings name the object's line. */
export const positionBudget = 3_000_000;

/** Loaded on the first finding: a clean run never pays for it. */
const positionParser = (): typeof Yaml => require("yaml");

interface Found {
  readonly offset: number;
  readonly written?: string | undefined;
}

function findPair(tree: Yaml.Document, node: unknown, key: string): Yaml.Pair | undefined {
  const { isAlias, isMap, isScalar, isSeq } = positionParser();
  const target = isAlias(node) ? node.resolve(tree) : node;
  if (isSeq(target)) return target.items.map((merged) => findPair(tree, merged, key)).find(Boolean);
  if (!isMap(target)) return undefined;
  const named = (name: string) => target.items.find((pair) => isScalar(pair.key) && pair.key.source === name);
  return named(key) ?? findPair(tree, named("<<")?.value, key);
}

function findField(tree: Yaml.Document, path: FieldPath): Found {
  const { isAlias, isNode, isScalar, isSeq } = positionParser();
  const resolve = (node: unknown): unknown => (isAlias(node) ? node.resolve(tree) : node);
  let node: unknown = tree.contents;
  let offset = tree.contents?.range?.[0] ?? 0;
  for (const key of path) {
    const parent = resolve(node);
    const pair = isSeq(parent) ? undefined : findPair(tree, parent, String(key));
    node = isSeq(parent) ? parent.items[Number(key)] : pair?.value;
    const marker = pair?.key ?? node;
    if (!isNode(marker)) return { offset };
    offset = marker.range?.[0] ?? offset;
  }
  const leaf = resolve(node);
  return { offset, written: isScalar(leaf) ? leaf.source : undefined };
}

/** A file's text, which turns offsets and field paths into lines and columns when asked. */
export class SourceText {
  private lineStarts: number[] | undefined;
  private readonly trees = new Map<Span, Yaml.Document>();
  private budget = positionBudget;

  constructor(
    readonly file: string,
    readonly text: string,
  ) {}

  slice({ start, end }: Span): string {
    return this.text.slice(start, end);
  }

  /** Moves a problem that was found in a stretch to its place in the whole text. */
  place(problem: TextProblem, span: Span): TextProblem {
    const first = this.locationOf(span.start);
    const line = first.line + (problem.line ?? 1) - 1;
    const column = (problem.column ?? 1) + (line === first.line ? first.column - 1 : 0);
    return { ...problem, line, column };
  }

  document({ span, value, items }: Parsed): Document {
    const find = (path: FieldPath): Found => {
      const item = path[0] === "items" && typeof path[1] === "number" ? items[path[1]] : undefined;
      return item ? this.find(item, path.slice(2)) : this.find(span, path);
    };
    return {
      file: this.file,
      value,
      locate: (path) => this.locationOf(find(path).offset),
      written: (path) => find(path).written,
    };
  }

  private find(span: Span, path: FieldPath): Found {
    const text = this.slice(span);
    const preamble = /^(?:\s+|#.*|%.*|---(?=\s))*/.exec(text.slice(0, 10_000))?.[0].length ?? 0;
    if (path.length === 0) return { offset: span.start + preamble };
    // An entry of a list starts within its line; the spaces keep its first key in line with the others.
    const indent = text.startsWith("{") ? 0 : this.locationOf(span.start).column - 1;
    if (!this.trees.has(span) && text.length <= this.budget) {
      this.budget -= text.length;
      const options = { schema: "failsafe", uniqueKeys: false, prettyErrors: false, logLevel: "silent" } as const;
      this.trees.set(span, positionParser().parseDocument(" ".repeat(indent) + text, options));
    }
    const tree = this.trees.get(span);
    if (!tree) return { offset: span.start + preamble };
    const found = findField(tree, path);
    return { ...found, offset: span.start + Math.max(0, found.offset - indent) };
  }

  private locationOf(offset: number): Required<Location> {
    if (!this.lineStarts) {
      this.lineStarts = [0];
      for (let at = this.text.indexOf("\n"); at >= 0; at = this.text.indexOf("\n", at + 1))
        this.lineStarts.push(at + 1);
    }
    let [low, high] = [0, this.lineStarts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((this.lineStarts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return { file: this.file, line: low + 1, column: offset - (this.lineStarts[low] ?? 0) + 1 };
  }
}
