import type { FieldPath } from "../../../../../findings/field-path";
import { parseDuration } from "../../../../../gardener/duration";
import { KUBELET_DEFAULTS } from "../../../../../gardener/kubelet-defaults";
import { parseQuantity } from "../../../../../gardener/quantity";
import type { Kubelet } from "../../../../../objects/kubelet";
import { effectiveKubelet } from "../../../../../objects/shoot";
import type { ShootProblem } from "../../../../forecast/plan/manifest-findings";
import type { PoolManifest } from "../inputs";
import { pathInPool } from "../path-in-pool";

/** A field below `kubernetes.kubelet`, its value, and what the value must be instead. */
type Fault = [path: FieldPath, value: unknown, wanted: string];

const INT32 = 2 ** 31 - 1;
const RANGES = [
  ["containerLogMaxFiles", 2, INT32],
  ["evictionMaxPodGracePeriod", 0, INT32],
  ["imageGCHighThresholdPercent", 0, 100],
  ["imageGCLowThresholdPercent", 0, 100],
  ["maxParallelImagePulls", 1, INT32],
  ["maxPods", 0, INT32],
  ["podPidsLimit", -1, Number.MAX_SAFE_INTEGER],
  ["registryBurst", 0, INT32],
  ["registryPullQPS", 0, INT32],
] as const;
const DURATIONS = [
  "evictionPressureTransitionPeriod",
  "imagePullProgressDeadline",
  "streamingConnectionIdleTimeout",
] as const;
const A_DURATION = "a duration of zero or more, such as 1m30s";

/**
 * Settings on which a kubelet exits. No Gardener API server has seen an owned shoot's manifest, and these settings
 * reach all running nodes of a pool at once.
 */
export function* checkKubelet(input: PoolManifest): Generator<ShootProblem> {
  const { shoot, pool } = input;
  const kubelet = effectiveKubelet(shoot, pool) ?? {};
  const base = [...(pool.kubernetes?.kubelet ? pathInPool(input) : ["spec"]), "kubernetes", "kubelet"];
  for (const [path, value, wanted] of [...numberFaults(kubelet), ...textFaults(kubelet), ...amountFaults(kubelet)]) {
    yield problemOf([[...base, ...path], value, wanted]);
  }
  const grace = shoot.spec.kubernetes?.kubeControllerManager?.nodeMonitorGracePeriod;
  if (isDuration(grace)) return;
  yield problemOf([["spec", "kubernetes", "kubeControllerManager", "nodeMonitorGracePeriod"], grace, A_DURATION]);
}

function problemOf([path, value, wanted]: Fault): ShootProblem {
  const message = `a kubelet cannot run with ${JSON.stringify(value)}`;
  return { code: "kubelet-setting-invalid", path, message, fix: `Set it to ${wanted}.` };
}

function* numberFaults(kubelet: Kubelet): Generator<Fault> {
  for (const [field, least, most] of RANGES) {
    const value = kubelet[field];
    if (value === undefined || (Number.isInteger(value) && value >= least && value <= most)) continue;
    yield [[field], value, `a whole number from ${least}${most < INT32 ? ` to ${most}` : ""}`];
  }
  const {
    imageGCHighThresholdPercent: high = KUBELET_DEFAULTS.imageGCHighThresholdPercent,
    imageGCLowThresholdPercent: low,
  } = kubelet;
  if (low === undefined && high <= KUBELET_DEFAULTS.imageGCLowThresholdPercent) {
    yield [
      ["imageGCHighThresholdPercent"],
      high,
      `more than imageGCLowThresholdPercent, which is ${KUBELET_DEFAULTS.imageGCLowThresholdPercent}`,
    ];
  } else if (low !== undefined && low >= high) {
    yield [["imageGCLowThresholdPercent"], low, `less than imageGCHighThresholdPercent, which is ${high}`];
  }
  if (kubelet.serializeImagePulls && (kubelet.maxParallelImagePulls ?? 1) > 1) {
    yield [["maxParallelImagePulls"], kubelet.maxParallelImagePulls, "1, or set serializeImagePulls to false"];
  }
}

function* textFaults(kubelet: Kubelet): Generator<Fault> {
  for (const field of DURATIONS) {
    if (!isDuration(kubelet[field])) yield [[field], kubelet[field], A_DURATION];
  }
  for (const [signal, period] of Object.entries(kubelet.evictionSoftGracePeriod ?? {})) {
    if (!isDuration(period)) yield [["evictionSoftGracePeriod", signal], period, A_DURATION];
  }
  const { cpuManagerPolicy: policy, memorySwap: { swapBehavior } = {} } = kubelet;
  if (policy && !["none", "static"].includes(policy)) yield [["cpuManagerPolicy"], policy, "none or static"];
  if (swapBehavior && !["NoSwap", "LimitedSwap", "UnlimitedSwap"].includes(swapBehavior)) {
    yield [["memorySwap", "swapBehavior"], swapBehavior, "NoSwap or LimitedSwap"];
  }
}

function* amountFaults(kubelet: Kubelet): Generator<Fault> {
  for (const field of ["evictionHard", "evictionSoft"] as const) {
    for (const [signal, value] of Object.entries(kubelet[field] ?? {})) {
      if (!value || isThreshold(value)) continue;
      yield [[field, signal], value, "a quantity above zero such as 100Mi, or a percentage such as 5%"];
    }
  }
  for (const field of ["evictionMinimumReclaim", "kubeReserved", "systemReserved"] as const) {
    for (const [name, value] of Object.entries(kubelet[field] ?? {})) {
      if ((parseQuantity(value ?? "")?.nanos ?? 0n) < 0n) yield [[field, name], value, "zero or more"];
    }
  }
}

function isDuration(text: string | undefined): boolean {
  return text === undefined || parseDuration(text) !== undefined;
}

function isThreshold(text: string): boolean {
  if (/^\d+(?:\.\d+)?%$/.test(text)) return Number.parseFloat(text) <= 100;
  return text === text.trim() && (parseQuantity(text)?.nanos ?? 0n) > 0n;
}
