import { printable } from "../../../findings/plain-text";
import { isMapping, textAt } from "../../../input/document";
import type { KubeObject } from "../../../objects/kube-object";
import { MARK_PREFIX } from "./marks";

const MOST_FIELDS = 30;
const LONGEST_VALUE = 60;
/** Such as an OIDC `clientSecret`. A reference to a Secret ends in `Name` or `Ref`. */
const CONFIDENTIAL = /(secret|password|token|privatekey)\]?$/i;

/**
 * A line for each field that differs, as `path: before => after`. `next` is the object as it will be stored; with
 * `isWhole` false it is only a manifest, and what it leaves out is not shown.
 */
export function changedFields(stored: KubeObject, next: KubeObject, isWhole: boolean): string[] {
  const [before, after] = [fieldsOf(stored), fieldsOf(next)];
  const lines = [...new Set([...after.keys(), ...(isWhole ? before.keys() : [])])].flatMap((path) => {
    const [old, value] = [before.get(path), after.get(path)];
    if (old === value || path.includes(`[${MARK_PREFIX}`)) return [];
    const text = (given: string | undefined): string => {
      if (given === undefined) return "(unset)";
      if (CONFIDENTIAL.test(path)) return "[secret]";
      return given.length > LONGEST_VALUE ? `${given.slice(0, LONGEST_VALUE)}...` : given;
    };
    return printable(`${path}: ${text(old)} => ${text(value)}`);
  });
  const rest = lines.length - MOST_FIELDS;
  return rest > 0 ? [...lines.slice(0, MOST_FIELDS), `and ${rest} more`] : lines;
}

function fieldsOf({ metadata: { labels, annotations }, spec }: KubeObject): Map<string, string> {
  const fields = new Map<string, string>();
  const visit = (value: unknown, path: string): void => {
    if (value === undefined || value === null) return;
    if (isMapping(value)) {
      for (const [key, inner] of Object.entries(value))
        visit(inner, /^\w+$/.test(key) ? `${path}.${key}` : `${path}[${key}]`);
    } else if (Array.isArray(value) && value.some(isMapping)) {
      // By name, an entry that is put in front does not seem to change all those after it.
      const names = value.map((item) => textAt(item, "name") ?? textAt(item, "version"));
      const areDistinct = new Set(names).size === names.length;
      for (const [index, item] of value.entries()) visit(item, `${path}[${(areDistinct && names[index]) || index}]`);
    } else if (!Array.isArray(value) || value.length > 0) {
      fields.set(path, String(value));
    }
  };
  visit({ labels, annotations }, "metadata");
  visit(spec, "spec");
  return fields;
}
