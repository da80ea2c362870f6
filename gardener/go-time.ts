/** An API time as Go prints it in a gardenlet that runs in UTC, as the stock image does. The API keeps whole seconds. */
export function goTimeText(rfc3339: string): string {
  return `${new Date(rfc3339).toISOString().slice(0, 19).replace("T", " ")} +0000 UTC`;
}
