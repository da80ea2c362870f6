import { formatDuration, parseDuration } from "../../../gardener/duration";
import type { Amount } from "../../../gardener/zone-shares";
import type { Pool } from "../../../objects/pool";
import type { Reason } from "./forecast";
import { changedLeaves } from "./live-changes";
import { poolField } from "./pool-view";

/** The settings that decide how hard a disruption hits. No hash holds them. */
export type Pace = Pick<Pool, "maxSurge" | "maxUnavailable" | "machineControllerManager">;

/** A manual pool has no defaults, and gardenlet hands on zeros. */
export function rollAmounts(
  pace: Pace,
  strategy: Pool["updateStrategy"],
): { maxSurge: Amount; maxUnavailable: Amount } {
  return {
    maxSurge: pace.maxSurge ?? Number(strategy === undefined || strategy === "AutoRollingUpdate"),
    maxUnavailable: pace.maxUnavailable ?? Number(strategy === "AutoInPlaceUpdate"),
  };
}

/** Spelling out a default, or a duration in other units, is no change. */
export function paceChanges(before: Pace, after: Pool): Reason[] {
  const settings = (pace: Pace): object => {
    const { machineDrainTimeout = "2h", inPlaceUpdateTimeout, maxEvictRetries } = pace.machineControllerManager ?? {};
    const { maxSurge, maxUnavailable } = rollAmounts(pace, after.updateStrategy);
    return {
      // The surge of an in-place update replaces nodes, and so is a reason of its own.
      maxSurge: after.updateStrategy === "AutoInPlaceUpdate" ? undefined : maxSurge,
      maxUnavailable,
      machineControllerManager: {
        machineDrainTimeout: asStored(machineDrainTimeout),
        inPlaceUpdateTimeout: inPlaceUpdateTimeout && asStored(inPlaceUpdateTimeout),
        maxEvictRetries,
      },
    };
  };
  const isSame = (["maxSurge", "maxUnavailable", "machineControllerManager"] as const).every(
    (field) => before[field] === after[field],
  );
  return isSame ? [] : changedLeaves(poolField(after.name), settings(before), settings(after));
}

function asStored(duration: string): string {
  const nanos = parseDuration(duration);
  return nanos === undefined ? duration : formatDuration(nanos);
}
