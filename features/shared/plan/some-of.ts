/** The first few of a list, for a message. */
export function someOf(names: readonly string[], limit = 8): string {
  const rest = names.length - limit;
  return `${names.slice(0, limit).join(", ")}${rest > 0 ? ` and ${rest} more` : ""}`;
}
