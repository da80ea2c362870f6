import { sortedEntries } from "./key-order";

/** A value that is part of many texts, and is written only once. */
export class WrittenJson {
  readonly text: string;

  constructor(value: unknown) {
    this.text = sortedJson(value);
  }
}

/** Compact JSON with sorted keys, which is how the API server hands a `providerConfig` to an extension. */
export function sortedJson(value: unknown): string {
  if (typeof value !== "object" || value === null || value instanceof Date) return JSON.stringify(value ?? null);
  if (Array.isArray(value)) return `[${value.map(sortedJson).join(",")}]`;
  if (value instanceof WrittenJson) return value.text;
  // Every approval id comes through here, so it makes no list of entries. The default order is by code unit.
  let members = "";
  for (const key of Object.keys(value).sort()) {
    const item: unknown = Reflect.get(value, key);
    if (item !== undefined) members += `${members && ","}${JSON.stringify(key)}:${sortedJson(item)}`;
  }
  return `{${members}}`;
}

/** Each scalar under `value` by its path, such as `volume.iops` or `dataVolumes[0].name`, in sorted order. */
export function leavesOf(value: unknown, path: string): [path: string, text: string][] {
  if (value === undefined || value === null) return [];
  if (Array.isArray(value)) return value.flatMap((item, index) => leavesOf(item, `${path}[${index}]`));
  if (typeof value !== "object" || value instanceof Date) return [[path, String(value)]];
  return definedEntries(value).flatMap(([key, item]) => leavesOf(item, path ? `${path}.${key}` : key));
}

function definedEntries(value: object): [string, unknown][] {
  return sortedEntries(value).filter(([, item]) => item !== undefined);
}
