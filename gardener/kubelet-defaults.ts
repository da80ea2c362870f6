// Matches the defaults of the Shoot API and of the operatingsystemconfig component's kubelet, Gardener 1.47 to 1.155.
import { atLeast, type Version } from "./version";

/** What a kubelet gets for a setting that neither its pool nor its Shoot gives. */
export const KUBELET_DEFAULTS = {
  containerLogMaxSize: "100Mi",
  cpuCFSQuota: true,
  failSwapOn: true,
  imageGCHighThresholdPercent: 50,
  imageGCLowThresholdPercent: 40,
  maxPods: 110,
} as const;

export function hardeningDefaults(kubernetes: Version): {
  readonly protectKernelDefaults: boolean;
  readonly streamingConnectionIdleTimeout: string;
} {
  const isHardened = atLeast(kubernetes, "1.26");
  return { protectKernelDefaults: isHardened, streamingConnectionIdleTimeout: isHardened ? "5m" : "4h" };
}

/** The kubelet refuses parallel pulls that are also serial. */
export function serializesPullsByDefault(maxParallelImagePulls: number | undefined): boolean {
  return (maxParallelImagePulls ?? 1) < 2;
}

export function defaultNodeMonitorGracePeriod(kubernetes: Version): string {
  return atLeast(kubernetes, "1.27") ? "40s" : "2m";
}
