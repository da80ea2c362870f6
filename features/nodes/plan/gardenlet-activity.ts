import { isTrue } from "../../../gardener/is-true";
import { valueAt } from "../../../input/document";
import type { KubeObject } from "../../../objects/kube-object";
import { IGNORE_ANNOTATION } from "../../forecast/plan/ignored-shoot";

const EMERGENCY_STOP_ANNOTATION = "shoot.gardener.cloud/emergency-stop-reconciliations";

/**
 * Why a gardenlet must be taken to reconcile the shoot of this Cluster, or undefined if none does. Every shoot that a
 * gardenlet has begun with has its finalizer and a last operation.
 */
export function gardenletActivity(cluster: KubeObject): string | undefined {
  const at = (...path: string[]): unknown => valueAt(cluster.spec, path);
  const isSet = (object: string, key: string): boolean => isTrue(String(at(object, "metadata", "annotations", key)));
  const state = at("shoot", "status", "lastOperation", "state");
  if (state === "Processing") return "its last operation is still running";
  if (isSet("shoot", IGNORE_ANNOTATION) || isSet("seed", EMERGENCY_STOP_ANNOTATION)) return undefined;
  const finalizers = at("shoot", "metadata", "finalizers");
  const managed = state !== undefined || (Array.isArray(finalizers) && finalizers.includes("gardener"));
  return managed ? `it is not annotated ${IGNORE_ANNOTATION}=true` : undefined;
}

export const stopGardenletAdvice =
  `Use owner: gardenlet. Or annotate the Shoot ${IGNORE_ANNOTATION}=true and let the running operation end; ` +
  "outside namespace garden, gardenlet honours that only with controllers.shoot.respectSyncPeriodOverwrite.";
