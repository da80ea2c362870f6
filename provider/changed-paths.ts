import { isDeepStrictEqual } from "node:util";
import { isSecret, type Properties } from "../features/shared/write/wire-values";
import { isMapping } from "../input/document";

export interface PathChange {
  /** In Pulumi's notation: `files["/etc/motd"]`. */
  readonly path: string;
  readonly kind: "add" | "delete" | "update";
}

/** Where two sets of inputs differ. A secret counts as one value, since its keys may be secret too. */
export function changedPaths(olds: Properties, news: Properties, parent = ""): PathChange[] {
  return [...new Set([...Object.keys(olds), ...Object.keys(news)])].flatMap((key): PathChange[] => {
    const [before, after] = [olds[key], news[key]];
    const path = `${parent}["${key.replaceAll('"', '\\"')}"]`;
    if (isDeepStrictEqual(before, after)) return [];
    if (before === undefined) return [{ path, kind: "add" }];
    if (after === undefined) return [{ path, kind: "delete" }];
    const nested = isMapping(before) && isMapping(after) && !isSecret(before) && !isSecret(after);
    return nested ? changedPaths(before, after, path) : [{ path, kind: "update" }];
  });
}
