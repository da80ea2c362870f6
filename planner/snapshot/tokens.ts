import { createHmac, randomBytes } from "node:crypto";
import { base64, fromBase64 } from "../../input/base64";
import { isMapping } from "../../input/document";

/** Stand-ins for values, equal where the values are. The key ends with the process, so no guess can be checked. */
export class Tokens {
  readonly #key = randomBytes(32);
  readonly #public = new Set<unknown>();

  /** `published` is what the user's own files hold, and so hides nothing by being left out. */
  constructor(published: unknown = []) {
    mapScalars(published, (value) => this.#public.add(value));
  }

  readonly text = (value: unknown): string =>
    `withheld:${createHmac("sha256", this.#key).update(String(value)).digest("hex").slice(0, 24)}`;

  /** For a Secret's data. White space alone stays, since a cloud's driver takes it for no value. */
  readonly data = (stored: unknown): string => {
    const bytes = fromBase64(String(stored ?? ""), "latin1");
    return /^[ \t\r\n]*$/.test(bytes) ? base64(bytes) : base64(this.text(bytes));
  };

  /** For settings in which anything may stand, such as Helm values: they can still be compared with the files. */
  readonly unlessPublished = (settings: unknown): unknown =>
    mapScalars(settings, (value) => {
      const hidden = (typeof value === "string" || typeof value === "number") && value !== "";
      return hidden && !this.#public.has(value) ? this.text(value) : value;
    });
}

function mapScalars(value: unknown, map: (scalar: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => mapScalars(item, map));
  if (!isMapping(value)) return map(value);
  return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, mapScalars(child, map)]));
}
