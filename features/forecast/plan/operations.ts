import { type Finding, info } from "../../../findings/finding";
import type { Problem } from "../../../findings/problem";
import { FUTURE_TIME } from "../../../gardener/hash-inputs";
import type { Behaviour } from "../../../gardener/version-table";
import { isInPlace, poolsOf, type Rotation, type Shoot } from "../../../objects/shoot";
import { isDisruptive, type Judgement, type Reason } from "./forecast";
import { withLiveReasons } from "./live-changes";

/** The second is carried out in the next maintenance window. */
const ANNOTATIONS = ["gardener.cloud/operation", "maintenance.gardener.cloud/operation"];
const START = /^rotate-(credentials|ca|serviceaccount-key)-start(-without-workers-rollout)?$/;

export interface Operation {
  readonly annotation: string;
  readonly name: string;
  /** The pools after `=`. */
  readonly pools: readonly string[];
}

export function operationsOf({ metadata }: Shoot): Operation[] {
  return ANNOTATIONS.flatMap((annotation) =>
    (metadata.annotations?.[annotation]?.split(";") ?? []).map((operation) => {
      const [name = "", pools] = operation.trim().split("=");
      return { annotation, name, pools: pools?.split(",") ?? [] };
    }),
  );
}

/** Whether gardenlet's answer to the operation can replace or drain nodes. */
export function touchesNodes({ name }: Operation): boolean {
  return START.test(name) || name === "rollout-workers" || name === "rotate-rollout-workers";
}

/**
 * The operations on the live Shoot that will hit nodes and have not started. An apply leaves an annotation alone unless
 * the manifest sets it, or the previous one did.
 */
export function waitingOperations(
  stored: Shoot,
  manifests: readonly (Shoot | undefined)[],
  behaviour: Behaviour,
): Operation[] {
  return operationsOf(stored).filter(
    (operation) =>
      touchesNodes(operation) &&
      manifests.every((manifest) => manifest?.metadata.annotations?.[operation.annotation] === undefined) &&
      refusal(operation, stored, behaviour) === undefined,
  );
}

export function waitingNotice(shoot: string, { annotation, name }: Operation): Finding {
  const when = annotation.startsWith("maintenance.") ? "maintenance window" : "reconcile";
  const message = `the live Shoot already asks for ${name} in its next ${when}, and the verdicts include that`;
  const fix = `To call it off, remove the annotation ${annotation} from the Shoot.`;
  return info("operation-waiting", shoot, message, fix);
}

/** Adds what an operation does to a pool with no change to any hash. */
export function amendForOperations(judgement: Judgement, operations: readonly Operation[], pool: string): Judgement {
  const reasonOf = ({ annotation, name, pools }: Operation): Reason => ({
    cause: "operation",
    field: `metadata.annotations[${annotation}]`,
    before: null,
    after: pools.length > 0 ? `${name}=${pools.join()}` : name,
  });
  const rollout = operations.find(
    ({ name, pools }) => name === "rollout-workers" && (pools.includes(pool) || pools.includes("*")),
  );
  if (rollout) {
    const advice =
      "gardenlet removes the annotation when it acts. Left in the manifest, it rolls the pool at every apply.";
    const others = isDisruptive(judgement.verdict) ? judgement.reasons : [];
    return { verdict: "roll", reasons: [{ ...reasonOf(rollout), advice }, ...others] };
  }
  const newFiles = operations.filter(({ name }) => /^rotate-(ssh-keypair$|ca-|credentials-)/.test(name));
  return withLiveReasons(judgement, newFiles.map(reasonOf));
}

/** The Shoot with the rotation status that gardenlet writes as it starts to reconcile. */
export function withRotations(shoot: Shoot, operations: readonly Operation[]): Shoot {
  const stored = shoot.status?.credentials?.rotation;
  if (!stored && operations.length === 0) return shoot;
  const rotation = {
    certificateAuthorities: nextRotation(shoot, stored?.certificateAuthorities, "ca", operations),
    serviceAccountKey: nextRotation(shoot, stored?.serviceAccountKey, "serviceaccount-key", operations),
  };
  return { ...shoot, status: { ...shoot.status, credentials: { rotation } } };
}

function nextRotation(
  shoot: Shoot,
  stored: Rotation | undefined,
  kind: string,
  operations: readonly Operation[],
): Rotation | undefined {
  let rotation = stored;
  for (const { name, pools } of operations) {
    const [, started, deferred] = START.exec(name) ?? [];
    if (started === kind || started === "credentials") {
      const pending = poolsOf(shoot).map(({ name }) => ({ name, lastInitiationTime: stored?.lastInitiationTime }));
      rotation = { lastInitiationTime: FUTURE_TIME, pendingWorkersRollouts: deferred ? pending : undefined };
    } else if (name === "rotate-rollout-workers" && rotation?.phase === "WaitingForWorkersRollout") {
      const pending = rotation.pendingWorkersRollouts?.filter((entry) => !pools.includes(entry.name));
      rotation = { ...rotation, pendingWorkersRollouts: pending };
    }
  }
  return rotation && shoot.spec.hibernation?.enabled ? { ...rotation, pendingWorkersRollouts: undefined } : rotation;
}

export function operationProblems(shoot: Shoot, behaviour: Behaviour): Problem[] {
  return operationsOf(shoot).flatMap((operation) => {
    const message = refusal(operation, shoot, behaviour);
    if (message === undefined) return [];
    return {
      code: "operation-rejected",
      path: ["metadata", "annotations", operation.annotation],
      message: `Gardener refuses ${operation.name}: ${message}`,
      fix: "Correct the annotation, or remove it if the operation has already run.",
    };
  });
}

function refusal({ name, pools }: Operation, shoot: Shoot, behaviour: Behaviour): string | undefined {
  const { certificateAuthorities: ca, serviceAccountKey: key } = shoot.status?.credentials?.rotation ?? {};
  const [, started, deferred] = START.exec(name) ?? [];
  const tooOld =
    ((deferred || name === "rotate-rollout-workers") && !behaviour.has("pendingWorkersRollouts")) ||
    (name === "rollout-workers" && !behaviour.has("rolloutWorkersOperation"));
  if (tooOld) return `version ${behaviour.version.text} does not have it`;
  if (started) {
    const rotations = [started === "serviceaccount-key" ? undefined : ca, started === "ca" ? undefined : key];
    const phase = rotations.find((rotation) => rotation?.phase && rotation.phase !== "Completed")?.phase;
    return phase && `the last rotation is still in phase ${phase}`;
  }
  if (name !== "rollout-workers" && name !== "rotate-rollout-workers") return undefined;
  const all = name === "rollout-workers" && pools.join() === "*";
  const missing = all ? undefined : pools.find((pool) => !poolsOf(shoot).some((it) => it.name === pool));
  if (pools.length === 0 || missing !== undefined) return `there is no pool named ${JSON.stringify(missing ?? "")}`;
  if (name === "rotate-rollout-workers") {
    return [ca?.phase, key?.phase].includes("WaitingForWorkersRollout")
      ? undefined
      : "no rotation is waiting for pools";
  }
  const inPlace = poolsOf(shoot).find((pool) => isInPlace(pool) && (all || pools.includes(pool.name)));
  return inPlace && `pool ${inPlace.name} is updated in place`;
}
