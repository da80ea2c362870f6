/** By code unit and not by locale, so that the order is the same on every machine. */
function byKey([left]: readonly [string, unknown], [right]: readonly [string, unknown]): number {
  return left < right ? -1 : 1;
}

export function sortedEntries<T>(record: Readonly<Record<string, T>>): [string, T][];
export function sortedEntries(record: object): [string, unknown][];
export function sortedEntries(record: object): [string, unknown][] {
  return Object.entries(record).sort(byKey);
}

export function valuesByKey<T>(map: ReadonlyMap<string, T>): T[] {
  return [...map].sort(byKey).map(([, value]) => value);
}
