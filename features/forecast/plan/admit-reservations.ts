import { gkeReservation, STATIC_RESERVATION } from "../../../gardener/reservations";
import type { CloudProfileSpec } from "../../../objects/cloud-profile";
import type { Kubelet, Reserved } from "../../../objects/kubelet";
import type { Pool } from "../../../objects/pool";
import { poolsOf, type Shoot } from "../../../objects/shoot";
import type { AdmissionSettings } from "./inputs";
import { machineTypeOf } from "./offered-versions";

export type ReservationMode = NonNullable<AdmissionSettings["resourceReservation"]>;

/** Plugin `ShootResourceReservation` acts on every update, so a stored Shoot shows how it is set up. */
export function inferReservationMode(
  stored: Shoot | undefined,
  profile: CloudProfileSpec | undefined,
): ReservationMode {
  if (!stored || poolsOf(stored).length === 0) return "static";
  const shared = stored.spec.kubernetes?.kubelet?.kubeReserved;
  if (shared) return isFilled(shared) ? "static" : "off";
  const own = (pool: Pool): Reserved | undefined => pool.kubernetes?.kubelet?.kubeReserved;
  const computed = (pool: Pool): boolean => {
    const sized = sizedReservation(pool, profile);
    return sized !== undefined && (sized.cpu === own(pool)?.cpu || sized.memory === own(pool)?.memory);
  };
  return poolsOf(stored).every((pool) => isFilled(own(pool))) && poolsOf(stored).some(computed) ? "gke" : "off";
}

/** Undefined where the profile lacks the pool's machine type. */
export function sizedReservation(pool: Pool, profile: CloudProfileSpec | undefined): Reserved | undefined {
  const { cpu, memory } = machineTypeOf(profile, pool) ?? {};
  return cpu === undefined || memory === undefined ? undefined : gkeReservation(cpu, memory);
}

export function withStaticReservation(kubelet: Kubelet | undefined): Kubelet {
  return { ...kubelet, kubeReserved: fill(kubelet?.kubeReserved, STATIC_RESERVATION) };
}

/** Gives the pool a kubelet block of its own if it has none, which then hides the Shoot's. */
export function withPoolReservation(pool: Pool, defaults: Reserved): Pool {
  const kubelet = pool.kubernetes?.kubelet;
  const kubeReserved = fill(kubelet?.kubeReserved, defaults);
  return { ...pool, kubernetes: { ...pool.kubernetes, kubelet: { ...kubelet, kubeReserved } } };
}

export function isFilled(reserved: Reserved | undefined): boolean {
  return reserved?.cpu !== undefined && reserved.memory !== undefined && reserved.pid !== undefined;
}

function fill(given: Reserved | undefined, defaults: Reserved): Reserved {
  return {
    ...given,
    cpu: given?.cpu ?? defaults.cpu,
    memory: given?.memory ?? defaults.memory,
    pid: given?.pid ?? defaults.pid,
  };
}
