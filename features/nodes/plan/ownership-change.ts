import type { LiveConfig } from "../../../objects/operating-system-config";
import { type Consent, consentTo } from "../../shared/plan/consent";
import { otherStack } from "./basis";
import { isOurNodeObject } from "./marks";
import { writtenAt } from "./timestamps";

const cost = "the scripts and units differ, so every kubelet and node agent restarts";

/** None once the first config is ours: an interrupted take-over goes on under the approval that began it. */
export function takeOverConsent(shoot: string, configs: readonly LiveConfig[], stack?: string): Consent[] {
  const other = otherStack(configs, stack);
  if (other) {
    const reason = `the stack takes its node configuration over from stack ${other}, which must no longer list it`;
    return [consentTo("take-over", shoot, reason, [...lastWrite(configs), other, stack ?? ""])];
  }
  if (configs.length === 0 || configs.some(isOurNodeObject)) return [];
  return [consentTo("take-over", shoot, `the stack takes over its node configuration; ${cost}`, lastWrite(configs))];
}

export function handBackConsent(shoot: string, configs: readonly LiveConfig[], stack?: string): Consent {
  const other = otherStack(configs, stack);
  const reason = `it goes back to gardenlet${other ? ` from stack ${other}` : ""}; ${cost}. Apply this manifest to the garden before gardenlet resumes`;
  return consentTo("hand-back", shoot, reason, lastWrite(configs));
}

/** Any write in between gives another id, so that an old approval does not cover the next change of owner. */
function lastWrite(configs: readonly LiveConfig[]): string[] {
  return [String(Math.max(...configs.map(writtenAt)))];
}
