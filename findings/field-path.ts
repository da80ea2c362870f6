export type FieldPath = readonly PropertyKey[];

/** As in `spec.dns.providers[0].name`. A key that is no plain word is quoted, since it may hold dots itself. */
export function pathText(path: FieldPath): string {
  const steps = path.map((key) => {
    if (typeof key === "number") return `[${key}]`;
    return /^[\w-]+$/.test(String(key)) ? `.${String(key)}` : `[${JSON.stringify(String(key))}]`;
  });
  return steps.join("").replace(/^\./, "");
}
