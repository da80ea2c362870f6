import { z } from "zod";
import { isTrue } from "../../../gardener/is-true";
import type { KubeObject } from "../../../objects/kube-object";
import { markOf, type Roll } from "./marks";

const text = z.string().optional();
const names = z.array(z.string()).default([]);

const progressSchema = z.object({
  spec: z
    .object({
      hibernation: z
        .object({ enabled: z.boolean().optional(), schedules: z.array(z.object({ end: text })).default([]) })
        .prefault({}),
    })
    .prefault({}),
  status: z
    .object({
      observedGeneration: z.number().default(0),
      hibernated: z.boolean().optional(),
      lastOperation: z.object({ type: text, state: text, description: text, lastUpdateTime: text }).prefault({}),
      lastErrors: z.array(z.object({ description: text })).default([]),
      conditions: z
        .array(z.object({ type: z.string(), status: text, message: text, lastTransitionTime: text }))
        .default([]),
      inPlaceUpdates: z
        .object({
          pendingWorkerUpdates: z.object({ autoInPlaceUpdate: names, manualInPlaceUpdate: names }).prefault({}),
        })
        .prefault({}),
    })
    .prefault({}),
});

type Status = z.infer<typeof progressSchema>["status"];

/** Where a stored change stands. `why` is in gardenlet's own words, where it has any. */
export type RollState =
  /** `failing` is retried or may heal; `failed` is final until the Shoot changes. */
  | { readonly state: "rolling" | "failing" | "failed"; readonly why: string }
  /** No node runs the change yet. With `comes`, that will happen without anybody's doing. */
  | { readonly state: "confined" | "hibernated" | "manual" | "ignored"; readonly why: string; readonly comes: boolean }
  | { readonly state: "done"; readonly healthySince: number };

export function rollState(shoot: KubeObject, roll: Roll, now: number): RollState {
  const { spec, status } = progressSchema.parse(shoot);
  const { generation = 0, deletionTimestamp } = shoot.metadata;
  const { state: operation, description = "no description" } = status.lastOperation;
  const isObserved = status.observedGeneration >= generation;
  const errors = status.lastErrors.flatMap((each) => each.description ?? []).join("; ");
  if (operation === "Failed" && isObserved) return { state: "failed", why: errors || description };
  const hasArrived = generation >= roll.generation && (isObserved || roll.healthySince !== undefined);
  if (!hasArrived && isTrue(markOf(shoot, "shoot.gardener.cloud/ignore"))) {
    return { state: "ignored", why: "shoot.gardener.cloud/ignore keeps gardenlet away", comes: false };
  }
  if (generation < roll.generation && roll.inWindow) {
    return { state: "confined", why: "the change waits for its maintenance window", comes: true };
  }
  // gardenlet keeps the errors while it tries again, so a shoot is failing until it has really recovered.
  if (operation === "Error" || operation === "Failed" || (errors && operation !== "Succeeded")) {
    return { state: "failing", why: errors || description };
  }
  if (deletionTimestamp) return { state: "rolling", why: "it is being deleted" };
  const isAsleep = spec.hibernation.enabled === true && status.hibernated === true;
  if (roll.healthySince !== undefined) {
    const noted = Date.parse(roll.healthySince);
    if (isAsleep) return { state: "done", healthySince: noted };
    return illness(status) ?? { state: "done", healthySince: Math.max(noted, latest(transitions(status), now) ?? 0) };
  }
  if (!hasArrived) return { state: "rolling", why: "gardenlet has not begun" };
  if (operation !== "Succeeded") return { state: "rolling", why: description };
  if (isAsleep) {
    const comes = spec.hibernation.schedules.some(({ end }) => end !== undefined);
    return { state: "hibernated", why: "it gets the change when it wakes up", comes };
  }
  const times = [status.lastOperation.lastUpdateTime, ...transitions(status)];
  return inPlace(status) ?? illness(status) ?? { state: "done", healthySince: latest(times, now) ?? now };
}

function inPlace({ inPlaceUpdates: { pendingWorkerUpdates } }: Status): RollState | undefined {
  const { autoInPlaceUpdate: auto, manualInPlaceUpdate: manual } = pendingWorkerUpdates;
  if (auto.length > 0) return { state: "rolling", why: `pools are being updated in place: ${auto.join(", ")}` };
  if (manual.length === 0) return undefined;
  return { state: "manual", why: `pools wait for a manual in-place update: ${manual.join(", ")}`, comes: true };
}

function illness({ conditions }: Status): RollState | undefined {
  const open = conditions.filter(({ status }) => status !== "True");
  const worst = open.find(({ status }) => status === "False") ?? open[0];
  if (!worst) return undefined;
  const why = `${worst.type} is ${worst.status}${worst.message ? `: ${worst.message}` : ""}`;
  return { state: worst.status === "False" ? "failing" : "rolling", why };
}

function transitions({ conditions }: Status): (string | undefined)[] {
  return conditions.map(({ lastTransitionTime }) => lastTransitionTime);
}

/** A status has whole seconds, and a soak must not come out short, so this is the end of that second. */
function latest(times: readonly (string | undefined)[], now: number): number | undefined {
  const known = times.map((time) => Date.parse(time ?? "")).filter((time) => !Number.isNaN(time));
  return known.length > 0 ? Math.min(Math.max(...known) + 1000, now) : undefined;
}

/** Of a Shoot that is in no rollout: whether gardenlet has yet to take up its last edit, or has given up. */
export function quietState(shoot: {
  readonly metadata: { readonly generation?: number | undefined };
}): { state: "reconciling" | "failed"; why: string } | undefined {
  const { observedGeneration, lastOperation, lastErrors } = progressSchema.parse(shoot).status;
  const { type, state, description = "no description" } = lastOperation;
  if (observedGeneration < (shoot.metadata.generation ?? 0)) {
    return { state: "reconciling", why: "gardenlet has not begun" };
  }
  if (state === "Failed") return { state: "failed", why: lastErrors[0]?.description ?? description };
  return type === "Create" && state !== "Succeeded" ? { state: "reconciling", why: description } : undefined;
}
