import { valueAt } from "./document";

/** One key of a Secret, or of anything with its `data`, as text. */
export function secretText(secret: unknown, key: string): string | undefined {
  const value = valueAt(secret, ["data", key]);
  return typeof value === "string" ? fromBase64(value) : undefined;
}

export function fromBase64(encoded: string, encoding: "utf8" | "latin1" = "utf8"): string {
  return Buffer.from(encoded, "base64").toString(encoding);
}

export function base64(text: string): string {
  return Buffer.from(text).toString("base64");
}
