import { formatDuration, parseDuration } from "../../../../../gardener/duration";
import { quantity, wholeValue } from "../../../../../gardener/quantity";
import type { Kubelet } from "../../../../../objects/kubelet";
import { machineTypeOf } from "../../../../forecast/plan/offered-versions";
import type { Node } from "../node";

const SIGNALS = [
  ["imagefs.available", "imageFSAvailable"],
  ["imagefs.inodesFree", "imageFSInodesFree"],
  ["memory.available", "memoryAvailable"],
  ["nodefs.available", "nodeFSAvailable"],
  ["nodefs.inodesFree", "nodeFSInodesFree"],
] as const;

const FIXED_MEMORY = { hard: "100Mi", soft: "200Mi" };
const LARGEST_SMALL_MACHINE = 8n * 1024n ** 3n;

/** As Go prints it: `4m` becomes `4m0s`. For text that has been checked. */
export function durationText(text: string): string {
  return formatDuration(parseDuration(text) ?? 0n);
}

export function evictionSettings(node: Node): object {
  const { kubelet } = node;
  // gardenlet sizes the memory threshold by machine only where the Shoot has that block, even an empty one. Sizing it
  // always would evict pods on a take-over that gardenlet leaves running.
  const sized = memoryThresholds(node);
  const hard = (kubelet.evictionHard ? sized : FIXED_MEMORY).hard;
  const soft = (kubelet.evictionSoft ? sized : FIXED_MEMORY).soft;
  return {
    evictionHard: perSignal(kubelet.evictionHard, { disk: "5%", memory: hard }),
    evictionSoft: perSignal(kubelet.evictionSoft, { disk: "10%", memory: soft }),
    evictionSoftGracePeriod: perSignal(kubelet.evictionSoftGracePeriod, { disk: "90s", memory: "90s" }, durationText),
    evictionMinimumReclaim: perSignal(kubelet.evictionMinimumReclaim, { disk: "0Mi", memory: "0Mi" }),
    evictionMaxPodGracePeriod: kubelet.evictionMaxPodGracePeriod ?? 90,
    evictionPressureTransitionPeriod: durationText(kubelet.evictionPressureTransitionPeriod ?? "4m"),
  };
}

function memoryThresholds({ cloudProfile, pool }: Node): { hard: string; soft: string } {
  const machine = machineTypeOf(cloudProfile, pool);
  if (!machine) return FIXED_MEMORY;
  const large = wholeValue(quantity(machine.memory ?? "0")) > LARGEST_SMALL_MACHINE;
  return large ? { hard: "1Gi", soft: "1.5Gi" } : { hard: "5%", soft: "10%" };
}

function perSignal(
  given: Kubelet["evictionHard"],
  defaults: { disk: string; memory: string },
  format: (text: string) => string = String,
): Record<string, string> {
  const fallback = (field: string): string => (field === "memoryAvailable" ? defaults.memory : defaults.disk);
  return Object.fromEntries(SIGNALS.map(([signal, field]) => [signal, format(given?.[field] || fallback(field))]));
}
