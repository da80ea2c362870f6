import type { Clusters } from "../../cluster/clusters";
import type { Landscape } from "../../config/landscape";
import type { SecretConfig } from "../../config/secret-ref";
import type { Finding } from "../../findings/finding";
import type { Consent } from "./plan/consent";

export interface PlanContext {
  readonly landscape: Landscape;
  readonly clusters: Clusters;
  readonly secrets: SecretConfig;
  readonly now: Date;
  /** The `project/stack` that is planned for. Without it, no shoot is known to be another stack's. */
  readonly stack?: string | undefined;
}

/** What one section of the landscape file has read and decided. `shootwright plan` and the stack share it. */
export interface SectionPlan<Work> {
  readonly findings: readonly Finding[];
  /** What the stack declares. Undefined if the section is absent, or cannot be declared for its errors. */
  readonly work: Work | undefined;
  /** This section's keys of the JSON output. */
  readonly json: Readonly<Record<string, unknown>>;
  /** Plain text for a person: what will be done, and what is held. */
  readonly lines: readonly string[];
  readonly consents?: readonly Consent[];
  /** There is work to do that must not wait for an error or an approval that is not its own. @default false */
  readonly urgent?: boolean;
}
