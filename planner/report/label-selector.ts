/** One term of a Kubernetes label selector. Without `values`, it asks whether the label is there. */
export interface Requirement {
  readonly key: string;
  readonly values?: readonly string[];
  readonly negated: boolean;
}

const KEY = String.raw`[a-z0-9][\w./-]*`;
const VALUE = String.raw`[\w.-]*`;
const PRESENCE = new RegExp(String.raw`^(!?)\s*(${KEY})$`, "i");
const EQUALITY = new RegExp(String.raw`^(${KEY})\s*(==?|!=)\s*(${VALUE})$`, "i");
const MEMBERSHIP = new RegExp(String.raw`^(${KEY})\s+(in|notin)\s*\(([\w.,\s-]*)\)$`, "i");

function requirementOf(term: string): Requirement | undefined {
  const [, not, present] = PRESENCE.exec(term) ?? [];
  if (present) return { key: present, negated: not === "!" };
  const [, key, operator = "", values = ""] = EQUALITY.exec(term) ?? MEMBERSHIP.exec(term) ?? [];
  if (!key) return undefined;
  return { key, values: values.split(",").map((value) => value.trim()), negated: /^(!=|notin)$/i.test(operator) };
}

/** Reads what `kubectl --selector` takes. Undefined if the text is no selector. */
export function parseSelector(text: string): Requirement[] | undefined {
  const terms = text.split(/,(?![^()]*\))/).map((term) => requirementOf(term.trim()));
  return terms.every((term) => term !== undefined) ? terms : undefined;
}

export function meetsAll(requirements: readonly Requirement[], labels: Readonly<Record<string, string>> = {}): boolean {
  return requirements.every(({ key, values, negated }) => {
    const value = Object.hasOwn(labels, key) ? labels[key] : undefined;
    return (value !== undefined && (values?.includes(value) ?? true)) !== negated;
  });
}
