import { valueAt } from "./document";

/** One key of a Secret, or of anything with its `data`, as text. */
export function secretText(secret: unknown, key: string): string | undefined {
  const value = valueAt(secret, ["data", key]);
  return typeof value === "string" ? Buffer.from(value, "base64").toString() : undefined;
}

export function base64(text: string): string {
  return Buffer.from(text).toString("base64");
}
