import type { FieldPath } from "../findings/field-path";

/** As envsubst, Flux, kustomize, Helm, Jinja, ERB, Argo CD's Vault plugin, spiff and SOPS write them. */
const placeholder =
  /\$\{[\w.]+(?::?[-=?+][^{}]{0,200})?\}|\$\([\w.]+\)|\$[A-Z_][A-Z\d_]+|\{\{[^{}]{1,200}\}\}|<%[^<]{1,200}%>|<no value>|<path:[^<>]{1,200}>|\(\([^()]{1,200}\)\)|^ENC\[[^\]]*\]$/g;

/** Scripts and sentences may hold such marks for a later reader, so only a text of one word counts. */
export function holdsPlaceholder(text: string): boolean {
  const rest = text.replace(placeholder, "");
  return rest.length < text.length && /^(\s*|\S+\n?)$/.test(rest);
}

/** The fields whose value or key is a placeholder, but for those that `isFreeText` names. */
export function placeholderPaths(root: unknown, isFreeText: (path: FieldPath) => boolean): FieldPath[] {
  const found: FieldPath[] = [];
  const path: PropertyKey[] = [];
  const check = (text: string): void => {
    if (holdsPlaceholder(text) && !isFreeText(path)) found.push([...path]);
  };
  const visit = (value: unknown): void => {
    if (typeof value === "string") check(value);
    if (typeof value !== "object" || value === null) return;
    for (const [key, child] of Object.entries(value)) {
      path.push(Array.isArray(value) ? Number(key) : key);
      check(key);
      visit(child);
      path.pop();
    }
  };
  visit(root);
  return found;
}
