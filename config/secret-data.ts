import { isMapping, valueAt } from "./document";
import type { KubeObject } from "./kube-object";

/** One key of a Secret, or of anything with its `data`, as text. */
export function secretText(secret: unknown, key: string): string | undefined {
  const value = valueAt(secret, ["data", key]);
  return typeof value === "string" ? fromBase64(value) : undefined;
}

export function fromBase64(encoded: string, encoding: "utf8" | "latin1" = "utf8"): string {
  return Buffer.from(encoded, "base64").toString(encoding);
}

export function base64(content: string | Uint8Array): string {
  return Buffer.from(content).toString("base64");
}

export function secretData(secret: KubeObject | undefined): Record<string, Buffer> {
  const entries = Object.entries(isMapping(secret?.data) ? secret.data : {});
  return Object.fromEntries(entries.map(([key, value]) => [key, Buffer.from(String(value), "base64")]));
}
