import { leavesOf } from "../json-text";
import { sortedEntries } from "../key-order";
import { parseQuantity, wholeValue } from "../quantity";

export type Config = Readonly<Record<string, unknown>>;

export function isSet(value: unknown): boolean {
  return value !== undefined && value !== null;
}

export function mapping(value: unknown): Config {
  return typeof value === "object" && value !== null ? { ...value } : {};
}

export function list(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

/** A mapping within a `providerConfig`. It notes what is read, so that a field of a later release can be told. */
export class Block {
  readonly #fields: Config;
  readonly #path: string;
  readonly #read: Set<string>;

  constructor(value: unknown, path = "", read = new Set<string>()) {
    this.#fields = mapping(value);
    this.#path = path;
    this.#read = read;
  }

  /** The texts of those fields that are set, in this order. */
  texts(...keys: string[]): string[] {
    return keys.flatMap((key) => [this.#take(key)].flat().filter(isSet).map(String));
  }

  /** For a field that Go hashes also when it is left out, as its zero value. */
  textOr(key: string, zero: string): string {
    return this.texts(key)[0] || zero;
  }

  /** What `read` makes of a nested mapping, or of each in a list. An empty one is read, and a missing one is not. */
  within<T>(key: string, read: (block: Block) => T[]): T[] {
    const [value, path] = [this.#fields[key], `${this.#path}${key}`];
    const each = (item: unknown, at: string): T[] => read(new Block(item, `${at}.`, this.#read));
    if (Array.isArray(value)) return value.flatMap((item, index) => each(item, `${path}[${index}]`));
    return isSet(value) ? each(value, path) : [];
  }

  /** A resource list as `name=units`, sorted by name and rounded up. */
  amounts(key: string): string[] {
    return sortedEntries(mapping(this.#take(key))).map(([name, amount]) => {
      const parsed = parseQuantity(String(amount ?? 0));
      return `${name}=${parsed ? wholeValue(parsed) : amount}`;
    });
  }

  /** For fields that the extension has, and does not hash. */
  skip(...keys: string[]): never[] {
    for (const key of keys) this.#take(key);
    return [];
  }

  /** The scalars under this block that nothing has read, by path. */
  unread(): [path: string, text: string][] {
    return leavesOf(this.#fields, "").filter(([path]) => !this.#read.has(path));
  }

  #take(key: string): unknown {
    for (const [path] of leavesOf(this.#fields[key], `${this.#path}${key}`)) this.#read.add(path);
    return this.#fields[key];
  }
}
