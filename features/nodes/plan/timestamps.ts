import type { KubeObject } from "../../../objects/kube-object";
import { annotation, TIMESTAMP_ANNOTATION } from "./marks";

/** RFC 3339, or Go's default format, which Gardener wrote before 1.70. */
export function timestampText(time: Date, format: "rfc3339" | "go"): string {
  const text = time.toISOString();
  return format === "go" ? text.replace("T", " ").replace(/\.?0*Z$/, " +0000 UTC") : text;
}

/** When the config was last written, in milliseconds; 0 if it does not say. */
export function writtenAt(config: Pick<KubeObject, "metadata">): number {
  return timestampMs(annotation(config, TIMESTAMP_ANNOTATION) ?? "") || 0;
}

/** Of either format; NaN for other text. */
export function timestampMs(text: string): number {
  const rfc3339 = text.replace(/^(\S+) (\S+) \+0000 UTC$/, "$1T$2Z");
  return /^\d{4}-\d\d-\d\dT/.test(rfc3339) ? Date.parse(rfc3339) : Number.NaN;
}
