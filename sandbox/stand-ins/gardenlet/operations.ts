// Stands in for what gardenlet does with `gardener.cloud/operation`, in a function that Gardener does not export.
import type { Rotation, Rotations, StoredShoot } from "../../oracle/stored-shoot";

export const operationAnnotation = "gardener.cloud/operation";

const subjects = [
  ["certificateAuthorities", "ca"],
  ["serviceAccountKey", "serviceaccount-key"],
] as const;

const nextPhase: Readonly<Record<string, string>> = {
  Preparing: "Prepared",
  PreparingWithoutWorkersRollout: "WaitingForWorkersRollout",
  Completing: "Completed",
};

/** The operations that are gardenlet's to carry out, and those that it leaves on the Shoot. */
export function splitOperations({ metadata }: StoredShoot): { taken: string[]; left: string[] } {
  const all = metadata.annotations?.[operationAnnotation]?.split(";") ?? [];
  const isGardenlets = (operation: string): boolean => /^(rotate-|rollout-workers=)/.test(operation);
  return { taken: all.filter(isGardenlets), left: all.filter((operation) => !isGardenlets(operation)) };
}

/** The pools that `rollout-workers` names. */
export function poolsToRollOut(shoot: StoredShoot): string[] {
  const named = poolsAfter("rollout-workers=", splitOperations(shoot).taken);
  return poolNames(shoot).filter((pool) => named.includes(pool) || named.includes("*"));
}

/** `status.credentials.rotation` as a reconcile begins. */
export function startRotations(shoot: StoredShoot, now: string): Rotations {
  const { taken } = splitOperations(shoot);
  const released = poolsAfter("rotate-rollout-workers=", taken);
  const pools = poolNames(shoot);
  return mapRotations(shoot, (old, subject) => {
    const asked = (step: string): boolean =>
      [subject, "credentials"].some((it) => taken.includes(`rotate-${it}-${step}`));
    let next = old;
    if (asked("start")) next = { ...old, phase: "Preparing", lastInitiationTime: now };
    if (asked("start-without-workers-rollout")) {
      const pendingWorkersRollouts = pools.map((name) => ({ name, lastInitiationTime: old?.lastInitiationTime }));
      next = { ...old, phase: "PreparingWithoutWorkersRollout", lastInitiationTime: now, pendingWorkersRollouts };
    }
    if (asked("complete")) next = { ...old, phase: "Completing" };
    const goesOn = (name: string): boolean => next?.phase === "WaitingForWorkersRollout" && released.includes(name);
    const waiting = next?.pendingWorkersRollouts?.filter(({ name }) => pools.includes(name) && !goesOn(name));
    return next && { ...next, pendingWorkersRollouts: waiting && shoot.spec.hibernation?.enabled ? [] : waiting };
  });
}

/** `status.credentials.rotation` once the reconcile has succeeded. */
export function finishRotations(shoot: StoredShoot): Rotations {
  return mapRotations(shoot, (rotation) => {
    if (!rotation) return undefined;
    const phase = nextPhase[rotation.phase] ?? rotation.phase;
    const isThrough = phase === "WaitingForWorkersRollout" && !rotation.pendingWorkersRollouts?.length;
    return { ...rotation, phase: isThrough ? "Prepared" : phase };
  });
}

function mapRotations(
  shoot: StoredShoot,
  change: (rotation: Rotation | undefined, subject: string) => Rotation | undefined,
): Rotations {
  const stored = shoot.status.credentials?.rotation;
  return Object.fromEntries(subjects.map(([field, subject]) => [field, change(stored?.[field], subject)]));
}

function poolsAfter(prefix: string, operations: readonly string[]): string[] {
  return operations.filter((it) => it.startsWith(prefix)).flatMap((it) => it.slice(prefix.length).split(","));
}

function poolNames({ spec }: StoredShoot): string[] {
  return spec.provider.workers?.map(({ name }) => name) ?? [];
}
