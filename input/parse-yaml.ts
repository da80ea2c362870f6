import { type LoadOptions, loadAll, YAMLException } from "js-yaml";
import { isMapping } from "./document";
import { inputLimits, type TextProblem, tooDeep, tooManyAliases, tooManyObjects, tooManyValues } from "./input-limits";
import { MergeOrder } from "./merge-order";
import type { Parsed, SourceText, Span } from "./source-text";
import { kubernetesYaml } from "./yaml-dialect";

const template = {
  code: "unrendered-template",
  message: "it holds a template expression or a placeholder that was not rendered",
  fix: "Render it first and pipe the result in, as in: helm template CHART | shootwright forecast -",
} as const;

const syntaxFixes: readonly (readonly [RegExp, string])[] = [
  [/^tab/, "Indent with spaces."],
  [/alias|tag/, "Put text that starts with * or ! in quotes; an alias needs an anchor earlier in its document."],
  [/indentation|implicit key|block mapping/, 'Align this line with its neighbours, and quote text that contains ": ".'],
  [/unexpected end/, "Close the quote or bracket that is left open, and check that the file is complete."],
];

/** What pasting and merging leave behind. The parser stumbles only later, and for another reason. */
const strays: readonly (readonly [RegExp, what: string, fix: string])[] = [
  [/^<{7} /, "a merge conflict", "Resolve the conflict."],
  [/^```/, "a Markdown code fence", "Remove the lines of backticks."],
  [/^[ -]*(?:[\w./-]+:)?\u00a0/, "a no-break space where a space should be", "Type the spaces of this line again."],
  [/^(?: {0,4}|\t)(?:\/\/|\/\*) /, "a comment that neither JSON nor YAML allows", "Remove the comment."],
];

function describeFailure(failure: YAMLException, text: string): TextProblem {
  const { reason, mark } = failure;
  const place = { line: mark.line + 1, column: mark.column + 1 };
  if (reason.startsWith("nesting exceeded")) return { ...tooDeep, ...place };
  if (reason.startsWith("merge keys exceeded")) return { ...tooManyAliases, ...place };
  const lines = text
    .slice(0, mark.position + 200)
    .split("\n", mark.line + 1)
    .map((line) => line.slice(0, 200));
  const near = Math.max(0, mark.line - 3);
  const templated = lines.slice(near).findIndex((line) => /^[^#"']*(\{[{%]|\$\{)/.test(line));
  if (templated >= 0) return { ...template, line: near + templated + 1 };
  if (reason === "duplicated mapping key") {
    const key = /^["']?([\w./-]{1,64})["']?\s*:/.exec(text.slice(mark.position, mark.position + 80))?.[1];
    const fix = "Keep one of the two. If they belong to two objects, put a line of --- between the objects.";
    return { code: "duplicate-key", message: `${key ? `the key ${key}` : "a key"} is given twice`, fix, ...place };
  }
  for (const [pattern, what, fix] of strays) {
    const line = lines.findLastIndex((each) => pattern.test(each)) + 1;
    if (line > 0) return { code: "input-syntax", message: `it holds ${what}`, fix, line };
  }
  // The parser quotes aliases and tags, which may be passwords that start with * or !.
  const cause = reason.replace(/^(.*(?:alias|tag)[a-z ]*?)(?: "| !|: ).*$/s, "$1").replace(/ ["!].*$/s, "");
  const fix = syntaxFixes.find(([pattern]) => pattern.test(cause))?.[1] ?? "Correct the syntax at this place.";
  return { code: "input-syntax", message: `it is not valid YAML or JSON: ${cause}`, fix, ...place };
}

/** How many more values a file may yield. Its documents share it, or many small ones could each expand to the limit. */
interface Allowance {
  values: number;
  characters: number;
}

export const newAllowance = (): Allowance => ({
  values: inputLimits.aliasedValues,
  characters: inputLimits.aliasedCharacters,
});

/** Visits the value as its readers will, aliases expanded, and stops at the first limit. */
function checkExpansion(root: unknown, text: string, allowance: Allowance): TextProblem | undefined {
  const visit = (value: unknown, depth: number): TextProblem | undefined => {
    if (typeof value === "string") allowance.characters -= value.length;
    if (--allowance.values < 0 || allowance.characters < 0) return tooManyAliases;
    if (typeof value !== "object" || value === null) return undefined;
    if (depth > inputLimits.nesting) return tooDeep;
    // `{{ name }}` is valid YAML: a mapping whose key is a mapping.
    if (Object.hasOwn(value, "[object Object]")) {
      return { ...template, line: text.split("\n").findIndex((line) => /^[^#"']*\{\{/.test(line)) + 1 || 1 };
    }
    if (!Array.isArray(value)) for (const key in value) allowance.characters -= key.length;
    for (const child of Object.values(value)) {
      const problem = visit(child, depth + 1);
      if (problem) return problem;
    }
    return undefined;
  };
  return visit(root, 1);
}

/** The values of a YAML text, in the dialect of Kubernetes. */
export function loadYaml(text: string, allowance = newAllowance()): unknown[] | TextProblem {
  allowance.values += text.length;
  allowance.characters += text.length;
  const merges = new MergeOrder();
  const options: LoadOptions & { maxDepth: number; maxTotalMergeKeys: number } = {
    schema: kubernetesYaml,
    ...(text.includes("<<") && { listener: merges.listener }),
    maxDepth: inputLimits.nesting + 2,
    maxTotalMergeKeys: allowance.values,
  };
  try {
    const values = loadAll(text, null, options);
    const mayExpand = text.includes("*") || text.includes("{{");
    return merges.problem ?? (mayExpand ? checkExpansion(values, text, allowance) : undefined) ?? values;
  } catch (failure) {
    if (failure instanceof YAMLException) return describeFailure(failure, text);
    throw failure;
  }
}

/** No scalar may hold a line that starts with `---`, so the text can be cut there before it is parsed. */
function documentSpans(text: string): Span[] {
  const spans: Span[] = [];
  let start = 0;
  for (const { index } of text.matchAll(/\n---(?=\s|$)/g)) {
    // Directives such as %YAML belong to the document below them.
    const near = Math.max(start, index - 1000);
    const above = text.slice(near, index + 1);
    const directives = above.includes("%") && /(?<=^|\n)(?:%.*\n)+$/.exec(above);
    const end = directives ? near + directives.index : index + 1;
    if (end > start) spans.push({ start, end });
    start = end;
    if (spans.length > inputLimits.objects) break;
  }
  return [...spans, { start, end: text.length }];
}

/**
 * Reads a List in kubectl's layout one item at a time, so that a finding about one item need not parse all of them
 * again. Gives up on anything else, such as an alias from one item to another.
 */
function parseListByItem(source: SourceText, span: Span, allowance: Allowance): Parsed | TextProblem | undefined {
  const text = source.slice(span);
  const head = /^items:\n(?=- )/m.exec(text);
  if (!head) return undefined;
  const boundary = /\n(?=[^\s#])/g;
  const [items, values]: [Span[], unknown[]] = [[], []];
  let start = head.index + head[0].length;
  while (text.startsWith("- ", start)) {
    boundary.lastIndex = start;
    const end = boundary.test(text) ? boundary.lastIndex : text.length;
    const loaded = loadYaml(text.slice(start, end), allowance);
    if (!Array.isArray(loaded) || !Array.isArray(loaded[0]) || loaded[0].length !== 1) return undefined;
    values.push(loaded[0][0]);
    items.push({ start: span.start + start + 2, end: span.start + end });
    start = end;
    if (items.length > inputLimits.objects) return tooManyObjects;
  }
  const rest = loadYaml(`${text.slice(0, head.index)}items: []\n${text.slice(start)}`, allowance);
  const envelope = Array.isArray(rest) && rest.length === 1 ? rest[0] : undefined;
  if (!isMapping(envelope) || !Array.isArray(envelope.items) || envelope.items.length > 0) return undefined;
  return { span, items, value: { ...envelope, items: values } };
}

/** Counts lines, commas, opening brackets and dashes, which is close enough to refuse a text before it is parsed. */
export function countMarks(text: string, limit: number): number {
  const mark = /[\n,[{]|- (?=- )/g;
  let count = 0;
  while (count <= limit && mark.test(text)) count++;
  return count;
}

function isTooDense(text: string): boolean {
  return text.length > inputLimits.values && countMarks(text, inputLimits.values) > inputLimits.values;
}

export function parseYaml(source: SourceText): Parsed[] | TextProblem {
  if (isTooDense(source.text)) return tooManyValues;
  const spans = documentSpans(source.text);
  if (spans.length > inputLimits.objects) return tooManyObjects;
  const parsed: Parsed[] = [];
  const allowance = newAllowance();
  for (const span of spans) {
    const list = parseListByItem(source, span, allowance);
    if (list && "code" in list) return list;
    if (list) {
      parsed.push(list);
      continue;
    }
    const values = loadYaml(source.slice(span), allowance);
    if (!Array.isArray(values)) return source.place(values, span);
    for (const value of values) if (value !== null && value !== undefined) parsed.push({ span, value, items: [] });
  }
  return parsed;
}
