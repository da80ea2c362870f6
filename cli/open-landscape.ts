import { Clusters } from "../cluster/clusters";
import type { Checked } from "../config/finding";
import { readLandscape } from "../config/read-landscape";
import type { SecretConfig } from "../config/secret-ref";
import type { PlanContext } from "./sections/section";

/** Makes no request yet. Close the context's `clusters` when done. */
export function openLandscape(file: string, secrets: SecretConfig, now: Date): Checked<PlanContext> {
  const { value: landscape, findings } = readLandscape(file);
  return { value: landscape && { landscape, clusters: new Clusters(landscape, secrets), secrets, now }, findings };
}
