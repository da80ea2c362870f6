import { base64, fromBase64 } from "../input/base64";
import { isMapping, valueAt } from "../input/document";
import type { KubeObject } from "./kube-object";

/** One key of a Secret, or of anything with its `data`, as text. */
export function secretText(secret: unknown, key: string): string | undefined {
  const value = valueAt(secret, ["data", key]);
  return typeof value === "string" ? fromBase64(value) : undefined;
}

export function secretData(secret: KubeObject | undefined): Record<string, Buffer> {
  const entries = Object.entries(isMapping(secret?.data) ? secret.data : {});
  return Object.fromEntries(entries.map(([key, value]) => [key, Buffer.from(String(value), "base64")]));
}

/** A Secret as the API server would store it: `stringData` is encoded into `data`, and wins. */
export function asStored(object: KubeObject): KubeObject {
  if (object.kind !== "Secret" || !isMapping(object.stringData)) return object;
  const { stringData, ...secret } = object;
  const encoded = Object.entries(stringData).map(([key, text]) => [
    key,
    typeof text === "string" ? base64(text) : text,
  ]);
  return { ...secret, data: { ...(isMapping(secret.data) && secret.data), ...Object.fromEntries(encoded) } };
}
