import type { LiveConfig } from "../../../objects/operating-system-config";
import { type KeyUser, userOf } from "./keys-in-use";
import { annotation, hasOwnerLabel, RECORD_ANNOTATION } from "./marks";

export type StaleAction =
  | { readonly action: "delete"; readonly config: LiveConfig }
  /** `retire` also removes its record, so that the next forecast does not take it for the pool's current state. */
  | { readonly action: "keep" | "retire"; readonly config: LiveConfig; readonly user: string };

/** What becomes of the configs that have our label and are not wanted. */
export function staleConfigs(
  configs: readonly LiveConfig[],
  wanted: readonly string[],
  users: readonly KeyUser[],
): StaleAction[] {
  return configs
    .filter((config) => hasOwnerLabel(config) && !wanted.includes(config.metadata.name))
    .map((config): StaleAction => {
      const user = userOf(config, users)?.name;
      if (user === undefined) return { action: "delete", config };
      return { action: annotation(config, RECORD_ANNOTATION) === undefined ? "keep" : "retire", config, user };
    });
}
