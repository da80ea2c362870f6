import { z } from "zod";
import { jsonAs } from "../../../input/json-as";
import type { KubeObject } from "../../../objects/kube-object";

export type Marked = { readonly metadata: Pick<KubeObject["metadata"], "labels" | "annotations"> };

export const MARK_PREFIX = "shootwright/";
/** The `project/stack` that applies the object. */
export const STACK = "shootwright/stack";
/** A digest of the manifest that was applied last. */
export const MANIFEST = "shootwright/manifest";
/** As a label it finds the Shoots of a rollout with one small list. As an annotation it holds a `RolloutMark`. */
export const ROLLOUT = "shootwright/rollout";

/** Each annotation that asks for an operation, and the one that remembers its value as sent. */
export const SENT_OPERATIONS = {
  "gardener.cloud/operation": "shootwright/sent-operation",
  "maintenance.gardener.cloud/operation": "shootwright/sent-maintenance-operation",
} as const;

const rollSchema = z.object({
  nodes: z.number(),
  /** The first generation that holds the change. */
  generation: z.number(),
  written: z.iso.datetime(),
  /** gardenlet gets the change only in the maintenance window. */
  inWindow: z.literal(true).optional(),
  /** Noted once, because every later reconcile moves the times in the status. */
  healthySince: z.iso.datetime().optional(),
  /** Its rollout is over, so it holds others only until it has soaked. */
  closed: z.literal(true).optional(),
});

/** A disruptive change that the stack has stored. It is written together with the change. */
export type Roll = z.infer<typeof rollSchema>;

const markSchema = z.object({
  roll: rollSchema.optional(),
  /** The run that is about to write this Shoot. */
  claim: z.string().optional(),
});

export type RolloutMark = z.infer<typeof markSchema>;

export function markOf({ metadata }: Marked, key: string): string | undefined {
  return metadata.annotations?.[key];
}

export function rolloutMarkOf(shoot: Marked): RolloutMark {
  return jsonAs(markSchema, markOf(shoot, ROLLOUT) ?? "{}") ?? {};
}

type Marks = Record<string, string | null>;

/** The metadata of a merge patch that sets the mark, or removes an empty one. */
export function rolloutPatch(mark: RolloutMark): { labels: Marks; annotations: Marks } {
  const text = JSON.stringify(mark);
  const isEmpty = text === "{}";
  return { labels: { [ROLLOUT]: isEmpty ? null : "true" }, annotations: { [ROLLOUT]: isEmpty ? null : text } };
}
