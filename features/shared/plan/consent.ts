import { sha256 } from "../../../gardener/hash";

/** A risky act other than a roll, which waits for its id in `rolls.approved` all the same. */
export interface Consent {
  readonly id: string;
  readonly subject: string;
  /** What will happen, and what it costs. */
  readonly reason: string;
}

/** The id covers `facts` exactly: when one of them changes, the approval no longer counts. */
export function consentTo(act: string, subject: string, reason: string, facts: readonly string[]): Consent {
  return { id: `${act}:${subject}@${sha256(JSON.stringify(facts)).slice(0, 8)}`, subject, reason };
}
