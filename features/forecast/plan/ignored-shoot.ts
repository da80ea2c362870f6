import { type Finding, info } from "../../../findings/finding";
import { isTrue } from "../../../gardener/is-true";
import type { Shoot } from "../../../objects/shoot";
import { isDisruptive, type PoolForecast } from "./forecast";
import { shootName } from "./pool-view";

export const IGNORE_ANNOTATION = "shoot.gardener.cloud/ignore";

/** A stack's edits never reach the Cluster of a shoot that it owns, so gardenlet would undo them. */
export function ignoredNotice(live: Shoot, pools: readonly PoolForecast[]): Finding[] {
  const ignored = isTrue(live.metadata.annotations?.[IGNORE_ANNOTATION] ?? "");
  if (!ignored || !pools.some(({ verdict }) => isDisruptive(verdict))) return [];
  const message = `it is annotated ${IGNORE_ANNOTATION}=true, and the verdicts are for when gardenlet takes it up again`;
  const fix =
    "If a stack owns it, forecast it from a landscape file that lists it with owner: stack: the live Shoot lacks the stack's edits.";
  return [info("shoot-ignored", shootName(live), message, fix)];
}
