/** An API time as Go prints it in a gardenlet that runs in UTC, as the stock image does. The API keeps whole seconds. */
export function goTimeText(rfc3339: string): string {
  return `${new Date(rfc3339).toISOString().slice(0, 19).replace("T", " ")} +0000 UTC`;
}

const MILLISECONDS: Readonly<Record<string, number>> = { h: 3.6e6, m: 6e4, s: 1e3, ms: 1, us: 1e-3, ns: 1e-6 };

/** A Go duration such as `1m30s` in milliseconds; undefined for other text. */
export function goDurationMilliseconds(text: string): number | undefined {
  let total = 0;
  const rest = text.replace(/(\d+(?:\.\d*)?)(h|ms|m|s|us|ns)/gy, (_, amount: string, unit: string) => {
    total += Number(amount) * (MILLISECONDS[unit] ?? 0);
    return "";
  });
  return text === "0" || (text !== "" && rest === "") ? total : undefined;
}
