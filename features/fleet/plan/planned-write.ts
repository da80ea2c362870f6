import { z } from "zod";
import { sha256 } from "../../../gardener/hash";
import { sortedJson } from "../../../gardener/json-text";
import type { KubeObject } from "../../../objects/kube-object";
import { MANIFEST, markOf, STACK } from "./marks";

/** What a plan hands to the step for one object, under its label. The manifest itself stays out of Pulumi's state. */
export const plannedWriteSchema = z.object({
  action: z.enum(["create", "update", "release", "delete"]),
  /** The digests of the manifest that the stored object has, and of the one to apply. */
  from: z.string().optional(),
  to: z.string().optional(),
  /** Of a Shoot to delete, or a profile to update. */
  uid: z.string().optional(),
  /** Of a profile: a digest of the spec that its edit was judged against. */
  spec: z.string().optional(),
  /** By id, the nodes of each disruption that the garden alone showed when the gate let the change pass. */
  cleared: z.record(z.string(), z.number()).optional(),
  /** The version of Gardener that `cleared` was forecast for, unless that is the one that runs. */
  gardener: z.string().optional(),
  /** Set if it disrupts nodes, and so waits for its wave. */
  queued: z.object({ wave: z.number(), nodes: z.number(), inWindow: z.boolean().optional() }).optional(),
});

export type PlannedWrite = z.infer<typeof plannedWriteSchema>;

/** A CloudProfile's generation does not rise with its spec. */
export function specDigest({ spec }: KubeObject): string {
  return sha256(sortedJson(spec)).slice(0, 16);
}

/** Why the plan no longer holds for the object, or undefined if it does. */
export function whyOutdated(planned: PlannedWrite, stored: KubeObject | undefined, stack: string): string | undefined {
  if (planned.action === "create") return stored && "somebody else has created it";
  if (!stored) return "it has been deleted";
  const holder = markOf(stored, STACK) ?? stack;
  if (holder !== stack) return `stack ${holder} has taken it`;
  const { uid } = stored.metadata;
  if ((planned.uid ?? uid) !== uid) return "it has been deleted and created again";
  if (planned.spec !== undefined && planned.spec !== specDigest(stored)) return "somebody else has edited it";
  const isOthers = planned.action === "update" && ![planned.from, planned.to].includes(markOf(stored, MANIFEST));
  return isOthers ? "another run has applied another manifest" : undefined;
}

/** Those for Shoots, by `namespace/name`. */
export function shootWrites(writes: Readonly<Record<string, PlannedWrite>>): Map<string, PlannedWrite> {
  const entries = Object.entries(writes).filter(([label]) => label.startsWith("Shoot "));
  return new Map(entries.map(([label, planned]) => [label.slice("Shoot ".length), planned]));
}
