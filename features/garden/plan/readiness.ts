import { z } from "zod";
import { parseVersion } from "../../../gardener/version";
import type { KubeObject } from "../../../objects/kube-object";
import { conditionsSchema } from "../../../objects/status";

const statusSchema = z.object({
  observedGeneration: z.number().optional(),
  gardener: z.object({ version: z.string() }).optional(),
  conditions: conditionsSchema.optional(),
  lastOperation: z
    .object({ state: z.string(), progress: z.number().optional(), description: z.string().optional() })
    .optional(),
});
type Status = z.infer<typeof statusSchema>;

const requiredConditions = ["RuntimeComponentsHealthy", "VirtualComponentsHealthy", "VirtualGardenAPIServerAvailable"];

function statusOf(garden: KubeObject): Status {
  return statusSchema.safeParse(garden.status).data ?? {};
}

function whyUnhealthy({ conditions = [] }: Status, type: string): string | undefined {
  const condition = conditions.find((each) => each.type === type);
  if (!condition) return `${type} is not reported yet`;
  return condition.status === "True"
    ? undefined
    : `${type} is ${condition.status}: ${condition.message ?? "no reason"}`;
}

/**
 * Undefined once the Garden is ready. Its conditions carry no generation, and an upgrade of the operator leaves the
 * generation as it is, so no part of this rule would do alone.
 */
export function whyNotReady(garden: KubeObject, version: string): string | undefined {
  const status = statusOf(garden);
  const { lastOperation: operation, observedGeneration } = status;
  if (!operation) return "the operator has not started on it";
  const report = `${operation.state} (${operation.progress ?? 0} %): ${operation.description ?? "no description"}`;
  const unfinished = operation.state === "Succeeded" ? undefined : report;
  const stale = (what: string): string => (unfinished ? `${what}; before that, ${unfinished}` : what);
  const running = parseVersion(status.gardener?.version ?? "")?.text;
  if (running !== version) return stale(`operator ${version} has not started on it; it is at ${running ?? "none"}`);
  if (observedGeneration !== garden.metadata.generation) return stale("the operator has not seen its last change");
  return unfinished ?? requiredConditions.map((type) => whyUnhealthy(status, type)).find(Boolean);
}

/** Monitoring that is down harms no garden, so it only warns. */
export function observabilityWarning(garden: KubeObject): string | undefined {
  return whyUnhealthy(statusOf(garden), "ObservabilityComponentsHealthy");
}

/** An error of the operator's that is not known to be cured. */
export interface StandingError {
  readonly text: string;
  /** How far the reconcile that failed had come. */
  readonly progress: number;
  readonly generation: number | undefined;
}

/** What stands after one more look. An error is cured once a reconcile gets further, or works on another spec. */
export function standingError(before: StandingError | undefined, garden: KubeObject): StandingError | undefined {
  const { lastOperation, observedGeneration: generation } = statusOf(garden);
  const { state, progress = 0, description: text } = lastOperation ?? {};
  if (text && (state === "Error" || state === "Failed")) return { text, progress, generation };
  const stands = before && state !== "Succeeded" && progress <= before.progress && generation === before.generation;
  return stands ? before : undefined;
}
