import type { EventType, State } from "js-yaml";
import { isMapping } from "./document";
import type { TextProblem } from "./input-limits";

interface Node {
  readonly value: unknown;
  readonly line: number;
}

/** The first key whose value depends on whether a `<<` overrides what stands before it. */
function findClash(children: readonly Node[]): { key: string; line: number } | undefined {
  const earlier = new Map<string, unknown>();
  for (let at = 0; at + 1 < children.length; at += 2) {
    const [name, value] = [children[at], children[at + 1]?.value];
    if (name?.value !== "<<") {
      earlier.set(String(name?.value), value);
      continue;
    }
    // In a list of merges, all agree that the first wins.
    const merged = new Map<string, unknown>([value].flat().filter(isMapping).reverse().flatMap(Object.entries));
    for (const [key, each] of merged) {
      if (earlier.has(key) && earlier.get(key) !== each) return { key, line: name.line };
      earlier.set(key, each);
    }
  }
  return undefined;
}

/**
 * kubectl lets a merge override the keys before it, while the YAML specification and our parser do not. What reaches
 * the cluster then depends on the tool that applies the file, so neither reading is safe to forecast from.
 */
export class MergeOrder {
  problem: TextProblem | undefined;
  private readonly open: Node[][] = [];

  /** For the parser's events. */
  readonly listener = (event: EventType, { kind, result, line }: State): void => {
    if (event === "open") {
      this.open.push([]);
      return;
    }
    const children = this.open.pop() ?? [];
    this.open.at(-1)?.push({ value: result, line: line + 1 });
    const clash = kind === "mapping" && !this.problem ? findClash(children) : undefined;
    if (!clash) return;
    const message = `${clash.key} is set before a << that sets it too, and YAML tools differ in which wins`;
    const fix = "Put one << first in its mapping, and the keys that override it below.";
    this.problem = { code: "ambiguous-merge", message, fix, line: clash.line };
  };
}
