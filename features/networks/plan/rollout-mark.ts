import type { Workload } from "../../../objects/workload";
import { annotationOf, ovnImageOf } from "./workload";

/*
 * The annotation that tells a conversion's rollout from a release's outlives the rollout. So each kind names what the
 * other kind changes, and does not pass for a later rollout of that kind that someone else has begun.
 */

export function conversionMark(workload: Workload): string {
  return ["conversion", annotationOf(workload, "version"), ovnImageOf(workload)].filter(Boolean).join(" ");
}

export function releaseMark(mode: string | undefined): string {
  return ["release", mode].filter(Boolean).join(" ");
}

/** What the workload's latest rollout is, if we began it. */
export function rolloutKindOf(workload: Workload): "conversion" | "release" | undefined {
  const mark = annotationOf(workload, "rollout");
  if (mark === conversionMark(workload)) return "conversion";
  return mark === releaseMark(annotationOf(workload, "mode")) ? "release" : undefined;
}
