import { z } from "zod";
import { amountText, optional, quantityText, text } from "./fields";

const reservedSchema = z.object({
  cpu: optional(quantityText),
  memory: optional(quantityText),
  pid: optional(quantityText),
  ephemeralStorage: optional(quantityText),
});

type Signal = "imageFSAvailable" | "imageFSInodesFree" | "memoryAvailable" | "nodeFSAvailable" | "nodeFSInodesFree";

function perSignal<T extends z.ZodType>(value: T): z.ZodObject<Record<Signal, T>> {
  return z.object({
    imageFSAvailable: value,
    imageFSInodesFree: value,
    memoryAvailable: value,
    nodeFSAvailable: value,
    nodeFSInodesFree: value,
  });
}

const swapSchema = z.object({ swapBehavior: optional(text) });

const flag = optional(z.boolean());
const count = optional(z.number());
/** In Go's syntax, such as `1m30s`. */
const duration = optional(text);

/**
 * `kubernetes.kubelet` of a Shoot or a pool, with every field that Gardener's `KubeletConfig` has in any version from
 * 1.47 to 1.155. Unknown fields are kept, since a change to one still reaches nodes.
 */
export const kubeletSchema = z.looseObject({
  containerLogMaxFiles: count,
  containerLogMaxSize: optional(quantityText),
  cpuCFSQuota: flag,
  cpuManagerPolicy: optional(text),
  evictionHard: optional(perSignal(optional(amountText))),
  evictionMaxPodGracePeriod: count,
  evictionMinimumReclaim: optional(perSignal(optional(quantityText))),
  evictionPressureTransitionPeriod: duration,
  evictionSoft: optional(perSignal(optional(amountText))),
  evictionSoftGracePeriod: optional(perSignal(duration)),
  failSwapOn: flag,
  featureGates: optional(z.record(z.string(), z.boolean())),
  imageGCHighThresholdPercent: count,
  imageGCLowThresholdPercent: count,
  imageMaximumGCAge: duration,
  imageMinimumGCAge: duration,
  imagePullCredentialsVerificationPolicy: optional(text),
  imagePullProgressDeadline: duration,
  kubeReserved: optional(reservedSchema),
  maxParallelImagePulls: count,
  maxPods: count,
  memorySwap: optional(swapSchema),
  podPidsLimit: count,
  preloadedImagesVerificationAllowlist: optional(z.array(text)),
  protectKernelDefaults: flag,
  registryBurst: count,
  registryPullQPS: count,
  seccompDefault: flag,
  serializeImagePulls: flag,
  singleProcessOOMKill: flag,
  streamingConnectionIdleTimeout: duration,
  systemReserved: optional(reservedSchema),
});

export type Kubelet = z.infer<typeof kubeletSchema>;
export type Reserved = z.infer<typeof reservedSchema>;
