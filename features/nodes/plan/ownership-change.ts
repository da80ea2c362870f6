import type { LiveConfig } from "../../../objects/operating-system-config";
import { type Consent, consentTo } from "../../shared/plan/consent";
import { isOurNodeObject } from "./marks";
import { writtenAt } from "./timestamps";

const cost = "the scripts and units differ, so every kubelet and node agent restarts";

/** None once the first config is ours: an interrupted take-over goes on under the approval that began it. */
export function takeOverConsent(shoot: string, configs: readonly LiveConfig[]): Consent[] {
  if (configs.length === 0 || configs.some(isOurNodeObject)) return [];
  return [consentTo("take-over", shoot, `the stack takes over its node configuration; ${cost}`, lastWrite(configs))];
}

export function handBackConsent(shoot: string, configs: readonly LiveConfig[]): Consent {
  const reason = `it goes back to gardenlet; ${cost}. Apply this manifest to the garden before gardenlet resumes`;
  return consentTo("hand-back", shoot, reason, lastWrite(configs));
}

/** Any write in between gives another id, so that an old approval does not cover the next change of owner. */
function lastWrite(configs: readonly LiveConfig[]): string[] {
  return [String(Math.max(...configs.map(writtenAt)))];
}
