import { z } from "zod";
import { objectMetaSchema } from "../../objects/kube-object";

const containerSchema = z.looseObject({
  name: z.string(),
  image: z.string().default(""),
  command: z.array(z.string()).optional(),
  args: z.array(z.string()).optional(),
  env: z.array(z.looseObject({ name: z.string(), value: z.string().optional() })).optional(),
});

export const podSchema = z.looseObject({
  metadata: objectMetaSchema.extend({
    ownerReferences: z.array(z.looseObject({ kind: z.string(), name: z.string() })).optional(),
  }),
  spec: z.looseObject({ nodeName: z.string().optional(), containers: z.array(containerSchema) }),
  status: z.looseObject({ phase: z.string().optional() }).optional(),
});

export type Pod = z.infer<typeof podSchema>;

/** What became of a pod's containers. */
export type PodOutcome =
  | { readonly state: "ready" }
  /** Running, with a readiness probe that fails. */
  | { readonly state: "unready" }
  /** Not started, for a reason such as `ImagePullBackOff`. */
  | { readonly state: "waiting"; readonly reason: string; readonly message?: string }
  /** Ended for good, as a Job's pod does. `message` is the termination message. */
  | { readonly state: "exited"; readonly exitCode: number; readonly message?: string };

/** The status that a kubelet would report. */
export function podStatus(pod: Pod, outcome: PodOutcome, now: string): object {
  const ready = outcome.state === "ready";
  const { phase, state } = containerState(outcome, now);
  const condition = (type: string, holds: boolean): object => ({
    type,
    status: holds ? "True" : "False",
    lastTransitionTime: now,
  });
  return {
    phase,
    startTime: now,
    conditions: [
      condition("PodScheduled", true),
      condition("Initialized", true),
      condition("ContainersReady", ready),
      condition("Ready", ready),
    ],
    containerStatuses: pod.spec.containers.map(({ name, image }) => ({
      name,
      image,
      imageID: "",
      ready,
      restartCount: 0,
      state,
    })),
  };
}

function containerState(outcome: PodOutcome, now: string): { phase: string; state: object } {
  switch (outcome.state) {
    case "ready":
    case "unready":
      return { phase: "Running", state: { running: { startedAt: now } } };
    case "waiting":
      return { phase: "Pending", state: { waiting: { reason: outcome.reason, message: outcome.message } } };
    case "exited": {
      const { exitCode, message } = outcome;
      const reason = exitCode === 0 ? "Completed" : "Error";
      const terminated = { exitCode, reason, message, startedAt: now, finishedAt: now };
      return { phase: exitCode === 0 ? "Succeeded" : "Failed", state: { terminated } };
    }
  }
}
